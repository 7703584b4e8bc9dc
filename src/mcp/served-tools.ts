// The operations under the names by which a server offers them.
import type * as z from "zod";
import { type Alias, fromAlias } from "../gate/alias.ts";
import type { Gate } from "../gate/gate.ts";
import { isGateArgument } from "../gate/gate-arguments.ts";
import type { Operation } from "../gate/operation.ts";
import { type Arguments, REQUIRED, refuseUnknown } from "../gate/validate.ts";
import { InputError } from "../platform/errors.ts";

export interface ServedTool {
  name: string;
  operation: Operation;
  alias?: Alias;
}

/** With aliases, the tools are those and no others. */
export function servedTools(operations: Operation[], aliases?: Alias[]): Map<string, ServedTool> {
  const tools = operations.filter(({ resource, prompt, shellOnly }) => !resource && !prompt && !shellOnly);
  const served: ServedTool[] = aliases
    ? aliases.flatMap((alias) =>
        tools
          .filter(({ name }) => name === alias.operation)
          .map((operation) => ({ name: alias.name, operation, alias })),
      )
    : tools.map((operation) => ({ name: operation.name, operation }));
  return new Map(served.map((tool) => [tool.name, tool]));
}

/** A tool call's arguments as the gate takes them. */
export function argumentsOf(
  { operation, alias }: ServedTool,
  sent: Arguments,
  gate: Gate,
  offered: () => string[],
): { given: Arguments; asJson: boolean } {
  const { [alias ? "output_format" : "as_json"]: format, ...rest } = sent;
  const asJson = operation.answersJson === true || (alias ? format === "json" : String(format) === "true");
  const entries = Object.entries(rest).flatMap(([sentName, value]) => {
    // soar_mcp_server's built-in policy has this name for it.
    const name =
      alias && sentName === "approval_token" && isGateArgument("approval_id", operation, gate.caller)
        ? "approval_id"
        : sentName;
    const field = alias?.arguments[name] ?? name;
    const meant = coerce(value, Object.hasOwn(operation.input.shape, field) ? operation.input.shape[field] : undefined);
    return meant === undefined ? [] : [[name, meant] as const];
  });
  if (!alias) return { given: Object.fromEntries(entries), asJson };
  refuseUnknown(
    Object.fromEntries(entries.filter(([field]) => !isGateArgument(field, operation, gate.caller))),
    Object.keys(alias.arguments),
    offered,
  );
  const missing = alias.required?.find((name) => !entries.some(([given]) => given === name));
  if (missing) throw new InputError(`${missing}: ${REQUIRED}`);
  return { given: fromAlias(alias, Object.fromEntries(entries)), asJson };
}

/** Some clients send null for what they leave out, and JSON text for a number, a flag, a list or an object. */
function coerce(value: unknown, schema: z.ZodType | undefined): unknown {
  const takes = (candidate: unknown) => schema?.safeParse(candidate).success;
  if (value === null) return takes(null) ? null : undefined;
  if (typeof value !== "string" || !/^\s*([-\d[{]|true$|false$)/.test(value) || takes(value)) return value;
  try {
    const parsed = JSON.parse(value);
    return takes(parsed) ? parsed : value;
  } catch {
    return value;
  }
}

export function nameFieldOf({ alias }: ServedTool): ((field: string) => string) | undefined {
  return (
    alias &&
    ((field) =>
      Object.keys(alias.arguments)
        .filter((name) => alias.arguments[name] === field)
        .join(" or ") || field)
  );
}
