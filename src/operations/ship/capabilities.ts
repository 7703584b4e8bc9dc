import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import type { Style } from "../../platform/terminal.ts";
import { probeEndpoints, probeFunctionEndpoints } from "../../ship/probe.ts";
import { connectSoar } from "../../soar/client.ts";
import { NEWEST_FIRST } from "../../soar/filters.ts";
import { reference } from "../soar-fields.ts";
import { plain, recordText } from "../soar-text.ts";

/** Null is what could not be found out. */
export function capabilitiesText(facts: object, style: Style): string {
  const worded = Object.entries(facts).map(([key, value]) => [key, plain(value ?? "unknown") || "none"]);
  return recordText(Object.fromEntries(worded), style);
}

const forPlaybooks = defineOperation({
  name: "soar_detect_capabilities",
  description: "Probe, on one playbook, where this instance gives a graph, Python and a verdict on validity.",
  toolset: "graph",
  effect: "read",
  input: z.object({ playbook_id: reference.optional().describe("Default: the one saved last.") }),
  command: { words: "soar playbook capabilities", positionals: ["playbook_id"], examples: ["", "4"] },
  async run({ playbook_id }, context) {
    const soar = await connectSoar(context);
    const wanted = playbook_id ?? (await soar.page("playbook", NEWEST_FIRST, 1)).rows[0]?.id;
    return wanted === undefined
      ? { playbook_id: null, note: "There is no playbook to probe with." }
      : probeEndpoints(soar, wanted);
  },
  text: capabilitiesText,
});

const forFunctions = defineOperation({
  name: "soar_detect_custom_function_capabilities",
  description: "Probe what this instance lets the account read of custom functions, and where drafts may be written.",
  toolset: "graph",
  effect: "read",
  input: z.object({}),
  command: { words: "soar function capabilities", examples: [""] },
  run: async (_, context) => probeFunctionEndpoints(await connectSoar(context)),
  text: capabilitiesText,
});

export default [forPlaybooks, forFunctions];
