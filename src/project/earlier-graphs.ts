import { basename, dirname } from "node:path";
import { UserError } from "../platform/errors.ts";
import { askGit } from "../platform/git.ts";
import type { Workspace } from "../platform/workspace.ts";
import { parseDocument } from "../playbook/parse.ts";
import type { Playbook } from "../playbook/schema.ts";
import type { LoadedPlaybook } from "../sources/load.ts";

/** The graphs that git has for a playbook's present seal: as it was saved with that Python, and as it was last committed or staged. */
export function earlierGraphs({ pair, jsonPath, playbook }: LoadedPlaybook, workspace: Workspace): Playbook[] {
  if (pair.origin !== "disk") return [];
  const file = workspace.locate(jsonPath);
  const [folder, name] = [dirname(file), basename(file)];
  const saves = askGit(folder, ["log", "-5", "--format=%H", `-S${playbook.coa.data.hash}`, "--", name]);
  return [...(saves ? saves.split("\n") : []), "HEAD", ""].flatMap((revision) => {
    try {
      const parsed = parseDocument(askGit(folder, ["cat-file", "blob", `${revision}:./${name}`]) ?? "{}", name);
      return parsed.kind === "playbook" ? parsed.playbook : [];
    } catch (error) {
      if (error instanceof UserError) return [];
      throw error;
    }
  });
}
