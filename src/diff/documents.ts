// Custom functions and classic playbooks have no graph that we read, so they get a text diff without the noise.
import { hunksBetween } from "../platform/hunks.ts";
import type { JsonObject } from "../platform/json.ts";
import { isObject } from "../platform/json.ts";
import { soarJson } from "../playbook/json.ts";
import type { Change } from "./change.ts";
import { own, setAt, valueAt } from "./values.ts";

const CELLS = ["coa", "data", "joint", "cells"];
/** A custom function's id is a hash that each save renews. */
const NOISE = [["create_time"], ["custom_function_id"], ["coa", "data", "hash"]];
const CELL_LAYOUT = new Set(["position", "vertices", "z"]);

/** The JSON without what any save rewrites and, unless asked for, without the places of classic blocks. */
export function documentText(document: JsonObject, { withLayout = false } = {}): string {
  const copy = structuredClone(document);
  for (const path of NOISE) if (valueAt(copy, path) !== undefined) setAt(copy, path, undefined);
  const cells = valueAt(copy, CELLS);
  if (Array.isArray(cells) && !withLayout) {
    for (const cell of cells.filter(isObject)) for (const key of CELL_LAYOUT) delete cell[key];
    // Dragging a block brings it to the front, which moves it to the end of this list.
    cells.sort((a, b) => (String(own(a, "id")) < String(own(b, "id")) ? -1 : 1));
  }
  return soarJson(copy);
}

export function diffDocuments(before: JsonObject, after: JsonObject): Change[] {
  const hunks = hunksBetween(documentText(before), documentText(after));
  if (hunks.length > 0) return [{ kind: "text", impact: "behaviour", message: "the JSON changed", hunks }];
  const isMoved = documentText(before, { withLayout: true }) !== documentText(after, { withLayout: true });
  return isMoved ? [{ kind: "text", impact: "layout", message: "blocks moved" }] : [];
}
