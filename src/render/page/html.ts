// Markup that is safe by construction: whatever is put into it stays text, unless it is markup already.
import { escaped } from "../markup.ts";

class Html {
  constructor(private readonly markup: string) {}

  toString(): string {
    return this.markup;
  }
}

export type { Html };

/** `false`, null and undefined stand for nothing. */
export type Content = Html | string | number | false | null | undefined | readonly Content[];

/** A template tag. Put attributes' values between double quotes. */
export function html(parts: TemplateStringsArray, ...contents: Content[]): Html {
  return new Html(parts.reduce((markup, part, at) => markup + markupOf(contents[at - 1]) + part));
}

/** For markup that was escaped elsewhere, such as a picture. */
export function trusted(markup: string): Html {
  return new Html(markup);
}

export function isEmpty(content: Content): boolean {
  return Array.isArray(content) ? content.every(isEmpty) : !content && content !== 0;
}

function markupOf(content: Content): string {
  if (Array.isArray(content)) return content.map(markupOf).join("");
  if (content instanceof Html) return content.toString();
  return isEmpty(content) ? "" : escaped(String(content));
}
