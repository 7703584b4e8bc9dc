import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { InputError } from "../../platform/errors.ts";
import { hint } from "../../platform/hint.ts";
import type { Hunk } from "../../platform/hunks.ts";
import { hunkLines, type Style } from "../../platform/terminal.ts";
import { count } from "../../platform/text.ts";
import { type Renamed, rename } from "../../project/rename/rename.ts";
import { RENAMEABLE } from "../../project/rename/renaming.ts";
import { renameInMaps } from "../../ship/follow-rename.ts";
import { renameInTests } from "../../testing/follow-rename.ts";
import { batchExitCode, refusedLine, tallyOf } from "../batch.ts";

/** A graph holds a block's whole code on one line. */
const LINE_WIDTH = 160;

export default defineOperation({
  name: "repository_rename",
  description:
    "Rename an asset, playbook, function, list, label, input or output, and change all that use it. " +
    "It covers graphs, custom code, classic Python, tests and settings, all or nothing, and lists what it cannot follow.",
  toolset: "repository",
  byDefault: false,
  effect: "write-files",
  input: z.object({
    kind: z.enum(RENAMEABLE).describe("What to rename."),
    old: z.string().min(1).describe("Its name. A playbook or function may also be given as REPO/NAME, or by its file."),
    new: z.string().describe("Its new name."),
    paths: z.array(z.string()).default([]).describe("Playbook files or folders. Default: the current folder."),
    of: z.string().optional().describe("For an input or output, the playbook or function that has it."),
    merge: z.boolean().optional().describe("Accept a new name that is already in use, so that the two become one."),
    dry_run: z.boolean().optional().describe("Show the diff, and write nothing."),
  }),
  command: {
    words: "rename",
    positionals: ["kind", "old", "new", "paths"],
    examples: [
      "asset proxy_prod proxy_eu fixtures/playbooks/Phishing_Triage.json --dry-run",
      "playbook Url_Reputation Score_Url --dry-run",
      "output verdict rating --of Url_Reputation --dry-run",
    ],
  },

  run(request, context) {
    if (request.of !== undefined && request.kind !== "input" && request.kind !== "output")
      throw new InputError(hint`--of is only for an input or output. To change only some users, name their files.`);
    return rename(request, [renameInTests, renameInMaps], context);
  },

  text({ playbooks, files, unfollowed, notes }, style, { dry_run }) {
    const refused = playbooks.flatMap(({ path, reason }) => (reason ? refusedLine({ path, reason }, style) : []));
    if (refused.length > 0) return [...refused, style.bold("Nothing was written.")].join("\n");
    const outcome = dry_run ? `${count(files.length, "file")} would change` : `${count(files.length, "file")} changed`;
    return [
      ...files.flatMap((file) => fileLines(file, style)),
      ...(unfollowed.length > 0 ? [style.warn("Not followed; check these yourself:")] : []),
      ...unfollowed.map(({ path, line, reason }) => `  ${path}:${line}: ${reason}`),
      ...notes,
      style.bold(`Playbooks and functions: ${tallyOf(playbooks)}; ${outcome}`),
    ].join("\n");
  },
  exitCode: (result) => batchExitCode(result, ["refused"]),
});

function fileLines({ path, from, hunks }: Renamed["files"][number], style: Style): string[] {
  const name = from ? `${from} → ${path}` : path;
  if (!hunks) return [`${name}: ${style.good("written")}`];
  return [style.bold(name), ...hunks.flatMap((hunk) => hunkLines([`@@ ${hunk.oldStart}`, ...cropped(hunk)], style))];
}

/** Long lines are cut to the part around their first difference. */
function cropped({ lines }: Hunk): string[] {
  return lines.map((line, at) => {
    if (line.length <= LINE_WIDTH) return line;
    const partner = lines[(at + lines.length / 2) % lines.length] ?? "";
    let differs = 1;
    while (differs < line.length && line[differs] === partner[differs]) differs += 1;
    const from = Math.max(1, Math.min(differs - LINE_WIDTH / 2, line.length - LINE_WIDTH));
    return `${line[0]}${from > 1 ? "…" : ""}${line.slice(from, from + LINE_WIDTH)}${from + LINE_WIDTH < line.length ? "…" : ""}`;
  });
}
