// The arguments that are meant for the gate and not for the tool. None of them can lower an approval level.
import * as z from "zod";
import { RefusedError } from "../platform/errors.ts";
import type { Caller } from "./caller.ts";
import { changesOutside, type OperationInfo } from "./operation-info.ts";
import { type AgentContext, parseAgentContext, WIRE_ARGUMENTS } from "./policy-manager/agent-context.ts";
import { type Arguments, isLoose, validate } from "./validate.ts";

const name = z.string().regex(/^[\w.:-]{1,128}$/);

const WRITER = z.object({
  approval_id: name.optional(),
  agent_confidence: z.number().min(0).max(1).optional(),
  agent_context: z.unknown().transform(parseAgentContext).optional(),
});
const BROKER = z.object({ broker_call_id: name.optional(), agent_id: name.optional(), agent_run_id: name.optional() });

export type GateArguments = Omit<z.output<typeof WRITER>, "agent_context"> &
  z.output<typeof BROKER> & { agent_context?: AgentContext };

const FROM_WIRE = new Map(Object.entries(WIRE_ARGUMENTS).map(([ours, theirs]) => [theirs, ours]));
const PAGE_SIZES = ["limit", "page_size", "first"];

function schemaFor(operation: OperationInfo, caller: Caller): z.ZodObject | undefined {
  if (caller.principal === "broker") return operation.prompt || operation.resource ? undefined : BROKER;
  return changesOutside(operation) && !operation.forApprovers && !isLoose(operation.input) ? WRITER : undefined;
}

/** Whether the gate would take this argument for itself. */
export function isGateArgument(field: string, operation: OperationInfo, caller: Caller): boolean {
  const schema = schemaFor(operation, caller);
  return (
    schema !== undefined &&
    Object.hasOwn(schema.shape, FROM_WIRE.get(field) ?? field) &&
    !Object.hasOwn(operation.input.shape, field)
  );
}

export function splitGateArguments(
  operation: OperationInfo,
  given: Arguments,
  caller: Caller,
  maxResults: number,
): { gateArguments: GateArguments; rest: Arguments } {
  const schema = schemaFor(operation, caller);
  if (!schema) return { gateArguments: {}, rest: given };
  const entries = Object.entries(given);
  const own = entries.filter(([field]) => isGateArgument(field, operation, caller));
  const rest = Object.fromEntries(entries.filter((entry) => !own.includes(entry)));
  const gateArguments: GateArguments = validate(
    schema,
    Object.fromEntries(own.map(([field, value]) => [FROM_WIRE.get(field) ?? field, value])),
  );
  if (schema !== BROKER) return { gateArguments, rest };

  if (!gateArguments.broker_call_id)
    throw new RefusedError("A broker names each call: add broker_call_id, so that an agent can cite it as evidence.");
  for (const field of PAGE_SIZES.filter((size) => size in operation.input.shape)) {
    const size = operation.input.shape[field].safeParse(rest[field]).data;
    if (size > maxResults) rest[field] = maxResults;
  }
  return { gateArguments, rest };
}
