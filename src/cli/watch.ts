// Runs a command again whenever a playbook, test or config changes.
import { type FSWatcher, readdirSync, watch } from "node:fs";
import { join } from "node:path";
import { describeError } from "../platform/errors.ts";
import { Workspace } from "../platform/workspace.ts";
import { isFolder } from "../sources/disk.ts";
import { isIgnored } from "../sources/pair.ts";
import { homeOf } from "../testing/select.ts";
import { remark } from "./output.ts";

const WATCHED = /\.(json|py|ya?ml)$/i;
/** Editors and git write several files in a burst. */
const SETTLE_MS = 100;

/** It ends only with the process. */
export async function repeatOnChange(paths: string[], work: () => Promise<void>): Promise<never> {
  const workspace = Workspace.unconfined(process.cwd());
  const homes = new Set((paths.length > 0 ? paths : ["."]).map((path) => homeOf(path, workspace)));
  for (;;) {
    // The watch starts before the work, so that a change during it is not lost.
    const watchers: FSWatcher[] = [];
    const changed = new Promise<void>((resolve) => {
      for (const folder of [...homes].filter(isFolder).flatMap(foldersFrom)) {
        const matters = (name: string) => WATCHED.test(name) || (!isIgnored(name) && isFolder(join(folder, name)));
        watchers.push(watch(folder, (_, name) => matters(name ?? "") && resolve()).on("error", () => resolve()));
      }
    });
    await work().catch((error) => remark(describeError(error)));
    remark("Waiting for a change. Ctrl+C stops.");
    await changed;
    await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    for (const watcher of watchers) watcher.close();
    if (process.stdout.isTTY) console.clear();
  }
}

/** Node's recursive watch would go through `.git` and `node_modules` too. */
function foldersFrom(folder: string): string[] {
  const inner = readdirSync(folder, { withFileTypes: true }).filter((one) => one.isDirectory() && !isIgnored(one.name));
  return [folder, ...inner.flatMap(({ name }) => foldersFrom(join(folder, name)))];
}
