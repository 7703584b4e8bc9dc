import * as z from "zod";
import { type Context, defineOperation } from "../../gate/operation.ts";
import { describeError, ExitCode, exitCodeOf, InputError } from "../../platform/errors.ts";
import { hint } from "../../platform/hint.ts";
import { RUN_LIMITS } from "../../run/limits.ts";
import type { Program } from "../../run/program.ts";
import { notRun, type RunResult } from "../../run/result.ts";
import { withRunner } from "../../run/with-runner.ts";
import { PAGE_OUTPUT, pageWriter, writtenLine } from "../page-output.ts";
import { runText } from "./run-text.ts";

const input = z.object({
  path: z.string().describe("A playbook's or custom function's .json or .py, an archive or REV:path."),
  given: z.string().optional().describe("A scenario file, in YAML or JSON; - reads standard input."),
  scenario: z
    .record(z.string(), z.unknown())
    .optional()
    .describe(
      "The scenario itself: {container, artifacts: [{cef}], inputs, mocks: {BLOCK: {data, summary, status}, {answers}, {timeout: true} or {outputs}}}. `soarctl block types test` has the rest.",
    ),
  timeout: z.number().positive().max(600).default(RUN_LIMITS.seconds).describe("The time limit, in seconds."),
  ...PAGE_OUTPUT,
});

const EXIT_CODES = { success: ExitCode.ok, failed: ExitCode.no, error: ExitCode.badInput };

export default defineOperation({
  name: "playbook_run",
  description:
    "Run a playbook or custom function offline, and show what each block did. Its real Python runs, confined, against a simulated SOAR. Mocks answer its actions and prompts, and nothing outside is touched.",
  toolset: "playbook",
  effect: "run-code",
  input,
  shellFields: ["out", "force"],
  command: {
    words: "run",
    positionals: ["path"],
    examples: [
      "Phishing_Triage.json",
      "Phishing_Triage.json --out run.html",
      `custom_functions/defang_url.py --scenario '{"inputs": {"url": "http://a.example"}}'`,
    ],
  },

  async run(options, context) {
    const writePage = pageWriter(options, context);
    const { run, program, scenario } = await runOne(options, context);
    if (program && options.given === undefined && !options.scenario)
      context.remark(hint`With no --given or --scenario, there are no artifacts, inputs or mocks.`);
    // Without a program there is nothing to draw, and the message says why.
    if (!writePage || !program) return { playbooks: [run], file: undefined };
    const { runPageOf, shownOf } = await import("../../project/run-view.ts");
    context.conceal([scenario, run]);
    const shown = await shownOf(options.path, program, context);
    return { playbooks: [run], file: await writePage(runPageOf(context.redact(run), shown)) };
  },
  text: ({ playbooks, file }, style) => playbooks.map((run) => runText(run, style)).join("\n") + writtenLine(file),
  exitCode: ({ playbooks: [run] }) => EXIT_CODES[run?.status ?? "error"],
});

async function runOne(
  { path, given, scenario, timeout }: z.output<typeof input>,
  context: Context,
): Promise<{ run: { path: string; name: string } & RunResult; program?: Program; scenario?: unknown }> {
  if (given !== undefined && scenario) throw new InputError("Give a scenario file or a scenario, not both.");
  let label = { path, name: path };
  try {
    return await withRunner(context, async (runner) => {
      const { Programs } = await import("../../project/programs.ts");
      const { readGiven } = await import("../../project/given.ts");
      const program = await new Programs(context).at(path);
      label = { path: /\.(json|py)$/i.test(path) ? path : program.file, name: program.name };
      const read = await readGiven(given ?? scenario, context);
      const result = await runner.run(program, read.scenario, { seconds: timeout });
      const message = result.mistakes ? read.describe(result.mistakes) : result.message;
      return { run: { ...label, ...result, message }, program, scenario: read.scenario };
    });
  } catch (error) {
    if (exitCodeOf(error) !== ExitCode.badInput) throw error;
    return { run: { ...label, ...notRun(describeError(error)) } };
  }
}
