// What git runs for one file of a diff or merge, once `git-setup` has told it to.
import * as z from "zod";
import { documentText } from "../../diff/documents.ts";
import { listingOf } from "../../diff/listing.ts";
import { defineOperation } from "../../gate/operation.ts";
import { ExitCode, InputError } from "../../platform/errors.ts";
import { decodeText } from "../../platform/text.ts";
import { parseDocument } from "../../playbook/parse.ts";
import { diskFile } from "../../sources/disk.ts";

const text = defineOperation({
  name: "git_driver_text",
  description: "Print a playbook's .json as one fact a line, for git to compare. Git runs this after git-setup.",
  toolset: "review",
  effect: "read-files",
  shellOnly: true,
  input: z.object({ file: z.string().describe("The .json.") }),
  command: { words: "git-driver text", positionals: ["file"], examples: ["fixtures/playbooks/Host_Isolation.json"] },

  async run({ file }, { workspace }) {
    const parsed = parseDocument(decodeText(diskFile(file, workspace).read(), file), file);
    if (parsed.kind === "unrelated") throw new InputError(`${file}: is not a playbook or custom function.`);
    return { text: parsed.kind === "playbook" ? listingOf(parsed.playbook) : documentText(parsed.document) };
  },
  text: (result) => result.text,
});

const merge = defineOperation({
  name: "git_driver_merge",
  description: "Merge one file of a pair into OURS, and any other file as git would. Git runs this after git-setup.",
  toolset: "review",
  effect: "write-files",
  shellOnly: true,
  input: z.object({
    base: z.string().describe("The common ancestor."),
    ours: z.string().describe("Our version, which the result replaces."),
    theirs: z.string().describe("Their version."),
    path: z.string().describe("The file's name in the repository."),
    marker_size: z.number().int().default(7).describe("The length of conflict markers in other files."),
  }),
  command: {
    words: "git-driver merge",
    positionals: ["base", "ours", "theirs", "path"],
    examples: ["--marker-size %L -- %O %A %B %P"],
  },

  async run({ path, marker_size, ...files }, context) {
    const { mergeFile } = await import("../../project/git/merge-driver.ts");
    return { status: mergeFile(files, path, marker_size, context) ? "merged" : "conflict" };
  },
  text: () => "",
  exitCode: ({ status }) => (status === "merged" ? ExitCode.ok : ExitCode.no),
});

export default [text, merge];
