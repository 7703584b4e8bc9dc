// What every page runs. Pages are whole without it: it adds pan and zoom, choosing, filters and the choice of theme.
import { all, one, unfold } from "./dom.ts";
import { filterList } from "./list.ts";
import { switchTheme } from "./theme.ts";
import { Viewer } from "./viewer.ts";

document.documentElement.classList.add("scripted");
switchTheme(one(document, ".theme"));
for (const list of all(document, ".list")) filterList(list);
const viewers = new Map(all(document, ".viewer").map((element) => [element, new Viewer(element)]));

function goTo(hash: string): void {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  unfold(target);
  const viewer = target.closest<HTMLElement>(".viewer");
  if (viewer) viewers.get(viewer)?.choose(target.dataset.panel, { takesFocus: true });
  else target.scrollIntoView();
}

// A link to the address that the page already has changes no hash, so clicks are followed too.
addEventListener("click", (event) => {
  const link = (event.target as Element).closest<HTMLAnchorElement>('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (document.getElementById(link.hash.slice(1))?.matches(".panel")) event.preventDefault();
  goTo(link.hash);
});
addEventListener("hashchange", () => goTo(location.hash));
addEventListener("load", () => goTo(location.hash));

addEventListener("beforeprint", () => {
  const folded = all<HTMLDetailsElement>(document, "details.chapter:not([open])");
  for (const chapter of folded) chapter.open = true;
  const foldAgain = () => {
    for (const chapter of folded) chapter.open = false;
  };
  addEventListener("afterprint", foldAgain, { once: true });
});
