// The `--out` of the commands that can draw a run.
import * as z from "zod";
import type { Context } from "../gate/operation.ts";
import { InputError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";

export const PAGE_OUTPUT = {
  out: z.string().optional().describe("Also write a page that shows the run on the graph, to this .html file."),
  force: z.boolean().optional().describe("With --out, replace a file that holds other work."),
};

/** Undefined if no page is wanted. A wrong name is refused now, before any work. The writer gives the file's name. */
export function pageWriter({ out, force }: { out?: string; force?: boolean }, { workspace }: Context, advice = "") {
  if (out === undefined) return undefined;
  if (!/\.html?$/i.test(out))
    throw new InputError(hint`${out}: --out writes a web page, so name a .html file. ${advice}`.trimEnd());
  return async (page: string) => {
    const { writeDocument } = await import("../project/write-document.ts");
    writeDocument(out, page, workspace, force);
    return out;
  };
}

export function writtenLine(file: string | undefined): string {
  return file === undefined ? "" : `\n${file}: written`;
}
