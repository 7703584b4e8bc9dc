// The document around a page. Its policy lets nothing load or run but the viewer's own script and style sheet.
import { hash } from "node:crypto";
import { script, style as viewerStyle } from "virtual:viewer";
import { SIGNATURE } from "../markup.ts";
import { PICTURE_STYLE } from "../palette.ts";
import { type Content, html, trusted } from "./html.ts";

export interface Page {
  title: string;
  /** With its own `h1`. */
  body: Content;
  /** Links for the bar at the top. */
  nav?: Content;
  /** The way from the page to the folder that holds `ASSETS`, such as `../assets/`. Without it, the page holds them. */
  assetsAt?: string;
}

const style = viewerStyle + PICTURE_STYLE;

/** By file name, for the pages of a site to share. */
export const ASSETS = { "viewer.js": script, "viewer.css": style };

export function pageOf({ title, body, nav, assetsAt }: Page): string {
  const isLinked = assetsAt !== undefined;
  const source = (text: string) => (isLinked ? "'self'" : `'sha256-${hash("sha256", text, "base64")}'`);
  const policy = `default-src 'none'; style-src ${source(style)}; script-src ${source(script)}; img-src data:; base-uri 'none'; form-action 'none'`;
  // The empty icon keeps a browser from asking the server for one.
  return String(html`<!doctype html>
<!-- ${SIGNATURE} -->
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${trusted(policy)}">
<title>${title}</title><link rel="icon" href="data:,">
${isLinked ? html`<link rel="stylesheet" href="${assetsAt}viewer.css">` : html`<style>${trusted(style)}</style>`}
</head><body>
<header>${nav ? html`<nav aria-label="Site">${nav}</nav>` : html`<b>soarctl</b>`}<button class="theme needs-script">◐ Dark</button></header>
<main>
${body}
</main>
${isLinked ? html`<script src="${assetsAt}viewer.js"></script>` : html`<script>${trusted(script)}</script>`}
</body></html>`);
}
