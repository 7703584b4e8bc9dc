import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { datapathFit } from "../../lint/live/datapath-fit.ts";
import { ExitCode } from "../../platform/errors.ts";
import { actionOf } from "../../ship/catalogue.ts";
import { connectSoar } from "../../soar/client.ts";
import { actionsOf, findOne, pickByName } from "../../soar/find.ts";
import { reference } from "../soar-fields.ts";

export default defineOperation({
  name: "soar_check_datapath",
  description: "Say whether one action's output exists and fits another action's parameter, and which outputs do fit.",
  toolset: "graph",
  effect: "read",
  input: z.object({
    producer_app_id: reference.describe("The app that gives the value."),
    producer_action: z.string().describe("Its action."),
    consumer_app_id: reference.describe("The app that takes it."),
    consumer_action: z.string().describe("Its action."),
    consumer_parameter: z.string().describe("That action's parameter."),
    datapath: z.string().optional().describe("Such as action_result.data.*.ip. Default: any output."),
  }),
  command: {
    words: "soar datapath check",
    positionals: ["producer_app_id", "producer_action", "consumer_app_id", "consumer_action", "consumer_parameter"],
    examples: ["EDR 'get device' WHOIS 'whois ip' ip --datapath 'action_result.data.*.ip'"],
  },

  async run(input, context) {
    const soar = await connectSoar(context);
    const actionAt = async (app: string | number, name: string) => {
      const actions = (await actionsOf(soar, (await findOne(soar, "app", app)).id)).map(actionOf);
      return pickByName(actions, (action) => action.name, name, "action");
    };
    const [producer, consumer] = await Promise.all([
      actionAt(input.producer_app_id, input.producer_action),
      actionAt(input.consumer_app_id, input.consumer_action),
    ]);
    const parameter = pickByName(consumer.parameters, ({ name }) => name, input.consumer_parameter, "parameter");
    return datapathFit(producer, parameter, input.datapath);
  },
  text: ({ selectable, reason, fitting }, style) =>
    [
      `${selectable === "unknown" ? style.warn("unknown") : selectable ? style.good("fits") : style.bad("does not fit")}: ${reason}`,
      ...(fitting.length > 0 ? ["Outputs that fit:", ...fitting.map((path) => `  ${path}`)] : []),
    ].join("\n"),
  exitCode: ({ selectable }) => (selectable === false ? ExitCode.no : ExitCode.ok),
});
