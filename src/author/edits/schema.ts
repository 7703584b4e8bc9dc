// The operations of `edit`, as data.
import * as z from "zod";
import { needsValue, wordAsMeant } from "../../platform/as-meant.ts";
import { isObject } from "../../platform/json.ts";
import { text } from "../blocks/kind.ts";
import { checked, fields, mistake, unknownName } from "../mistakes.ts";

const mapping = z.record(text, z.unknown());
// Without it, `disconnect` takes every branch.
const branch = needsValue(z.union([z.number(), text])).optional();
const edge = { from: text, to: text, branch };
const anchor = { after: text.optional(), branch };

function operation<Name extends string, Shape extends z.ZodRawShape>(op: Name, shape: Shape, summary: string) {
  return fields({ op: z.literal(op), ...shape }).describe(summary);
}

export const EDITS = [
  operation(
    "add",
    { name: text.optional(), block: mapping, ...anchor },
    "Adds a block, with an edge from `after` and edges to its own `next`.",
  ),
  operation(
    "insert",
    { name: text.optional(), block: mapping, ...edge },
    "Puts a new block on the edge between two blocks.",
  ),
  operation(
    "set",
    { name: text, block: mapping },
    "Changes fields of a block. Mappings merge, lists are replaced, and null removes a field.",
  ),
  operation(
    "remove",
    { name: text, reconnect: z.boolean().optional() },
    "Removes a block and its edges; `reconnect` joins what came before to what came after.",
  ),
  operation("connect", edge, "Adds an edge. `branch` is a number from 1, a branch's name, or `else`."),
  operation("disconnect", edge, "Removes an edge, from every branch unless one is given."),
  operation("rename", { name: text, to: text }, "Renames a block. Datapaths, generated names and custom code follow."),
  operation(
    "paste",
    { payload: text, ...anchor },
    "Adds the blocks of a clipboard payload, given as text or a file. Names that are taken get a number.",
  ),
  operation(
    "settings",
    { settings: mapping },
    "Changes the playbook's settings, `inputs` and `outputs`, merging as `set` does.",
  ),
  operation("move", { name: text, x: z.number(), y: z.number() }, "Moves a block on the canvas."),
  operation("tidy", {}, "Lays out the whole canvas again."),
];

export type Edit = z.output<(typeof EDITS)[number]>;
export type EditOf<Op extends Edit["op"]> = Extract<Edit, { op: Op }>;

export function checkedEdit(given: unknown): Edit {
  const ops = EDITS.map(({ shape }) => shape.op.value);
  if (!isObject(given) || given.op === undefined) throw mistake(`An edit is a mapping with an op: ${ops.join(", ")}.`);
  const schema = EDITS.find(({ shape }) => shape.op.value === wordAsMeant(given.op, ops));
  if (!schema) throw mistake(unknownName("op", given.op, ops), "op");
  return checked(schema, given);
}
