import * as z from "zod";
import { changeLines } from "../../diff/text.ts";
import { defineOperation } from "../../gate/operation.ts";
import { findingLines } from "../../lint/formats/terminal.ts";
import { ExitCode, InputError } from "../../platform/errors.ts";
import { hint } from "../../platform/hint.ts";
import { isObject } from "../../platform/json.ts";
import type { Style } from "../../platform/terminal.ts";
import { count } from "../../platform/text.ts";
import type { Workspace } from "../../platform/workspace.ts";
import { identifier } from "../../playbook/blocks.ts";
import { type EditResult, editPlaybooks } from "../../project/edit.ts";
import type { ManyResult } from "../../project/edit-many.ts";
import { loadOnePlaybook } from "../../sources/load.ts";
import { batchExitCode, tallyOf } from "../batch.ts";
import { mapping, textOf, typedOf } from "../typed-input.ts";
import { catalogue, instanceFormsFor } from "./forms.ts";

export default defineOperation({
  name: "playbook_edit",
  description:
    "Change a playbook, all or nothing, then compile, diff and check it. Each edit is {op, ...}: " +
    "add {name, block, after?, branch?}; insert {name, block, from, to}; set {name, block: the fields to change, null to remove}; " +
    "remove {name, reconnect?}; connect or disconnect {from, to, branch?}; rename {name, to}; paste {payload, after?}; " +
    "settings {settings: top-level spec fields}; move {name, x, y}; tidy. " +
    "A block is written as in a spec. A branch is its name, its number from 1, or else.",
  toolset: "author",
  effect: "write-files",
  input: z.object({
    path: z.string().describe("The playbook's .json or .py; with where, a folder."),
    edits: z.union([z.string(), mapping, z.array(mapping)]).describe("One edit or a list, as YAML, a file or -."),
    dry_run: z.boolean().optional().describe("Write nothing."),
    where: z.string().optional().describe("A query on blocks. An edit that names no block is made for each match."),
    catalogue,
  }),
  shellFields: ["catalogue"],
  command: {
    words: "edit",
    positionals: ["path", "edits"],
    examples: [
      "Phishing_Triage.json '{op: rename, name: block_url, to: block_link}' --dry-run",
      "Phishing_Triage.json edits.yaml",
      `fixtures/playbooks '{op: set, block: {asset: proxy_dev}}' --where "assets.includes('proxy_prod')" --dry-run`,
    ],
  },

  async run(
    { path, edits: given, dry_run, where, catalogue },
    context,
  ): Promise<EditResult | { playbooks: ManyResult[] }> {
    const edits = await typedOf(given, "edits", context);
    // A payload may be named by its file.
    for (const edit of [edits.value].flat())
      if (isObject(edit) && typeof edit.payload === "string")
        edit.payload = (await textOf(edit.payload, "payload", context)).text;

    const options = { dry_run, instanceForms: instanceFormsFor(context, { catalogue }) };
    if (where !== undefined) {
      const { editMatching } = await import("../../project/edit-many.ts");
      const many = await editMatching({ path, where, edits }, options, context);
      for (const entry of many.playbooks) if ("changes" in entry) await noteTestsLeft(entry, context.workspace);
      return many;
    }
    const loaded = await loadOnePlaybook(path, context);
    if (loaded.pair.origin !== "disk" && !dry_run)
      throw new InputError(
        hint`${path}: is not a pair of files on disk. Get one with \`soarctl unpack\`, and edit that.`,
      );
    const [result] = await editPlaybooks([{ loaded, edits }], options, context);
    if (loaded.pair.origin === "disk") await noteTestsLeft(result as EditResult, context.workspace);
    return result as EditResult;
  },

  text(result, style) {
    if (!("playbooks" in result)) return [...detailLines(result, style), style.bold(statusLine(result))].join("\n");
    const { playbooks } = result;
    const lines = playbooks.flatMap((entry) =>
      "message" in entry
        ? `${entry.path}: ${(entry.status === "skipped" ? style.warn : style.bad)(entry.status)}: ${entry.message}`
        : [statusLine(entry), ...detailLines(entry, style).map((line) => `  ${line}`)],
    );
    const total =
      playbooks.length > 0 ? `${count(playbooks.length, "playbook")}: ${tallyOf(playbooks)}` : "No block matches.";
    return [...lines, style.bold(total)].join("\n");
  },
  exitCode: (result) => ("playbooks" in result ? batchExitCode(result, ["refused"]) : ExitCode.ok),
});

/** An edit changes no test file, so it says which tests still have a block's old name. */
async function noteTestsLeft({ path, changes, notes }: EditResult, workspace: Workspace): Promise<void> {
  const names = changes.flatMap(({ kind, before }) =>
    kind === "renamed" ? [String(before), identifier(String(before))] : [],
  );
  if (names.length === 0) return;
  const { testsNaming } = await import("../../testing/tests-naming.ts");
  for (const { file, line, name, blocks } of testsNaming([...new Set(names)], path, workspace))
    notes.push(`${file}:${line}: the test "${name}" still names ${blocks.join(", ")}. Give it the new name.`);
}

function statusLine({ path, status }: EditResult): string {
  const reasons: Record<string, string> = { "dry-run": "dry run", "not-written": "another playbook failed" };
  return `${path}: ${reasons[status] ? `not written (${reasons[status]})` : status}`;
}

function detailLines({ changes, notes, findings }: EditResult, style: Style): string[] {
  return [
    ...changeLines(changes, style),
    ...notes.map((note) => `${style.warn("note")} ${note}`),
    ...findings.flatMap((finding) => findingLines(finding, style)),
  ];
}
