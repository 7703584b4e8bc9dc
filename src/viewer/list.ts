// A table that a search box and some choices narrow. A row takes with it the part of the page that it stands for.
import { all, one } from "./dom.ts";

export function filterList(list: HTMLElement): void {
  const search = one<HTMLInputElement>(list, "input");
  const choices = all<HTMLSelectElement>(list, "select");
  const rows = all<HTMLTableRowElement>(list, "tbody tr").map((row) => ({
    elements: [row, document.getElementById(row.dataset.for ?? "")],
    words: searchable([...[...row.cells].map((cell) => cell.textContent), row.dataset.words].join(" ")),
    facets: row.dataset.facets?.split(" ") ?? [],
  }));

  const narrow = () => {
    const wanted = searchable(search.value).split(" ");
    const chosen = choices.map(({ value }) => value).filter(Boolean);
    let shown = 0;
    for (const { elements, words, facets } of rows) {
      const fits = wanted.every((word) => words.includes(word)) && chosen.every((facet) => facets.includes(facet));
      for (const element of elements) element?.toggleAttribute("hidden", !fits);
      if (fits) shown += 1;
    }
    const output = one(list, "output");
    output.textContent = `${shown < rows.length ? `${shown} of ` : ""}${output.dataset.total}`;
  };
  list.addEventListener("input", narrow);
  // Going back to a page restores its fields without an event.
  addEventListener("pageshow", narrow);
}

/** `Block_URL` is found by `block url`. */
function searchable(text: string): string {
  return text.toLowerCase().replace(/[\s_]+/g, " ");
}
