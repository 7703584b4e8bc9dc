// Where a picture or a report goes: to the caller, or into a file.

import { extname } from "node:path";
import * as z from "zod";
import { InputError } from "../../platform/errors.ts";
import { printable } from "../../platform/terminal.ts";
import type { Workspace } from "../../platform/workspace.ts";
import { hasOutputTime, isVersionOf, outputTime } from "../../project/own-output.ts";
import { holdsOther } from "../../project/write.ts";
import { SIGNATURE } from "../../render/markup.ts";

export const OUTPUT = {
  out: z.string().optional().describe("Write to this file; its extension sets the format."),
  force: z.boolean().optional().describe("Replace a file that holds other work."),
};

const EXTENSIONS: Record<string, string> = { ".md": "markdown", ".html": "html", ".svg": "svg", ".mmd": "mermaid" };

export function formatOf<Format extends string>(file: string | undefined, formats: Format[]): Format | undefined {
  return formats.find((format) => format === EXTENSIONS[extname(file ?? "").toLowerCase()]);
}

export function deliver(
  document: string,
  { out, force }: { out?: string; force?: boolean },
  workspace: Workspace,
): { document?: string; file?: string } {
  if (out === undefined) return { document };
  const content = `${printable(document)}\n`;
  const reason = !force && holdsOther(out, content, workspace) && reasonToKeep(out, workspace);
  if (reason) throw new InputError(`${out}: ${reason}. Name another file, or add --force.`);
  workspace.write([{ path: out, content, modified: outputTime(content) }]);
  return { file: out };
}

function reasonToKeep(out: string, workspace: Workspace): string | undefined {
  const [file, existing] = [workspace.locate(out), workspace.read(out)];
  if (existing.length === 0) return undefined;
  if (!existing.subarray(0, 400).includes(SIGNATURE)) return "already exists, and soarctl did not write it";
  return hasOutputTime(file, existing) || isVersionOf(file, file)
    ? undefined
    : "may have been edited since soarctl wrote it";
}
