import * as z from "zod";
import { accountName } from "../../gate/caller.ts";
import { currentHalt, liftHalt, setHalt } from "../../gate/halt.ts";
import { defineOperation } from "../../gate/operation.ts";
import { describeError } from "../../platform/errors.ts";

export default defineOperation({
  name: "halt",
  description: "Stop every write by an assistant at once, held ones included, until this is lifted.",
  toolset: "governance",
  effect: "write-files",
  shellOnly: true,
  input: z.object({
    reason: z.string().optional().describe("What the assistants are told."),
    lift: z.boolean().optional().describe("Let them write again."),
    status: z.boolean().optional().describe("Only say whether they are halted."),
  }),
  command: { words: "halt", examples: ['--reason "suspected prompt injection"', "--status", "--lift"] },
  async run({ reason, lift, status }, { gate, remark }) {
    const entry = { event: "halt", caller: gate.caller, reason };
    if (lift && !status) {
      await (await gate.governance()).audit.recordOrRefuse({ ...entry, decision: "lifted" });
      liftHalt();
    } else if (!status) {
      // Stopping comes first, and works even if the config or the log does not.
      setHalt({ since: new Date().toISOString(), by: accountName(), reason });
      try {
        await (await gate.governance()).audit.recordOrRefuse({ ...entry, decision: "halted" });
      } catch (error) {
        remark(`The halt holds, but is not in the audit log. ${describeError(error)}`);
      }
    }
    const halt = currentHalt();
    return { halted: halt !== undefined, ...halt };
  },
  text: ({ halted, since, by, reason }) =>
    halted
      ? `Writes by assistants are halted since ${since}, by ${by}${reason ? `: ${reason}` : ""}. Lift it with \`soarctl halt --lift\`.`
      : "Assistants are not halted.",
});
