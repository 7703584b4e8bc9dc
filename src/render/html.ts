// A diff as one page that needs nothing else. Its policy lets no script run but its own, and nothing load.
import { hash } from "node:crypto";
import { escaped, SIGNATURE } from "./markup.ts";
import { MARK_COLOURS } from "./picture.ts";
import { type Chapter, headlineOf, withCode } from "./report.ts";
import { svgOf } from "./svg.ts";

const STYLE = `
body { margin: 0 auto; padding: 0 24px 24px; max-width: 1800px; font: 14px/1.5 system-ui, sans-serif; color: #1f2328; background: #fff }
h1 { font-size: 20px } h2 { font-size: 16px; overflow-wrap: anywhere }
h2 span { margin-left: 8px; padding: 2px 10px; border-radius: 12px; background: #eff2f5; font-size: 13px }
.panes { display: flex; gap: 16px; max-height: 85vh }
.picture { flex: 3; min-width: 0; overflow: auto; border: 1px solid #d1d9e0; border-radius: 6px }
.picture svg { display: block; margin: auto } .fitted svg { max-width: 100%; max-height: 84vh; width: auto; height: auto }
.details { flex: 2; min-width: 0; overflow: auto }
ul { margin: 0; padding: 0; list-style: none } li { padding: 8px; border-bottom: 1px solid #d1d9e0; overflow-wrap: anywhere }
[data-block] { cursor: pointer } g.chosen rect { stroke: #0969da; stroke-width: 4 }
.about { margin: 8px; color: #59636e; overflow-wrap: anywhere } button { margin-left: 8px }
code { padding: 1px 4px; border-radius: 4px; background: #eff2f5; font-size: 12px }
pre { margin: 6px 0 0; font-size: 12px; white-space: pre-wrap } pre > * { display: block; text-decoration: none }
ins { background: ${MARK_COLOURS.added.fill} } del { background: ${MARK_COLOURS.removed.fill} }
`;

const SCRIPT = `
for (const section of document.querySelectorAll("section:has(svg)")) {
  const [picture, about] = [".picture", ".about"].map((name) => section.querySelector(name));
  const [shapes, items] = ["g[data-block]", "li"].map((name) => [...section.querySelectorAll(name)]);
  const hint = about.textContent;
  const shapeOf = (item) => shapes.find((shape) => shape.dataset.block === item?.dataset.block);
  const reveal = (shape) => {
    if (!shape) return;
    const [inner, outer] = [shape.getBoundingClientRect(), picture.getBoundingClientRect()];
    picture.scrollBy(inner.x - outer.x - (outer.width - inner.width) / 2, inner.y - outer.y - outer.height / 3);
  };
  const choose = (chosen, narrows) => {
    for (const shape of shapes) shape.classList.toggle("chosen", shape === chosen);
    if (!narrows) return;
    for (const item of items) item.hidden = !!chosen && item.dataset.block !== chosen.dataset.block;
    about.textContent = chosen ? chosen.querySelector("title").textContent + " (click the background for all changes)" : hint;
  };
  picture.addEventListener("click", ({ target }) => choose(target.closest("g[data-block]"), true));
  for (const item of items) item.addEventListener("click", () => { choose(shapeOf(item)); reveal(shapeOf(item)); });
  section.querySelector("button").addEventListener("click", () => picture.classList.toggle("fitted"));
  const isSmall = picture.scrollWidth < 2 * picture.clientWidth && picture.scrollHeight < 2 * picture.clientHeight;
  picture.classList.toggle("fitted", isSmall);
  reveal(shapeOf(items.find(shapeOf)));
}
`;

export function htmlOf(chapters: Chapter[]): string {
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash("sha256", SCRIPT, "base64")}'`;
  return [
    "<!doctype html>",
    `<!-- ${SIGNATURE} -->`,
    '<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    `<title>${headlineOf(chapters)}</title><style>${STYLE}</style></head>`,
    `<body><h1>${headlineOf(chapters)}</h1>`,
    ...chapters.map(sectionOf),
    `<script>${SCRIPT}</script></body></html>`,
  ].join("\n");
}

function sectionOf({ title, status, picture, statements }: Chapter): string {
  return [
    `<section><h2>${escaped(title)}<span>${status}</span></h2><div class="panes">`,
    picture ? `<div class="picture">${svgOf(picture)}</div>` : "",
    '<div class="details">',
    picture
      ? '<button>Fit or full size</button><p class="about">Click a block for its details, or a change to find its block.</p>'
      : "",
    `<ul>${statements.map(itemOf).join("\n")}</ul></div></div></section>`,
  ].join("\n");
}

function itemOf({ id, subject, message, lines }: Chapter["statements"][number]): string {
  const inline = (text: string) => withCode(text, escaped, (code) => `<code>${escaped(code)}</code>`);
  const hunk = lines.map((line) => {
    const tag = line[0] === "+" ? "ins" : line[0] === "-" ? "del" : "span";
    return `<${tag}>${escaped(line)}</${tag}>`;
  });
  const block = id === undefined ? "" : ` data-block="${escaped(id)}"`;
  return `<li${block}><b>${inline(subject)}</b>: ${inline(message)}${hunk.length > 0 ? `<pre>${hunk.join("")}</pre>` : ""}</li>`;
}
