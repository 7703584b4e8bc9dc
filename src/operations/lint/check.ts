import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { lint } from "../../lint/lint.ts";
import { RECOMMENDED } from "../../lint/presets.ts";
import type { Finding } from "../../lint/rule.ts";
import type { Style } from "../../platform/terminal.ts";
import { batchExitCode, batchText, eachPlaybook, paths } from "../batch.ts";

export default defineOperation({
  name: "playbook_check",
  description: "Find faults in playbooks, offline. Each finding names the block and the fix.",
  toolset: "playbook",
  effect: "read-files",
  input: z.object({ paths, strict: z.boolean().optional().describe("Fail on warnings too.") }),
  command: {
    words: "check",
    positionals: ["paths"],
    examples: ["fixtures/playbooks", "HEAD:fixtures/playbooks --json"],
  },

  run: ({ paths, strict }, context) =>
    eachPlaybook(paths, context, (loaded) => {
      const findings = lint({ ...loaded, graphOnly: loaded.pair.origin === "stdin" }, RECOMMENDED);
      const fails = findings.some(({ severity }) => severity === "error" || (strict && severity === "warning"));
      return { status: fails ? "fail" : "pass", findings };
    }),

  text: (batch, style) =>
    batchText(batch, style, ({ findings }) => findings.map((finding) => findingLine(finding, style))),
  exitCode: (batch) => batchExitCode(batch, ["fail"]),
});

function findingLine({ file, line, severity, block, message, rule }: Finding, style: Style): string {
  const paint = { error: style.bad, warning: style.warn, notice: style.dim }[severity];
  return `${file}:${line}: ${paint(severity)} ${block ? `${style.name(block)}: ` : ""}${message} ${style.dim(`[${rule}]`)}`;
}
