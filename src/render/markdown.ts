// A diff for a pull request.
import { code, fenced, prose } from "./markdown-text.ts";
import { SIGNATURE } from "./markup.ts";
import { MAX_ARROWS, mermaidOf } from "./mermaid.ts";
import type { Picture } from "./picture.ts";
import { type Chapter, headlineOf, withCode } from "./report.ts";

/** Above this, a picture shows only the changes and their neighbours. */
const WHOLE_PICTURE_SHAPES = 25;

export function markdownOf(chapters: Chapter[]): string {
  return [`<!-- ${SIGNATURE} -->`, `## ${headlineOf(chapters)}`, ...chapters.flatMap(paragraphsOf)].join("\n\n");
}

function paragraphsOf({ title, status, picture, statements }: Chapter): string[] {
  const items = statements.flatMap(({ subject, message, lines }) => [
    `- ${withCode(`${subject}: ${message}`, prose, code)}`,
    ...(lines.length > 0 ? fenced("diff", lines).map((line) => `  ${line}`) : []),
  ]);
  const shown = picture && aroundChanges(picture);
  const isWorthDrawing = shown && shown.shapes.length > 0 && shown.arrows.length <= MAX_ARROWS;
  return [
    `### ${code(title)}: ${status}`,
    items.join("\n"),
    isWorthDrawing && fenced("mermaid", [mermaidOf(shown)]).join("\n"),
  ].filter((paragraph): paragraph is string => Boolean(paragraph));
}

function aroundChanges(picture: Picture): Picture {
  const touched = picture.arrows.filter(({ from, to, mark }) => mark || from.mark || to.mark);
  const near = new Set(touched.flatMap(({ from, to }) => [from, to]));
  const shapes = picture.shapes.filter((shape) => shape.mark || near.has(shape));
  const arrows = picture.arrows.filter(({ from, to }) => near.has(from) && near.has(to));
  return shapes.length > 0 && picture.shapes.length <= WHOLE_PICTURE_SHAPES ? picture : { ...picture, shapes, arrows };
}
