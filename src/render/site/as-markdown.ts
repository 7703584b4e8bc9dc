// A page of a site in Markdown. Each host names headings in its own way, so links lead to pages and not to blocks.
import { printable } from "../../platform/terminal.ts";
import { lookOf } from "../looks.ts";
import { code, fenced, prose } from "../markdown-text.ts";
import { SIGNATURE } from "../markup.ts";
import { MAX_ARROWS, mermaidOf } from "../mermaid.ts";
import type { BlockDetails } from "../page/block.ts";
import { isTerminal } from "../picture.ts";
import { withCode } from "../report.ts";
import { type Document, joined, type Part, SECTIONS, topFrom, type View, type Words } from "./document.ts";

export function asMarkdown({ page, title, lead, body }: Document): string {
  const top = topFrom(page);
  const nav = joined(
    Object.entries(SECTIONS).map(([section, name]) => ({ link: name, page: section })),
    " · ",
  );
  const paragraphs = [
    `<!-- ${SIGNATURE} -->`,
    lineOf(nav, top),
    `# ${prose(title)}`,
    ...paragraphsOf([{ paragraph: lead }, body], top),
  ];
  return printable(`${paragraphs.filter(Boolean).join("\n\n")}\n`);
}

function paragraphsOf(part: Part, top: string): string[] {
  const line = (words: Words) => atLineStart(lineOf(words, top));
  if (!part) return [];
  if (Array.isArray(part)) return part.flatMap((one) => paragraphsOf(one, top));
  if ("heading" in part) return [`## ${prose(part.heading)}`];
  if ("paragraph" in part) return [line(part.paragraph)];
  if ("written" in part) return part.written.split("\n").map(line);
  if ("items" in part) return [listOf(part.items.map(line))];
  if ("facts" in part)
    return [listOf(part.facts.map(([label, value]) => line(value) && `**${label}:** ${lineOf(value, top)}`))];
  if ("python" in part) return [part.foldedAs ? `## ${part.foldedAs}` : "", blockOf("python", part.python)];
  if ("wide" in part) return paragraphsOf([part.narrow, part.wide], top);
  if ("view" in part) return viewOf(part.view, top);
  const { columns, rows } = part.table;
  const cells = rows.map(({ cells }) => cells.map((cell) => lineOf(cell, top)));
  return [[columns, columns.map(() => "---"), ...cells].map((row) => `| ${row.join(" | ")} |`).join("\n")];
}

function viewOf({ picture, intro, panels }: View, top: string): string[] {
  const shapes = new Map(picture.shapes.map((shape) => [shape.id, shape]));
  const blocks = panels.flatMap(({ id, notes, details }) => {
    const shape = shapes.get(id);
    if (!shape || !details) return [];
    const type = isTerminal(shape) ? "" : ` (${prose(lookOf(shape.type).caption ?? shape.type)})`;
    return [`### ${prose(shape.name)}${type}`, ...paragraphsOf(notes, top), ...detailsOf(details)];
  });
  const isDrawn = picture.arrows.length <= MAX_ARROWS;
  return [
    isDrawn
      ? blockOf("mermaid", mermaidOf(picture))
      : `The picture has more than ${MAX_ARROWS} arrows, which Mermaid does not draw.`,
    ...paragraphsOf(intro, top),
    ...(blocks.length > 0 ? ["## Blocks", ...blocks] : []),
  ];
}

function detailsOf(details: BlockDetails): string[] {
  // The functions hold the custom code.
  const shown = details.settings.filter(({ form }) => form !== "python" || details.code.length === 0);
  const settings = shown.map(({ name, text, form }) => {
    const label = `**${prose(name).trim()}:**`;
    if (form === "value") return `${label} ${inlineCode(text)}`;
    if (form === "prose") return `${label} ${withCode(text, prose, inlineCode)}`;
    return `${label}\n${blockOf(form, text)}`.replaceAll("\n", "\n  ");
  });
  return [listOf(settings), ...details.code.map(({ text }) => blockOf("python", text))];
}

function lineOf(words: Words, top: string): string {
  if (!words || typeof words === "string") return prose(words || "");
  if (Array.isArray(words)) return words.map((one) => lineOf(one, top)).join("");
  if ("code" in words) return inlineCode(words.code);
  if ("badge" in words) return `**${prose(words.badge).trim()}**`;
  if ("aside" in words) return ` — ${lineOf(words.aside, top)}`;
  return words.page ? `[${prose(words.link)}](${top}${words.page}.md)` : prose(words.link);
}

/** In a table a bar would end the cell, and the code with it. */
function inlineCode(text: string): string {
  return text.includes("|") || text.trim() === "" ? prose(text) : code(text);
}

/** What would start a list or underline a heading. */
function atLineStart(line: string): string {
  return line.trim().replace(/^[-+=]|(?<=^\d+)[.)]/, "\\$&");
}

function listOf(items: string[]): string {
  return items.flatMap((item) => (item ? `- ${item}` : [])).join("\n");
}

function blockOf(language: string, text: string): string {
  return fenced(language, text.trimEnd().split(/\r?\n/)).join("\n");
}
