// The kinds with no fields of their own.
import { defineKind, next } from "./kind.ts";

const plain = { example: {}, expand: () => ({}), shrink: () => ({}) };

export const start = defineKind(
  {},
  { ...plain, name: "start", nodeType: "start", summary: "Start, named `on_start`. List it only to give it code." },
);

export const end = defineKind(
  {},
  { ...plain, name: "end", nodeType: "end", summary: "End, named `on_finish`. List it only to give it code." },
);

export const other = defineKind(
  { next },
  {
    ...plain,
    name: "other",
    nodeType: "utility",
    summary: "A node that fits no other type, such as a half-filled one. Its `extra` holds the node's own fields.",
  },
);
