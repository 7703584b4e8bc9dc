// The files of a site.
import { ASSETS } from "../page/shell.ts";
import { asHtml, SHARED_FOLDER } from "./as-html.ts";
import { asMarkdown } from "./as-markdown.ts";
import { callGraphPage } from "./call-graph-page.ts";
import type { Document } from "./document.ts";
import { dependenciesPage, indexPage } from "./overview-pages.ts";
import { subjectPage } from "./subject-page.ts";
import { SUBJECT_KINDS, type Subject } from "./subjects.ts";

const FORMATS = {
  html: { extension: ".html", textOf: asHtml, shared: ASSETS },
  markdown: { extension: ".md", textOf: asMarkdown, shared: {} },
};

export type SiteFormat = keyof typeof FORMATS;

/** Every folder that a site puts files in. */
export const SITE_FOLDERS = ["", SHARED_FOLDER, ...SUBJECT_KINDS.map((kind) => `${kind}/`)];

export function fileOf(page: string, format: SiteFormat): string {
  return page + FORMATS[format].extension;
}

/** By its path from the top of the site. */
export function* filesOf(subjects: Subject[], format: SiteFormat): Generator<[path: string, text: string]> {
  const { textOf, shared } = FORMATS[format];
  const file = (document: Document): [string, string] => [fileOf(document.page, format), textOf(document)];
  for (const [name, text] of Object.entries<string>(shared)) yield [SHARED_FOLDER + name, text];
  for (const pageOf of [indexPage, callGraphPage, dependenciesPage]) yield file(pageOf(subjects));
  for (const subject of subjects) yield file(subjectPage(subject));
}
