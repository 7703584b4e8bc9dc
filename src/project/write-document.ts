// Saves a picture, a page or a report, over nothing but an earlier one that nobody has edited.
import { InputError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import { printable } from "../platform/terminal.ts";
import type { Workspace } from "../platform/workspace.ts";
import { SIGNATURE } from "../render/markup.ts";
import { refuseBinaryName } from "./binary-names.ts";
import { hasOutputTime, isVersionOf, outputTime } from "./own-output.ts";
import { holdsOther } from "./write.ts";

export function writeDocument(out: string, document: string, workspace: Workspace, force = false): void {
  refuseBinaryName(out);
  const content = `${printable(document)}\n`;
  const reason = !force && holdsOther(out, content, workspace) && reasonToKeep(out, workspace);
  if (reason) throw new InputError(hint`${out}: ${reason}. Name another file, or add --force.`);
  workspace.write([{ path: out, content, modified: outputTime(content) }]);
}

function reasonToKeep(out: string, workspace: Workspace): string | undefined {
  const [file, existing] = [workspace.locate(out), workspace.read(out)];
  if (existing.length === 0) return undefined;
  if (!existing.subarray(0, 400).includes(SIGNATURE)) return "already exists, and soarctl did not write it";
  return hasOutputTime(file, existing) || isVersionOf(file, file)
    ? undefined
    : "may have been edited since soarctl wrote it";
}
