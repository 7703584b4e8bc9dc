// A kind is one type of block in its short form: its fields, and how they map to the editor's node and back.
import * as z from "zod";
import type { JsonObject } from "../../platform/json.ts";
import type { BlockType } from "../../playbook/block-types/index.ts";
import type { Block } from "../../playbook/schema.ts";
import type { Editor } from "../../playbook/versions/dialect.ts";
import { fields } from "../mistakes.ts";

export const text = z.string();
export const scalar = z.union([text, z.number(), z.boolean()]);

/** One item needs no brackets. */
export function oneOrMore<Item extends z.ZodType>(item: Item) {
  return z.union([item, z.array(item)]);
}

export function listOf<Item>(value: Item | Item[] | null | undefined): Item[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

export function oneOrList<Item>(items: Item[] | null | undefined): Item | Item[] | undefined {
  return items?.length === 1 ? items[0] : (items ?? undefined);
}

export const names = oneOrMore(text);
export const next = names.optional().describe("The blocks that follow, by name; `end` is the End block.");

/** The fields of every block. */
export const COMMON = {
  label: text.optional().describe("The name on the canvas. Default: the block's name, with spaces."),
  description: text.optional().describe("A comment in the Python."),
  note: text.optional().describe("A note on the canvas."),
  scope: z.enum(["all", "new"]).optional().describe("Which artifacts the block reads. Default: the run's scope."),
  optional: names.optional().describe("Earlier blocks that this block's join does not wait for."),
  code: text.optional().describe("Python between the Custom Code markers."),
  function_code: text.optional().describe("Python that replaces the block's whole function."),
  join_code: text.optional().describe("Python that replaces the block's join function."),
  extra: z.record(text, z.unknown()).optional().describe("A JSON merge patch for the node, applied last."),
};

const commonSchema = z.object({ type: text, ...COMMON, next });
export type ShortBlock = z.output<typeof commonSchema> & JsonObject;

interface Definition<Short, Type extends BlockType> {
  /** The `type` of the short form. */
  name: string;
  nodeType: Type;
  summary: string;
  example: Short & { code?: string };
  /** What the editor names such a block, before its number. Default: the node's type. */
  stem?(short: Short): string;
  /** The keys whose order shows in the Python. */
  orderedKeys?(short: Short): string[];
  /** The fields of the node's `data` that are this kind's own. */
  expand(short: Short, editor: Editor): JsonObject;
  /** May give what the schema refuses: such a node is then written as kind `other`. */
  shrink(
    data: Block<Type>["data"],
    inSavedOrder: <Value>(table: Record<string, Value>) => Record<string, Value>,
  ): object;
}

export type Kind = Definition<JsonObject, BlockType> & { schema: z.ZodObject; ownFields: z.ZodRawShape };

export function defineKind<Shape extends z.ZodRawShape, Type extends BlockType>(
  ownFields: Shape,
  definition: Definition<z.output<z.ZodObject<Shape>>, Type>,
): Kind {
  const schema = fields({ type: z.literal(definition.name), ...ownFields, ...COMMON });
  return { ...definition, ownFields, schema } as unknown as Kind;
}
