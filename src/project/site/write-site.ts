// Brings a folder in line with a site. Each file ends in a checksum of its path and text, which tells ours from a
// user's, from an edited page and from a copy, also after a checkout.
import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../platform/errors.ts";
import { TooLargeError } from "../../platform/files.ts";
import { hint } from "../../platform/hint.ts";
import { count } from "../../platform/text.ts";
import type { FileChange } from "../../platform/transaction.ts";
import type { Workspace } from "../../platform/workspace.ts";
import { SITE_FOLDERS } from "../../render/site/site.ts";
import { isFolder } from "../../sources/disk.ts";

export interface Changes {
  written: number;
  unchanged: number;
  removed: number;
}

const OUR_EXTENSIONS = /\.(html|md|css|js)$/;

/** All or nothing. With `force`, a file that is in a page's way is replaced; none is ever removed but our own. */
export function writeSite(
  files: Iterable<[path: string, text: string]>,
  { out, force }: { out: string; force?: boolean },
  workspace: Workspace,
): Changes {
  const stale = ownFilesIn(out, workspace);
  const changes: FileChange[] = [];
  const inTheWay: string[] = [];
  let unchanged = 0;
  for (const [name, text] of files) {
    const bytes = Buffer.from(text);
    const [path, seal] = [join(out, name), sealOf(name, bytes)];
    if (stale.get(name) === seal) unchanged += 1;
    else changes.push({ path, content: Buffer.concat([bytes, Buffer.from(seal)]) });
    if (!stale.delete(name) && !force && workspace.exists(path)) inTheWay.push(path);
  }
  if (inTheWay.length > 0) {
    const others = inTheWay.length > 1 ? `, and so are ${count(inTheWay.length - 1, "other file")}` : "";
    throw new InputError(
      hint`${inTheWay[0]}: is in the way${others}. soarctl did not write it, or it was edited since. Nothing was written. Name another folder, or add --force.`,
    );
  }
  workspace.write([...changes, ...[...stale.keys()].map((name) => ({ path: join(out, name), content: null }))]);
  return { written: changes.length, unchanged, removed: stale.size };
}

/** The untouched files of an earlier run, each with its seal. */
function ownFilesIn(out: string, workspace: Workspace): Map<string, string> {
  const own = new Map<string, string>();
  for (const folder of SITE_FOLDERS) {
    const path = join(out, folder || ".").replace(/(?<=.)[\\/]$/, "");
    if (!existsSync(workspace.locate(path))) continue;
    if (!isFolder(workspace.locate(path)))
      throw new InputError(`${path}: is a file, where the site needs a folder. Name another folder.`);
    for (const entry of workspace.list(path)) {
      if (!entry.isFile() || !OUR_EXTENSIONS.test(entry.name)) continue;
      const content = textIn(join(path, entry.name), workspace);
      const end = content.lastIndexOf("\n", content.length - 2);
      const seal = sealOf(folder + entry.name, content.slice(0, end));
      if (content.slice(end) === seal) own.set(folder + entry.name, seal);
    }
  }
  return own;
}

/** Git may have changed its line ends. */
function textIn(path: string, workspace: Workspace): string {
  try {
    return workspace.read(path).toString().replaceAll("\r\n", "\n");
  } catch (error) {
    if (error instanceof TooLargeError) return "";
    throw error;
  }
}

function sealOf(name: string, text: string | Buffer): string {
  const words = `soarctl docs ${hash("sha1", name + hash("sha1", text)).slice(0, 16)}`;
  return /\.(css|js)$/.test(name) ? `\n/* ${words} */\n` : `\n<!-- ${words} -->\n`;
}
