import * as z from "zod";
import { defineOperation } from "../gate/operation.ts";
import { findingLines } from "../lint/formats/terminal.ts";
import { ExitCode, InputError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import type { Style } from "../platform/terminal.ts";
import { count } from "../platform/text.ts";
import { withRunner } from "../run/with-runner.ts";
import { concealSecretsIn } from "../sources/conceal.ts";
import { loadOnePlaybook } from "../sources/load.ts";
import { type Extraction, extractPlaybook } from "../testing/extract/extract.ts";
import { refusedLine } from "./batch.ts";

export default defineOperation({
  name: "playbook_extract",
  description:
    "Move connected blocks into a new input playbook that their parent calls. " +
    "It runs both versions, and refuses a cut that would change behaviour.",
  toolset: "repository",
  byDefault: false,
  effect: "write-files",
  input: z.object({
    path: z.string().describe("The playbook's .json or .py."),
    blocks: z.array(z.string()).min(1).describe("The blocks to move, by name or label."),
    name: z.string().describe("The child's name. It is written beside the playbook."),
    dry_run: z.boolean().optional().describe("Write nothing."),
  }),
  // Every call has a name, and so runs code.
  runningFields: ["name"],
  command: {
    words: "extract",
    positionals: ["path", "blocks"],
    examples: ["Phishing_Triage.json ask_analyst was_approved block_url --name Block_Links --dry-run"],
  },

  async run({ path, ...request }, context) {
    const loaded = await loadOnePlaybook(path, context);
    if (loaded.pair.origin !== "disk")
      throw new InputError(
        hint`${path}: is not a pair of files on disk. Get one with \`soarctl unpack\`, and use that.`,
      );
    concealSecretsIn([loaded], context);
    return { playbooks: [await withRunner(context, (runner) => extractPlaybook(loaded, request, runner, context))] };
  },
  text: ({ playbooks }, style) => playbooks.flatMap((entry) => linesOf(entry, style)).join("\n"),
  exitCode: ({ playbooks }) => (playbooks.some(({ status }) => status === "refused") ? ExitCode.no : ExitCode.ok),
});

function linesOf(entry: Extraction, style: Style): string[] {
  if (entry.status === "refused") return [refusedLine(entry, style)];
  const { path, status, child, calls, moved, inputs, outputs, scenarios, unreached, tests, notes, findings } = entry;
  const listed = (names: string[]) => names.join(", ") || "none";
  const outcome = status === "dry-run" ? "not written (dry run)" : status;
  const missed = unreached.length > 0 ? `, of which none reaches ${listed(unreached)}` : "";
  return [
    `moved: ${listed(moved)}`,
    `inputs: ${listed(inputs)}`,
    `outputs: ${listed(outputs)}`,
    `runs: no difference was found in ${count(scenarios, "scenario")}${missed}`,
    ...notes.map((note) => `${style.warn("note")} ${note}`),
    ...tests.map(
      ({ file, line, name, blocks }) => `${style.warn("test")} ${file}:${line}: "${name}" names ${listed(blocks)}`,
    ),
    ...findings.flatMap((finding) => findingLines(finding, style)),
    style.bold(`${child}: ${outcome}`),
    style.bold(`${path}: ${outcome}, calls ${calls}`),
  ];
}
