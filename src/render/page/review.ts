// A diff as one page: a list of the playbooks, and for each its picture beside its changes.
import { count, firstFew } from "../../platform/text.ts";
import type { Statement } from "../../playbook/statement.ts";
import { type Chapter, headlineOf } from "../report.ts";
import { settingsOf } from "./block.ts";
import { hunkOf, valuesOf } from "./code.ts";
import { type Content, type Html, html } from "./html.ts";
import { listOf } from "./list.ts";
import { BACK_TO_TOP, badge, chapterOf, prose, type Tone } from "./parts.ts";
import { pageOf } from "./shell.ts";
import { inReadingOrder, type Panel, viewerOf } from "./viewer.ts";

/** In the order in which a reviewer needs them. */
const STATUSES: Record<string, Tone> = {
  error: "bad",
  behaviour: "warn",
  classic: "warn",
  added: "good",
  removed: "bad",
  notes: "info",
  layout: "plain",
};
const UNFOLDED = ["error", "behaviour"];
const NAMES_SHOWN = 3;
/** How a message says that a value changed. */
const FROM_TO = /`([^`\n]+)`(?: to `([^`\n]+)`)?/g;
/** Longer values go one above the other. */
const SHORT_VALUE = 40;

export function reviewPageOf(given: Chapter[]): string {
  const rank = ({ status }: Chapter) => Object.keys(STATUSES).indexOf(status);
  const chapters = given.toSorted((a, b) => rank(a) - rank(b));
  const title = headlineOf(chapters);
  const keyOf = (at: number) => `playbook-${at + 1}`;
  const statusOf = ({ status }: Chapter) => badge(status, STATUSES[status]);
  const rows = chapters.map((chapter, at) => ({
    cells: [html`<a href="#${keyOf(at)}">${chapter.title}</a>`, statusOf(chapter), summaryOf(chapter)],
    facets: { Status: [chapter.status] },
    words: [...new Set(chapter.statements.map(({ subject }) => subject))].join(" "),
    standsFor: keyOf(at),
  }));
  const parts = chapters.map((chapter, at) =>
    chapterOf(
      keyOf(at),
      html`<h2>${chapter.title}</h2> ${statusOf(chapter)}`,
      changesOf(chapter, keyOf(at)),
      chapters.length === 1 || UNFOLDED.includes(chapter.status),
    ),
  );
  const list = rows.length > 1 && listOf({ noun: "playbook", columns: ["Playbook", "Status", "What changed"], rows });
  return pageOf({ title, body: html`<h1>${title}</h1>${list}${parts}${list && BACK_TO_TOP}` });
}

function summaryOf({ status, picture, statements }: Chapter): Content {
  const shapes = picture?.shapes ?? [];
  if (status === "added" || status === "removed")
    return html`<span class="muted">${picture ? count(shapes.length, "block") : "code only"}</span>`;
  const told = new Set(statements.map(({ id }) => id));
  const names = shapes.filter(({ id, mark }) => mark || told.has(id)).map(({ name }) => name);
  const words = names.length > 0 ? firstFew(names, NAMES_SHOWN) : statements[0]?.message;
  return html`<span class="muted">${prose(words ?? "")}</span>`;
}

function changesOf({ status, picture, statements, details, settings }: Chapter, key: string): Content {
  if (!picture) return bySubject(statements, "playbook");
  const { shapes } = picture;
  const byBlock = new Map<string | undefined, Statement[]>(shapes.map(({ id }) => [id, []]));
  const general: Statement[] = [];
  for (const statement of statements) (byBlock.get(statement.id) ?? general).push(statement);

  // What is new reads better as a table of its settings than as the sentence that lists them.
  const isTold = ({ listsSettings }: Statement) => !listsSettings;
  const panels = shapes.map(({ id, mark, detail }): Panel => {
    const [own, all = []] = [details?.get(id), byBlock.get(id)];
    if (mark === "added" && own && status !== "classic")
      return {
        id,
        notes: [settingsOf(own.settings), listed(all.filter(isTold))],
        details: { ...own, settings: [] },
      };
    const unexplained = mark && status === "classic" && html`<p>Its code was ${mark}.</p>`;
    if (mark === "removed" && status !== "removed")
      return { id, notes: html`<p class="muted">${detail || "removed"}</p>`, details: own };
    const isRewired = !mark && all.length > 0;
    return { id, notes: listed(all) || unexplained, status: isRewired && badge("rewired", "warn"), details: own };
  });
  const intro = [settings && html`<h3>playbook</h3>${settingsOf(settings)}`, bySubject(general.filter(isTold))];
  return viewerOf({ picture, panels: inReadingOrder(panels, picture), intro, key, noun: "changed block" });
}

/** The subject that goes without saying gets no heading. */
function bySubject(statements: Statement[], evident?: string): Content {
  return [...new Set(statements.map(({ subject }) => subject))].map((subject) => [
    subject !== evident && html`<h3>${prose(subject)}</h3>`,
    listed(statements.filter((one) => one.subject === subject)),
  ]);
}

function listed(statements: Statement[]): Html | false {
  const items = statements.map(
    ({ message, lines, isPython = false }) =>
      html`<li>${sentenceOf(message)}${lines.length > 0 && hunkOf(lines, isPython)}</li>`,
  );
  return items.length > 0 && html`<ul class="statements">${items}</ul>`;
}

function sentenceOf(message: string): Content {
  const parts: Content[] = [];
  let from = 0;
  for (const { 0: whole, 1: before = "", 2: after, index } of message.matchAll(FROM_TO)) {
    if (after === undefined) continue;
    const isShort = Math.max(before.length, after.length) <= SHORT_VALUE;
    const change = isShort ? valuesOf(before, after) : hunkOf([`-${before}`, `+${after}`], false);
    parts.push(prose(message.slice(from, index)), change);
    from = index + whole.length;
    // No comma is needed below a block of lines.
    if (!isShort && message.startsWith(", ", from)) from += 2;
  }
  return [parts, prose(message.slice(from))];
}
