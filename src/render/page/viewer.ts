// A picture with details by block. src/viewer/ brings it to life.
import { count } from "../../platform/text.ts";
import { lookOf } from "../looks.ts";
import { MARKS, type Mark } from "../marks.ts";
import { isTerminal, type Picture, type Shape } from "../picture.ts";
import { svgOf } from "../svg.ts";
import { aboutBlock, type BlockDetails, settingsAndCode } from "./block.ts";
import { type Content, type Html, html, isEmpty, trusted } from "./html.ts";
import { badge, type Tone } from "./parts.ts";

export interface Panel {
  /** Of its shape. */
  id: string;
  /** What the page has to say of the block. A panel with notes is listed, and the others are folded. */
  notes?: Content;
  /** Says more exactly what became of the block than its mark does. */
  status?: Content;
  details?: BlockDetails;
  /** The lines of the `.py` to point at. */
  markedLines?: number[];
}

export interface View {
  picture: Picture;
  /** In the order in which they are listed. A shape that has none gets a plain one. */
  panels: Panel[];
  /** What is about no one block. */
  intro?: Content;
  /** Tells apart the viewers of one page. */
  key?: string;
  /** What a listed block is, such as `changed block`. */
  noun?: string;
}

const TONES: Record<Mark, Tone> = {
  added: "good",
  removed: "bad",
  changed: "warn",
  taken: "good",
  "not-taken": "plain",
  failed: "bad",
  stalled: "warn",
  uncovered: "warn",
};

/** A link to this chooses the block. */
export function anchorOf(key: string, id: string): string {
  return `${key}-${id.replace(/[^a-z0-9]/gi, (character) => `_${character.charCodeAt(0)}_`)}`;
}

export function viewerOf({ picture, panels, intro, key = "block", noun = "block" }: View): Html {
  const shapes = new Map(picture.shapes.map((shape) => [shape.id, shape]));
  const given = new Set(panels.map(({ id }) => id));
  const all: Panel[] = [
    ...panels.filter(({ id }) => shapes.has(id)),
    ...picture.shapes.filter(({ id }) => !given.has(id)),
  ];
  const listed = all.filter(({ notes }) => !isEmpty(notes));
  const others = inReadingOrder(
    all.filter(({ notes }) => isEmpty(notes)),
    picture,
  );
  const drawn = (some: Panel[]) => some.map((panel) => panelOf(panel, shapes.get(panel.id) as Shape, key));
  const rest = count(others.length, listed.length > 0 ? "other block" : "block");
  return html`<div class="viewer" tabindex="-1">
<div class="picture">${toolsOf(listed.length, noun)}<div class="frame" tabindex="-1">${trusted(svgOf(picture))}</div></div>
<div class="details">${!isEmpty(intro) && html`<div class="intro">${intro}</div>`}${drawn(listed)}${
    others.length > 0 &&
    html`<details class="fold others"${listed.length === 0 && isEmpty(intro) && " open"}><summary>${rest}</summary>${drawn(others)}</details>`
  }</div></div>\n`;
}

/** From the top of the picture to its bottom. */
export function inReadingOrder(panels: Panel[], { shapes }: Picture): Panel[] {
  const byId = new Map(panels.map((panel) => [panel.id, panel]));
  return shapes.toSorted((a, b) => a.y - b.y || a.x - b.x).flatMap(({ id }) => byId.get(id) ?? []);
}

function toolsOf(steps: number, noun: string): Html {
  const total = count(steps, noun);
  const stepper = [
    button("previous", "‹", `Previous ${noun} (p)`),
    button("next", "›", `Next ${noun} (n)`),
    html`<output data-total="${total}">${total}</output>`,
  ];
  return html`<div class="tools needs-script">${steps > 0 && stepper}<span class="hint">Drag to move. Ctrl and the wheel zoom.</span>${[
    button("out", "−", "Zoom out (-)"),
    button("in", "+", "Zoom in (+)"),
    button("fit", "Fit", "Fit the whole picture (0)"),
  ]}</div>`;
}

function button(action: string, text: string, label: string): Html {
  return html`<button data-action="${action}" aria-label="${label}" title="${label}">${text}</button>`;
}

function panelOf({ id, notes, status, details, markedLines }: Panel, shape: Shape, key: string): Html {
  const { name, type, detail, mark } = shape;
  const anchor = anchorOf(key, id);
  const has = [details?.settings.length && "settings", details?.code.length && "code"].filter(Boolean).join(" and ");
  return html`<section class="panel" id="${anchor}" data-panel="${id}"><header><h3><a href="#${anchor}">${name}</a></h3>${[
    !isTerminal(shape) && html`<span class="muted">${lookOf(type).caption ?? type}</span>`,
    status || (mark && badge(MARKS[mark].word, TONES[mark])),
    button("close", "×", "Close (Escape)"),
  ]}</header>${isEmpty(notes) ? detail && html`<p class="muted">${detail}</p>` : notes}${
    details && has && aboutBlock(`Its ${has}`, settingsAndCode(details, markedLines))
  }</section>\n`;
}
