import type { Tool } from "@modelcontextprotocol/server";
import * as z from "zod";
import { hiddenFields, isReadOnly } from "../gate/access.ts";
import type { Gate } from "../gate/gate.ts";
import { changesOutside, isLocal } from "../gate/operation.ts";
import { agentContextSchema, WIRE_ARGUMENTS } from "../gate/policy-manager/agent-context.ts";
import type { ServedTool } from "./served-tools.ts";
import type { Wording } from "./wording.ts";

interface ObjectSchema {
  properties?: Record<string, { description?: string; [keyword: string]: unknown }>;
  required?: string[];
  $defs?: object;
}

const SCHEMAS = new WeakMap<z.ZodType, ObjectSchema>();

/** A tool as `tools/list` shows it to this gate's caller. */
export function toolFor(tool: ServedTool, gate: Gate, hasPolicyManager: boolean, wording: Wording): Tool {
  const { name, operation, alias } = tool;
  const { properties = {}, required = [], $defs } = jsonSchemaOf(operation.input);
  const hidden = hiddenFields(operation, gate.permissions, gate.caller);
  const fields = alias
    ? Object.entries(alias.arguments)
    : Object.keys(properties).map((field) => [field, field] as const);
  const shown = fields.filter(([, field]) => !hidden.has(field));
  const defaults = alias?.defaults ?? {};
  const reword = (text?: string) => text && wording.reword(text, tool);
  const own = shown.map(([argument, field]) => [
    argument,
    {
      ...properties[field],
      description: reword(properties[field]?.description),
      ...(field in defaults && { default: defaults[field] }),
    },
  ]);
  const hasOneName = (field: string) => fields.filter(([, other]) => other === field).length === 1;
  const needed = shown.filter(([, field]) => required.includes(field) && !(field in defaults) && hasOneName(field));
  const extra = gateArgumentsSchema(tool, gate, hasPolicyManager);
  const format = alias
    ? { output_format: { type: "string", enum: ["text", "json"] } }
    : { as_json: { type: "boolean" } };
  const names = [...needed.map(([argument]) => argument), ...(alias?.required ?? []), ...(extra.required ?? [])];
  const readOnlyHint = isReadOnly(operation, gate.permissions, gate.caller);
  return {
    name,
    description: reword(operation.description),
    inputSchema: {
      type: "object",
      properties: { ...Object.fromEntries(own), ...extra.properties, ...(!operation.answersJson && format) },
      required: names.length > 0 ? names : undefined,
      $defs,
    },
    outputSchema: operation.output && { type: "object", ...jsonSchemaOf(operation.output) },
    annotations: {
      readOnlyHint,
      destructiveHint: readOnlyHint ? undefined : operation.destructive === true || operation.effect !== "write",
      idempotentHint: operation.idempotent,
      openWorldHint: !isLocal(operation),
    },
  };
}

/** The gate's own arguments, where this caller needs them. */
function gateArgumentsSchema(
  { operation, alias }: ServedTool,
  { caller }: Gate,
  hasPolicyManager: boolean,
): ObjectSchema {
  const spelt = (field: keyof typeof WIRE_ARGUMENTS) => (alias ? WIRE_ARGUMENTS[field] : field);
  const text = { type: "string" };
  if (caller.principal === "broker")
    return {
      properties: { [spelt("broker_call_id")]: text, agent_id: text, [spelt("agent_run_id")]: text },
      required: [spelt("broker_call_id")],
    };
  if (!hasPolicyManager || !changesOutside(operation) || operation.forApprovers) return {};
  return { properties: { [spelt("approval_id")]: text, agent_context: { ...jsonSchemaOf(agentContextSchema) } } };
}

/** Without the keywords that say nothing and still cost tokens. */
function jsonSchemaOf(schema: z.ZodType): ObjectSchema {
  const known = SCHEMAS.get(schema);
  if (known) return known;
  const { $schema, ...converted } = z.toJSONSchema(schema, {
    io: "input",
    override({ jsonSchema: node }) {
      if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
      if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
      if (node.format) delete node.pattern;
      if (JSON.stringify(node.propertyNames) === '{"type":"string"}') delete node.propertyNames;
      if (JSON.stringify(node.additionalProperties) === "{}") delete node.additionalProperties;
    },
  });
  SCHEMAS.set(schema, converted as ObjectSchema);
  return converted as ObjectSchema;
}
