export function all<Found extends Element = HTMLElement>(root: ParentNode, selector: string): Found[] {
  return [...root.querySelectorAll<Found>(selector)];
}

/** For a part that src/render/page/ always writes. */
export function one<Found extends Element = HTMLElement>(root: ParentNode, selector: string): Found {
  return root.querySelector(selector) as Found;
}

/** Opens every fold that hides an element, and the element if it is one. */
export function unfold(element: Element): void {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
    fold.open = true;
}
