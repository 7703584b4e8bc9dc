import * as z from "zod";
import { stdioCaller } from "../../gate/caller.ts";
import { Gate } from "../../gate/gate.ts";
import { defineOperation, MODES } from "../../gate/operation.ts";
import type { ApprovalLevel } from "../../gate/policy/policy.ts";
import { ExitCode, InputError, RefusedError } from "../../platform/errors.ts";
import { table } from "../../platform/terminal.ts";
import { didYouMean } from "../../platform/text.ts";

const MEANINGS: Record<ApprovalLevel, string> = {
  ALLOW: "it would run at once",
  APPROVE_1CLICK: "it would be held for one person's approval",
  APPROVE_2PERSON: "it would be held for two people's approval",
  DENY: "it would be refused",
};

export default defineOperation({
  name: "policy_explain",
  description:
    "Explain what the gate would decide for an assistant's call, without making it. The facts are read from the instance.",
  toolset: "governance",
  effect: "read",
  shellOnly: true,
  input: z.object({
    tool: z.string().describe("The tool's name."),
    arguments: z.record(z.string(), z.unknown()).default({}).describe("Its arguments, as JSON."),
    token: z.string().optional().describe("The id of the token that calls. By default, an assistant on stdio does."),
    mode: z.enum(MODES).default("full").describe("The server's mode."),
  }),
  command: {
    words: "policy explain",
    positionals: ["tool", "arguments"],
    examples: [`soar_run_playbook '{"playbook_ref": "Host_Isolation", "container_id": 2}'`],
  },
  async run({ tool, arguments: given, token, mode }, context) {
    const { tokens, settings } = await context.gate.governance();
    const operations = await context.gate.operations();
    const operation = operations.find(({ name }) => name === tool);
    const names = operations.map(({ name }) => name);
    if (!operation) throw new InputError(`There is no tool "${tool}".${didYouMean(tool, names)}`);
    if (token && !tokens.list().some(({ id }) => id === token))
      throw new InputError("--token: no token has that id. See `soarctl token list`.");
    try {
      const caller = token ? tokens.callerOf(tokens.active(token)) : stdioCaller();
      const gate = new Gate(
        { mode, files: "write", agentReads: settings.agent_read_exceptions },
        caller,
        context.gate.governance,
        context.gate.operations,
      );
      const { level, reasons, ...rest } = await gate.explain(operation, given, context);
      // In JSON, as in the audit log, an approval level is called `gate`.
      return { gate: level, reasons: reasons.map(({ rule, level, why }) => ({ rule, gate: level, why })), ...rest };
    } catch (error) {
      if (!(error instanceof RefusedError)) throw error;
      return {
        gate: "DENY" as const,
        reasons: [{ rule: "gate", gate: "DENY" as const, why: error.message }],
        preview: [],
        notes: [],
      };
    }
  },
  text: ({ gate: level, reasons, preview, notes }, style) =>
    [
      ...preview,
      ...table(reasons.map((reason) => [`  ${reason.rule}`, reason.gate, reason.why])),
      `${style.bold(level)}: ${MEANINGS[level]}.`,
      ...notes,
    ].join("\n"),
  exitCode: ({ gate: level }) => (level === "DENY" ? ExitCode.no : ExitCode.ok),
});
