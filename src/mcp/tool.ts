import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import type { Gate } from "../gate/gate.ts";
import type { Operation } from "../gate/operation.ts";

/** An operation as `tools/list` shows it to this gate's caller. */
export function toolFor(operation: Operation, gate: Gate): Tool {
  const { properties = {}, required, $defs } = z.toJSONSchema(operation.input, { io: "input" });
  const hidden = gate.hiddenFields(operation);
  const shown = Object.entries(properties).filter(([field]) => !hidden.includes(field)) as [string, object][];
  return {
    name: operation.name,
    description: operation.description,
    inputSchema: {
      type: "object",
      properties: { ...Object.fromEntries(shown), as_json: { type: "boolean" } },
      required,
      $defs,
    },
    annotations: { readOnlyHint: gate.isReadOnly(operation), openWorldHint: false },
  };
}
