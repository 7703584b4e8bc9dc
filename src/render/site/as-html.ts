// A page of a site in HTML.
import { pythonOf } from "../page/code.ts";
import { type Content, html } from "../page/html.ts";
import { listOf } from "../page/list.ts";
import { badge, callout, factsOf, fold } from "../page/parts.ts";
import { pageOf } from "../page/shell.ts";
import { anchorOf, viewerOf } from "../page/viewer.ts";
import { type Document, type Part, SECTIONS, topFrom, type Words } from "./document.ts";

/** Beside `assets/`, which holds the pages of SOAR's assets. */
export const SHARED_FOLDER = "viewer/";

export function asHtml({ page, title, lead, body }: Document): string {
  const top = topFrom(page);
  const nav = Object.entries(SECTIONS).map(
    ([section, name]) =>
      html`<a href="${top}${section}.html"${section === page && html` aria-current="page"`}>${name}</a>`,
  );
  return pageOf({
    title,
    nav,
    assetsAt: top + SHARED_FOLDER,
    body: html`<div class="site" data-page="${page}"><h1>${title}</h1>\n<p class="lead">${lineOf(lead, top)}</p>\n${partOf(body, top)}</div>`,
  });
}

function partOf(part: Part, top: string): Content {
  const line = (words: Words) => lineOf(words, top);
  if (!part) return undefined;
  if (Array.isArray(part)) return part.map((one) => partOf(one, top));
  if ("heading" in part) return html`<h2>${part.heading}</h2>\n`;
  if ("written" in part) return part.written && html`<p class="written">${part.written}</p>\n`;
  if ("facts" in part) return factsOf(part.facts.map(([label, value]) => [label, line(value)]));
  if ("items" in part) return html`<ul class="items">${part.items.map((item) => html`<li>${line(item)}</li>`)}</ul>\n`;
  if ("paragraph" in part) {
    const paragraph = part.paragraph && html`<p>${line(part.paragraph)}</p>\n`;
    return part.tone ? callout(part.tone, paragraph) : paragraph;
  }
  if ("python" in part) {
    const python = pythonOf(part.python, { firstLine: 1 });
    return part.foldedAs ? fold(part.foldedAs, python) : python;
  }
  if ("wide" in part)
    return html`<div class="beside"><div>${partOf(part.narrow, top)}</div><div>${partOf(part.wide, top)}</div></div>`;
  if ("table" in part)
    return listOf({ ...part.table, rows: part.table.rows.map((row) => ({ ...row, cells: row.cells.map(line) })) });
  const { intro, panels, ...view } = part.view;
  return viewerOf({
    ...view,
    intro: partOf(intro, top),
    panels: panels.map((panel) => ({ ...panel, notes: partOf(panel.notes, top) })),
  });
}

function lineOf(words: Words, top: string): Content {
  if (!words || typeof words === "string") return words;
  if (Array.isArray(words)) return words.map((one) => lineOf(one, top));
  if ("code" in words) return html`<code>${words.code}</code>`;
  if ("badge" in words) return badge(words.badge, words.tone);
  if ("aside" in words) return html` <span class="aside">${lineOf(words.aside, top)}</span>`;
  const { link, page, block } = words;
  return html`<a href="${page && `${top}${page}.html`}${block !== undefined && `#${anchorOf("block", block)}`}">${link}</a>`;
}
