// Adds soarctl's lines to files that may hold other people's, and takes them out again.
import { existsSync, lstatSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../../platform/errors.ts";
import { moveFile, writeFiles } from "../../platform/files.ts";
import { askGit } from "../../platform/git.ts";
import { IS_WINDOWS } from "../../platform/windows.ts";
import { Workspace } from "../../platform/workspace.ts";

const [BEGIN, END] = ["# soarctl begin (format 1): `soarctl git-setup --undo` removes this", "# soarctl end"];
const SECTION = /^# soarctl begin.*\r?\n[\s\S]*?^# soarctl end\r?\n/m;
const SHELL = /^#!.*[/ ](ba|da|z|k)?sh\b.*\r?\n/;
const CHAIN = 'test ! -x "$0.before-soarctl" || exec "$0.before-soarctl" "$@"';
const OWN_HOOK = "#!/bin/sh\n# Written by soarctl.\n";

/** The text with these lines as our section, at its top or below its `#!` line. No lines means no section. */
export function withSection(text: string, lines: string[]): string {
  const rest = text.replace(SECTION, "");
  const start = SHELL.exec(rest)?.[0].length ?? 0;
  return lines.length > 0 ? `${rest.slice(0, start)}${[BEGIN, ...lines, END].join("\n")}\n${rest.slice(start)}` : rest;
}

/** `core.hooksPath` may name a folder that all of a user's repositories share. */
export function canHoldHooks(folder: string, root: string): boolean {
  const own = [root, resolve(root, askGit(root, ["rev-parse", "--git-common-dir"]) ?? ".git")];
  return own.some((parent) => Workspace.confinedTo(parent, { writable: false }).allows(folder));
}

/**
 * A shell script gets our lines at its top and keeps its name, by which hook managers tell what to run.
 * Any other hook is moved aside, and called after our lines.
 */
export function setHook(folder: string, name: string, lines: string[]): void {
  const [path, aside] = [join(folder, name), join(folder, `${name}.before-soarctl`)];
  const found = lstatSync(path, { throwIfNoEntry: false });
  const text = found?.isFile() ? readFileSync(path, "latin1") : "";
  const write = (script: string, mode?: number) => writeFiles([{ path, content: Buffer.from(script, "latin1"), mode }]);
  // Read and written as bytes, so that a hook in any encoding survives.
  const ours = lines.map((line) => Buffer.from(line).toString("latin1"));

  if (withSection(text, []) === OWN_HOOK) {
    rmSync(path);
    if (lstatSync(aside, { throwIfNoEntry: false })) moveFile(aside, path);
    if (lines.length > 0) setHook(folder, name, lines);
  } else if (SHELL.test(text) && (IS_WINDOWS || (found?.mode ?? 0) & 0o100)) {
    write(withSection(text, ours));
  } else if (lines.length > 0) {
    if (found && existsSync(aside))
      throw new InputError(`${aside}: is in the way. Remove it, or move it back to ${name}.`);
    if (found) moveFile(path, aside);
    write(withSection(OWN_HOOK, found ? [...ours, CHAIN] : ours), 0o755);
  }
}
