// A table that the reader can search and filter. Every row is in the HTML.
import { count } from "../../platform/text.ts";
import { type Content, type Html, html } from "./html.ts";

export interface Row {
  cells: Content[];
  /** By the label of a filter, the values under which the row is found. */
  facets?: Record<string, string[]>;
  /** Searched as well as the cells. */
  words?: string;
  /** The id of a part of the page that is hidden with the row. */
  standsFor?: string;
}

export interface List {
  /** What a row is, in the singular. */
  noun: string;
  columns: string[];
  rows: Row[];
}

export function listOf({ noun, columns, rows }: List): Html {
  const facets = facetsOf(rows);
  const total = count(rows.length, noun);
  const selects = [...facets].map(([label, values]) => {
    const options = [...values].sort(([a], [b]) => a.localeCompare(b, "en"));
    const narrows = options.some(([, { rows: having }]) => having < rows.length);
    const choices = options.map(([value, { key, rows }]) => html`<option value="${key}">${value} (${rows})</option>`);
    return narrows && html`<select aria-label="${label}"><option value="">${label}: any</option>${choices}</select>`;
  });
  const lines = rows.map(({ cells, facets: own = {}, words, standsFor }) => {
    const keys = Object.entries(own).flatMap(([label, values]) =>
      values.map((one) => facets.get(label)?.get(one)?.key),
    );
    const data = Object.entries({ facets: keys.join(" "), words, for: standsFor }).map(
      ([name, value]) => value && html` data-${name}="${value}"`,
    );
    return html`<tr${data}>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>\n`;
  });
  return html`<div class="list">
<div class="filters needs-script"><input type="search" aria-label="Search ${noun}s" placeholder="Search ${noun}s">${selects}<output data-total="${total}">${total}</output></div>
<table><thead><tr>${columns.map((column) => html`<th scope="col">${column}</th>`)}</tr></thead>
<tbody>${lines}</tbody></table></div>\n`;
}

/** Each value of each filter, with a short key for rows to carry, and how many have it. */
function facetsOf(rows: Row[]) {
  const facets = new Map<string, Map<string, { key: number; rows: number }>>();
  let keys = 0;
  for (const [label, values] of rows.flatMap((row) => Object.entries(row.facets ?? {}))) {
    const known = facets.get(label) ?? new Map<string, { key: number; rows: number }>();
    facets.set(label, known);
    for (const value of new Set(values)) {
      const { key, rows } = known.get(value) ?? { key: ++keys, rows: 0 };
      known.set(value, { key, rows: rows + 1 });
    }
  }
  return facets;
}
