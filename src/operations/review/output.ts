// Where a picture or a report goes: to the caller, or into a file.

import { existsSync } from "node:fs";
import { extname } from "node:path";
import * as z from "zod";
import { InputError } from "../../platform/errors.ts";
import { readBytes } from "../../platform/files.ts";
import { printable } from "../../platform/terminal.ts";
import type { Workspace } from "../../platform/workspace.ts";
import { SIGNATURE } from "../../render/markup.ts";

export const OUTPUT = {
  out: z.string().optional().describe("Write to this file; its extension sets the format."),
  force: z.boolean().optional().describe("Replace a file that soarctl did not write."),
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
  const target = workspace.locate(out);
  const existing = !force && existsSync(target) ? readBytes(target) : undefined;
  if (existing?.length && !existing.subarray(0, 400).includes(SIGNATURE))
    throw new InputError(`${out}: already exists, and soarctl did not write it. Name another file, or add --force.`);
  workspace.write([{ path: out, content: `${printable(document)}\n` }]);
  return { file: out };
}
