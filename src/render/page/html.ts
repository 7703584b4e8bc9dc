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
  let markup = parts[0] ?? "";
  for (let at = 1; at < parts.length; at += 1) markup += markupOf(contents[at - 1]) + parts[at];
  return new Html(markup);
}

/** For markup that was escaped elsewhere, such as a picture. */
export function trusted(markup: string): Html {
  return new Html(markup);
}

export function isEmpty(content: Content): boolean {
  return Array.isArray(content) ? content.every(isEmpty) : !content && content !== 0;
}

function markupOf(content: Content): string {
  if (content instanceof Html) return content.toString();
  // Joining would copy the text again at each level.
  if (Array.isArray(content)) return content.reduce((markup, one) => markup + markupOf(one), "");
  return isEmpty(content) ? "" : escaped(String(content));
}
