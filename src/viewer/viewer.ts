// A picture beside its details. Choosing a block shows that block's panel alone.
import { type Box, Camera } from "./camera.ts";
import { all, one } from "./dom.ts";
import { followGestures } from "./gestures.ts";

const ZOOM_STEP = 1.3;
const PAN_STEP = 80;

export class Viewer {
  private readonly frame: HTMLElement;
  private readonly camera: Camera;
  private readonly blocks: Map<string | undefined, SVGGElement>;
  private readonly panels: Map<string | undefined, HTMLElement>;
  /** The blocks that the page is about, which the arrows of the toolbar step through. */
  private readonly listed: (string | undefined)[];
  private chosen?: string;
  /** Undoes what the last choice did to the page. */
  private restore?: () => void;
  private wasChosenInPicture = false;
  private isOpened = false;

  constructor(private readonly element: HTMLElement) {
    this.frame = one(element, ".frame");
    this.camera = new Camera(this.frame, one<SVGSVGElement>(this.frame, "svg"));
    this.blocks = new Map(all<SVGGElement>(this.frame, "[data-block]").map((block) => [block.dataset.block, block]));
    this.panels = new Map(all(element, ".panel").map((panel) => [panel.dataset.panel, panel]));
    this.listed = all(element, ".details > .panel").map((panel) => panel.dataset.panel);

    for (const [id, block] of this.blocks) {
      Object.assign(block, { role: "button", tabIndex: 0, ariaPressed: "false" });
      block.addEventListener("focus", () => block.matches(":focus-visible") && this.reveal(id));
    }
    followGestures(this.frame, this.camera);
    element.addEventListener("click", (event) => this.click(event.target as Element));
    element.addEventListener("keydown", (event) => this.press(event));
    // A folded picture has no size until it is shown.
    new ResizeObserver(() => this.layOut()).observe(this.frame);
  }

  /** Without an id, goes back to the list. */
  choose(id: string | undefined, { takesFocus = false } = {}): void {
    const [panel, block] = [this.panels.get(id), this.blocks.get(id)];
    this.wasChosenInPicture = this.frame.contains(document.activeElement);
    this.restore?.();
    this.chosen = panel && id;
    this.restore = panel && block && this.single(panel, block);
    const at = this.listed.indexOf(this.chosen);
    const place = this.element.querySelector<HTMLElement>(".tools output");
    if (place) place.textContent = `${at < 0 ? "" : `${at + 1} of `}${place.dataset.total}`;
    if (!panel || !block) return;
    this.reveal(id);
    const { top } = panel.getBoundingClientRect();
    const isCovered = top < Number.parseFloat(getComputedStyle(this.element).scrollMarginTop);
    const isBelow = top > innerHeight * 0.6 || block.getBoundingClientRect().bottom > innerHeight;
    if (isCovered || isBelow) this.element.scrollIntoView();
    if (takesFocus) one(panel, "a").focus({ preventScroll: true });
  }

  /** Singles out a block, its arrows and its panel, and gives the way back. */
  private single(panel: HTMLElement, block: SVGGElement): () => void {
    const arrows = all(this.frame, "[data-from]").filter(({ dataset }) =>
      [dataset.from, dataset.to].includes(block.dataset.block),
    );
    const folds = [panel.closest("details.others"), ...all(panel, "details.about")] as (HTMLDetailsElement | null)[];
    const closed = folds.filter((fold): fold is HTMLDetailsElement => fold?.open === false);
    const set = (isChosen: boolean) => {
      for (const part of [panel, block, ...arrows]) part.classList.toggle("chosen", isChosen);
      for (const fold of closed) fold.open = isChosen;
      this.element.classList.toggle("has-choice", isChosen);
      block.ariaPressed = String(isChosen);
    };
    set(true);
    return () => set(false);
  }

  /** Focus goes back to the block or to its place in the list, whichever it came from. */
  private close(): void {
    const id = this.chosen;
    const panel = this.panels.get(id);
    if (!panel) return;
    const returnsToList = !this.wasChosenInPicture && this.listed.includes(id);
    this.choose(undefined);
    const target = returnsToList ? one(panel, "a") : this.blocks.get(id);
    target?.focus({ preventScroll: true });
    (returnsToList ? panel : one(this.element, ".picture")).scrollIntoView({ block: "nearest" });
  }

  private click(target: Element): void {
    const action = target.closest<HTMLElement>("[data-action]")?.dataset.action;
    if (action) this.act(action);
    // What a click on a `pre` itself meets is its "Show all of it".
    else if (target.matches(".panel:not(.chosen) pre"))
      this.choose(target.closest<HTMLElement>(".panel")?.dataset.panel);
    else if (this.frame.contains(target)) this.choose(target.closest<SVGGElement>("[data-block]")?.dataset.block);
  }

  private press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const target = event.target as HTMLElement;
    const isInPicture = this.frame.contains(target);
    const action = KEYS[event.key] ?? (isInPicture ? PICTURE_KEYS[event.key] : undefined);
    if (isInPicture && ["Enter", " "].includes(event.key)) this.choose(target.dataset.block, { takesFocus: true });
    else if (action) this.act(action);
    else return;
    event.preventDefault();
  }

  private act(action: string): void {
    const actions: Record<string, () => void> = {
      close: () => this.close(),
      next: () => this.step(1),
      previous: () => this.step(-1),
      fit: () => this.camera.fit(),
      in: () => this.zoom(ZOOM_STEP),
      out: () => this.zoom(1 / ZOOM_STEP),
      left: () => this.camera.pan(PAN_STEP, 0),
      right: () => this.camera.pan(-PAN_STEP, 0),
      up: () => this.camera.pan(0, PAN_STEP),
      down: () => this.camera.pan(0, -PAN_STEP),
    };
    actions[action]?.();
  }

  private step(by: 1 | -1): void {
    const at = this.listed.indexOf(this.chosen);
    const id = this.listed.at(at < 0 ? Math.min(by, 0) : (at + by) % this.listed.length);
    // Focus must not stay in a panel that is about to be hidden.
    this.choose(id, { takesFocus: document.activeElement?.closest(".details") !== null });
  }

  private zoom(factor: number): void {
    this.camera.zoom(factor);
    const chosen = this.blocks.get(this.chosen);
    if (chosen) this.camera.centreOn(boxOf(chosen));
  }

  private reveal(id: string | undefined): void {
    const block = this.blocks.get(id);
    this.layOut();
    if (block) this.camera.reveal(boxOf(block));
  }

  private layOut(): void {
    if (this.frame.clientWidth === 0) return;
    if (this.isOpened) this.camera.draw();
    else this.camera.open(this.firstSights().map(boxOf));
    this.isOpened = true;
  }

  /** What failed or stalled, else what is listed, else the top of the picture. */
  private firstSights(): SVGGElement[] {
    const listed = this.listed.flatMap((id) => this.blocks.get(id) ?? []);
    const failed = listed.filter(({ dataset }) => dataset.mark === "failed");
    const highest = [...this.blocks.values()].sort((a, b) => boxOf(a).y - boxOf(b).y).slice(0, 1);
    const stalled = listed.filter(({ dataset }) => dataset.mark === "stalled");
    return [failed, stalled, listed].find((blocks) => blocks.length > 0) ?? highest;
  }
}

const KEYS: Record<string, string> = { Escape: "close", n: "next", p: "previous" };

const PICTURE_KEYS: Record<string, string> = {
  "+": "in",
  "=": "in",
  "-": "out",
  "0": "fit",
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
};

/** From its attributes, since a picture that is off the screen is not laid out. */
function boxOf(block: SVGGElement): Box {
  const box = one(block, ".box");
  const read = (name: keyof Box) => Number(box.getAttribute(name));
  return { x: read("x"), y: read("y"), width: read("width"), height: read("height") };
}
