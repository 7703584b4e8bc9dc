// Which part of a picture its frame shows, and how large.
export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** At this scale a block's name is 11 px high. */
const LEGIBLE = 0.8;
const LARGEST = 3;
const MARGIN = 36;

export class Camera {
  /** The point of the picture that is in the middle of the frame. */
  private middle: Point = { x: 0, y: 0 };
  private scale = 1;
  private readonly whole: Box;

  constructor(
    private readonly frame: HTMLElement,
    private readonly svg: SVGSVGElement,
  ) {
    this.whole = svg.viewBox.baseVal;
    frame.style.setProperty("--picture-height", `${this.whole.height}px`);
  }

  /** The whole picture if that can be read. Else the first of these boxes, and as much of the others as fits. */
  open(boxes: Box[]): void {
    const [first = this.whole] = boxes;
    this.scale = Math.max(LEGIBLE, this.scaleFor(this.whole));
    const [view, wanted, anchor] = [this.view(), middleOf(around([first, ...boxes])), middleOf(first)];
    const near = (axis: "x" | "y", size: "width" | "height") => {
      const play = Math.max(0, (view[size] - first[size]) / 2 - MARGIN);
      return clamp(wanted[axis], anchor[axis] - play, anchor[axis] + play);
    };
    this.middle = { x: near("x", "width"), y: near("y", "height") };
    this.draw();
  }

  fit(): void {
    this.scale = this.scaleFor(this.whole);
    this.draw();
  }

  /** Moves only if the box is out of view or too small to read. */
  reveal(box: Box): void {
    const { width, height } = this.view();
    const isInView =
      Math.abs(middleOf(box).x - this.middle.x) <= (width - box.width) / 2 &&
      Math.abs(middleOf(box).y - this.middle.y) <= (height - box.height) / 2;
    if (isInView && this.scale >= LEGIBLE) return;
    this.scale = Math.max(this.scale, LEGIBLE);
    this.centreOn(box);
  }

  /** By pixels of the screen. */
  pan(x: number, y: number): void {
    this.middle = { x: this.middle.x - x / this.scale, y: this.middle.y - y / this.scale };
    this.draw();
  }

  /** Around a point of the screen, which stays where it is. */
  zoom(factor: number, around?: Point): void {
    const centre = middleOf(this.frame.getBoundingClientRect());
    const { x, y } = around ?? centre;
    const scale = clamp(this.scale * factor, this.scaleFor(this.whole), LARGEST);
    const shift = 1 / this.scale - 1 / scale;
    this.middle = { x: this.middle.x + (x - centre.x) * shift, y: this.middle.y + (y - centre.y) * shift };
    this.scale = scale;
    this.draw();
  }

  centreOn(box: Box): void {
    this.middle = middleOf(box);
    this.draw();
  }

  /** The picture never leaves the frame. */
  draw(): void {
    const { whole, scale } = this;
    const view = this.view();
    const placed = (axis: "x" | "y", size: "width" | "height") => {
      const [centre, play] = [middleOf(whole)[axis], Math.max(0, whole[size] - view[size]) / 2];
      this.middle[axis] = clamp(this.middle[axis], centre - play, centre + play);
      return Math.round((view[size] / 2 + whole[axis] - this.middle[axis]) * scale);
    };
    this.svg.style.transform = `translate(${placed("x", "width")}px, ${placed("y", "height")}px) scale(${scale})`;
  }

  private view() {
    return { width: this.frame.clientWidth / this.scale, height: this.frame.clientHeight / this.scale };
  }

  private scaleFor({ width, height }: Box): number {
    return Math.min(1, this.frame.clientWidth / width, this.frame.clientHeight / height);
  }
}

function middleOf({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

function around(boxes: Box[]): Box {
  const [x, y] = [Math.min(...boxes.map(({ x }) => x)), Math.min(...boxes.map(({ y }) => y))];
  const right = Math.max(...boxes.map(({ x, width }) => x + width));
  const bottom = Math.max(...boxes.map(({ y, height }) => y + height));
  return { x, y, width: right - x, height: bottom - y };
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
