// Lines that were written for a terminal, in a page, with their colours.
import { PLAIN, type Style } from "../../platform/terminal.ts";
import { rowOf } from "./code.ts";
import { type Html, html } from "./html.ts";

// Printable data holds no control character, so these can only be the style's own.
const [OPEN, TEXT, CLOSE] = ["\x01", "\x02", "\x03"];
const CODES = new RegExp(`${OPEN}(\\w+)${TEXT}|${CLOSE}`);

const CODED = Object.fromEntries(
  Object.keys(PLAIN).map((kind) => [kind, (text: string) => text && OPEN + kind + TEXT + text + CLOSE]),
) as Style;

/** `write` must be given data that has been made printable. */
export function terminalLinesOf(write: (style: Style) => string[]): Html | undefined {
  const rows = write(CODED).map((line) => {
    // Pieces of text alternate with the kind that each code opens, or nothing where it closes one.
    const pieces = line.split(CODES);
    const content = pieces.map((text, at) => {
      const kind = pieces[at - 1];
      return at % 2 === 0 && (kind ? html`<span class="${kind}">${text}</span>` : text);
    });
    return rowOf(pieces.filter((_, at) => at % 2 === 0).join(""), content);
  });
  return rows.length > 0 ? html`<pre class="trace">${rows}</pre>` : undefined;
}
