// A page of a site, whatever its format. Every string in it is plain text.
import type { BlockDetails } from "../page/block.ts";
import type { Tone } from "../page/parts.ts";
import type { Picture } from "../picture.ts";

/** What stands in a line. `false` and undefined stand for nothing. */
export type Words =
  | string
  | false
  | undefined
  | Words[]
  | { code: string }
  | { badge: string; tone?: Tone }
  /** A second, quieter line. */
  | { aside: Words }
  /** Without a `page`, to a block of this one. */
  | { link: string; page?: string; block?: string };

export type Part =
  | false
  | undefined
  | Part[]
  | { heading: string }
  | { paragraph: Words; tone?: Tone }
  /** A person's own text, with its lines. */
  | { written: string }
  | { facts: [label: string, value: Words][] }
  | { items: Words[] }
  | { python: string; foldedAs?: string }
  /** Where there is room, side by side. */
  | { narrow: Part; wide: Part }
  | { table: Table }
  | { view: View };

export interface Table {
  /** What a row is, in the singular. */
  noun: string;
  columns: string[];
  rows: { cells: Words[]; facets?: Record<string, string[]>; words?: string }[];
}

export interface View {
  picture: Picture;
  /** Tells apart the views of one page. */
  key?: string;
  /** What its shapes are, if not blocks. */
  noun?: string;
  intro?: Part;
  panels: { id: string; notes?: Part; details?: BlockDetails; markedLines?: number[] }[];
}

export interface Document {
  /** From the top of the site, without an extension. */
  page: string;
  title: string;
  /** The line under the title. */
  lead: Words;
  body: Part;
}

/** The pages that every page links to. */
export const SECTIONS = {
  index: "Playbooks and functions",
  "call-graph": "Call graph",
  dependencies: "Assets, apps and lists",
} as const;

/** The way from a page up to the top of the site, so that links hold wherever the site is put. */
export function topFrom(page: string): string {
  return page.includes("/") ? "../" : "";
}

export function joined(words: Words[], separator = ", "): Words {
  return words.filter(Boolean).flatMap((one, at) => (at === 0 ? [one] : [separator, one]));
}
