import { printable } from "../platform/terminal.ts";
import { shorten } from "../platform/text.ts";
import { lookOf } from "./looks.ts";
import { MARKS } from "./marks.ts";
import { SIGNATURE } from "./markup.ts";
import { COLOURS } from "./palette.ts";
import { isTerminal, type Picture, type Shape } from "./picture.ts";

/** Mermaid's own limit. */
export const MAX_ARROWS = 500;

export function mermaidOf({ shapes, arrows }: Picture): string {
  // A block's id is text from the file, so Mermaid gets ids of ours.
  const ids = new Map(shapes.map((shape, at) => [shape, `b${at}`]));
  const marks = new Set(shapes.map(({ mark }) => mark));
  const lines = [
    `%% ${SIGNATURE}`,
    ...shapes.map((shape) => `${ids.get(shape)}${outline(shape)}${shape.mark ? `:::${shape.mark}` : ""}`),
    ...arrows.map(({ from, to, label, mark }) => {
      const arrow = !mark ? "-->" : MARKS[mark].dashes ? "-.->" : "==>";
      return `${ids.get(from)} ${arrow}${label && `|"${literal(shorten(label, 80))}"|`} ${ids.get(to)}`;
    }),
    ...Object.entries(MARKS).flatMap(([mark, { line, fill }]) => {
      const marked = arrows.flatMap((arrow, at) => (arrow.mark === mark ? at : []));
      return [
        ...(marks.has(mark as Shape["mark"])
          ? [`classDef ${mark} fill:${fill},stroke:${line},color:${COLOURS.ink}`]
          : []),
        ...(marked.length > 0 ? [`linkStyle ${marked.join(",")} stroke:${line}`] : []),
      ];
    }),
  ];
  return ["flowchart TD", ...lines].join("\n  ");
}

function outline(shape: Shape): string {
  const { brackets: [open, close] = ["[", "]"], hasLongDetail } = lookOf(shape.type);
  const does = hasLongDetail || shape.detail === "" ? shape.type : shorten(shape.detail, 80);
  const caption = [isTerminal(shape) ? "" : does, shape.mark && MARKS[shape.mark].word].filter(Boolean).join(", ");
  return `${open}"${literal(shape.name) || " "}${caption && `<br>${literal(caption)}`}"${close}`;
}

/** Mermaid reads HTML, Markdown, icons and formulas in a label, so all but words become its character codes. */
function literal(text: string): string {
  const markup = /[^\p{L}\p{N} ,/_.-]|(?<![\p{L}\p{N}])[_.-]|[_.-](?![\p{L}\p{N}])/gu;
  // It finds `fa:fa-NAME` even among the codes, unless an invisible character stands in it.
  return printable(text)
    .replaceAll(":fa-", ":\u2060fa-")
    .replace(markup, (character) => `#${character.codePointAt(0)};`);
}
