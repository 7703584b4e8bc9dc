// Dragging, pinching and the wheel. A plain wheel is left to the page, so a picture never traps the reader.
import type { Camera, Point } from "./camera.ts";

/** A press that moves less than this is a click. */
const SLOP = 5;

export function followGestures(frame: HTMLElement, camera: Camera): void {
  const pointers = new Map<number, Point>();
  let travelled = 0;

  frame.addEventListener("pointerdown", ({ pointerId, button, isPrimary, x, y }) => {
    if (isPrimary) pointers.clear();
    if (button === 0) pointers.set(pointerId, { x, y });
    travelled = 0;
  });
  frame.addEventListener("pointermove", ({ pointerId, pointerType, buttons, x, y }) => {
    const last = pointers.get(pointerId);
    if (!last || buttons === 0) return;
    pointers.set(pointerId, { x, y });
    travelled += distance(last, { x, y });
    if (travelled < SLOP) return;
    frame.setPointerCapture(pointerId);
    const [, other] = [...pointers].find(([id]) => id !== pointerId) ?? [];
    const scrollsPage = pointerType === "touch" && !frame.matches(":focus-within");
    if (other) camera.zoom(distance(other, { x, y }) / Math.max(1, distance(other, last)), other);
    else camera.pan(x - last.x, scrollsPage ? 0 : y - last.y);
  });
  for (const type of ["pointerup", "pointercancel"] as const)
    frame.addEventListener(type, ({ pointerId }) => pointers.delete(pointerId));
  frame.addEventListener("click", (event) => travelled >= SLOP && event.stopPropagation(), { capture: true });

  frame.addEventListener(
    "wheel",
    (event) => {
      // A pinch on a touchpad arrives as a wheel with Ctrl.
      if (event.ctrlKey || event.metaKey)
        camera.zoom(Math.exp(-Math.sign(event.deltaY) * Math.min(0.25, Math.abs(event.deltaY) / 100)), event);
      else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) camera.pan(-event.deltaX, 0);
      else return;
      event.preventDefault();
    },
    { passive: false },
  );
}

function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
