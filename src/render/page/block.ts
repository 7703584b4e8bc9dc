// A block's settings and code.
import { pythonOf, textOf } from "./code.ts";
import { type Content, html } from "./html.ts";
import { factsOf, prose } from "./parts.ts";

export interface Setting {
  name: string;
  text: string;
  /** `value` is exact, with a line for each item of a list. `prose` has names between backticks. */
  form: "value" | "prose" | "text" | "python";
}

export interface BlockDetails {
  settings: Setting[];
  /** Its functions, as the `.py` has them. */
  code: { text: string; firstLine?: number }[];
}

const FORMS: Record<Setting["form"], (text: string) => Content> = {
  value: (text) => text.split("\n").map((item) => html`<code class="value">${item}</code>`),
  prose,
  text: textOf,
  python: pythonOf,
};

export function settingsOf(settings: Setting[]): Content {
  return factsOf(settings.map(({ name, text, form }) => [name, FORMS[form](text)]));
}

/** `marked` are the lines of the `.py` to point at. */
export function settingsAndCode({ settings, code }: BlockDetails, marked?: number[]): Content {
  // The functions hold the custom code, so it is not shown twice.
  const shown = settings.filter(({ form }) => form !== "python" || code.length === 0);
  return [settingsOf(shown), code.map(({ text, firstLine }) => pythonOf(text, { firstLine, marked }))];
}

/** A fold in a block's panel, which opens when the block is chosen. */
export function aboutBlock(summary: string, body: Content): Content {
  return html`<details class="fold about"><summary>${summary}</summary>${body}</details>`;
}
