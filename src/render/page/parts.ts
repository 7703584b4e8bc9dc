// The small parts that every page uses.
import { type Content, type Html, html, isEmpty } from "./html.ts";

export type Tone = "good" | "bad" | "warn" | "info" | "plain";

export function badge(word: string, tone: Tone = "plain"): Html {
  return html`<span class="badge ${tone}">${word}</span>`;
}

export function callout(tone: Tone, body: Content): Html {
  return html`<div class="callout ${tone}">${body}</div>`;
}

/** Labels beside their values. One with no value is left out. */
export function factsOf(facts: [label: string, value: Content][]): Html | undefined {
  const rows = facts.flatMap(([label, value]) => (isEmpty(value) ? [] : html`<dt>${label}</dt><dd>${value}</dd>`));
  return rows.length > 0 ? html`<dl class="facts">${rows}</dl>` : undefined;
}

/** A sentence in which names and values stand between backticks. */
export function prose(text: string): Html {
  return html`${text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 === 0 ? part : html`<code>${part}</code>`))}`;
}

export function fold(summary: Content, body: Content, isOpen = false): Html {
  return html`<details class="fold"${isOpen && " open"}><summary>${summary}</summary>${body}</details>`;
}

/** A large part of a page, which folds under its heading. It is always printed. */
export function chapterOf(id: string, heading: Content, body: Content, isOpen: boolean): Html {
  return html`<details class="chapter" id="${id}"${isOpen && " open"}><summary>${heading}</summary>\n${body}</details>\n`;
}

/** For the end of a page whose list is at its top. It stays in view. */
export const BACK_TO_TOP = html`<a class="to-top" href="#top">↑ List</a>`;
