// Where a picture or a report goes: to the caller, or into a file.

import { extname } from "node:path";
import * as z from "zod";
import { InputError } from "../../platform/errors.ts";
import type { Workspace } from "../../platform/workspace.ts";
import { writeDocument } from "../../project/write-document.ts";

export const OUTPUT = {
  out: z.string().optional().describe("Write to this file; its extension sets the format."),
  force: z.boolean().optional().describe("Replace a file that holds other work."),
};

const EXTENSIONS: Record<string, string> = { ".md": "markdown", ".html": "html", ".svg": "svg", ".mmd": "mermaid" };

/** Undefined for an extension that names no format. */
export function formatOf<Format extends string>(file: string | undefined, formats: Format[]): Format | undefined {
  const named = EXTENSIONS[extname(file ?? "").toLowerCase()];
  const format = formats.find((one) => one === named);
  if (format || !named) return format;
  const offered = Object.keys(EXTENSIONS).filter((extension) => formats.some((one) => one === EXTENSIONS[extension]));
  throw new InputError(`${file}: this command writes no ${named}. Name a file that ends in ${offered.join(" or ")}.`);
}

export function deliver(
  document: string,
  { out, force }: { out?: string; force?: boolean },
  workspace: Workspace,
): { document?: string; file?: string } {
  if (out === undefined) return { document };
  writeDocument(out, document, workspace, force);
  return { file: out };
}
