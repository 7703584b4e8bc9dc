// From the lines of a playbook's Python to the blocks that they belong to.
import { splitAtFunctions } from "../languages/python/outline.ts";
import { lineAt } from "../platform/text.ts";
import type { Compiled, Section } from "./compile.ts";

export interface MappedSection {
  section: Section;
  /** What the file has there, which may differ from the section's own text. */
  text: string;
  /** Counted from 1. */
  firstLine: number;
}

/** Of the compiled Python or, given one, of a saved `.py`. Code that the graph does not know goes with the section above it. */
export function sourceMapOf({ sections, python: compiled }: Compiled, python = compiled): MappedSection[] {
  const byName = new Map(sections.map((section) => [section.name, section]));
  let nextLine = 1;
  return splitAtFunctions(python, (name) => name !== "" && byName.has(name)).map(({ name, text }) => {
    const firstLine = nextLine;
    nextLine += lineAt(text, text.length) - 1;
    return { section: byName.get(name) as Section, text, firstLine };
  });
}
