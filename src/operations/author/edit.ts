import * as z from "zod";
import { changeLines } from "../../diff/text.ts";
import { defineOperation } from "../../gate/operation.ts";
import { findingLines } from "../../lint/formats/terminal.ts";
import { InputError } from "../../platform/errors.ts";
import { isObject } from "../../platform/json.ts";
import { editPlaybook } from "../../project/edit.ts";
import { loadOnePlaybook } from "../../sources/load.ts";
import { mapping, textOf, typedOf } from "./input.ts";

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
    path: z.string().describe("The playbook's .json or .py."),
    edits: z.union([z.string(), mapping, z.array(mapping)]).describe("One edit or a list, as YAML, a file or -."),
    dry_run: z.boolean().optional().describe("Write nothing."),
  }),
  command: {
    words: "edit",
    positionals: ["path", "edits"],
    examples: [
      "Phishing_Triage.json '{op: rename, name: block_url, to: block_link}' --dry-run",
      "Phishing_Triage.json edits.yaml",
    ],
  },

  async run({ path, edits, dry_run }, context) {
    const [loaded, typed] = [await loadOnePlaybook(path, context), await typedOf(edits, "edits", context)];
    if (loaded.pair.origin !== "disk" && !dry_run)
      throw new InputError(`${path}: is not a pair of files on disk. Get one with \`soarctl unpack\`, and edit that.`);

    // A payload may be named by its file.
    for (const edit of [typed.value].flat())
      if (isObject(edit) && typeof edit.payload === "string")
        edit.payload = (await textOf(edit.payload, "payload", context)).text;

    return editPlaybook(loaded, typed, { dry_run }, context);
  },

  text: ({ path, status, changes, notes, findings }, style) =>
    [
      ...changeLines(changes, style),
      ...notes.map((note) => `${style.warn("note")} ${note}`),
      ...findings.flatMap((finding) => findingLines(finding, style)),
      style.bold(`${path}: ${status === "dry-run" ? "not written (dry run)" : status}`),
    ].join("\n"),
});
