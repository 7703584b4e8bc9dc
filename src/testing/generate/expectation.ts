// What a run did, as what a test expects.
import { isSecretName } from "../../languages/secrets/names.ts";
import { isObject } from "../../platform/json.ts";
import type { RunResult } from "../../run/result.ts";
import type { Effects } from "../effects.ts";
import type { Expectation } from "../schema.ts";
import type { Secrets } from "./secrets.ts";

const ANY_VALUE = { $not: null };

export function expectationOf(run: RunResult, effects: Effects, secrets: Secrets): Expectation {
  const { status, exception, blocks, container } = run;
  const pattern = (value: unknown) => patternOf(value, secrets);
  // A plain pattern would let a parameter be added unseen.
  const exactly = (sets: unknown[]) =>
    JSON.stringify(pattern(sets)) === JSON.stringify(sets) ? { $exactly: sets } : pattern(sets);
  const { actions, calls, outputs, ...rest } = effects;
  const { severity, sensitivity } = container;
  const fields = {
    status,
    exception: exception ? { type: exception.type, ...(exception.block && { block: exception.block }) } : undefined,
    blocks,
    actions: actions.map(({ parameters, ...call }) => ({ ...Object(pattern(call)), parameters: exactly(parameters) })),
    calls: calls.map(({ inputs, ...call }) => ({ ...Object(pattern(call)), inputs: exactly(inputs) })),
    ...Object(pattern({ ...rest, container: { status: container.status, severity, sensitivity, ...rest.container } })),
  };
  const said = Object.entries(fields).filter(
    ([field, value]) => field === "artifacts" || String(JSON.stringify(value)) !== "[]",
  );
  const hasOutputs = blocks.length === 0 || JSON.stringify(outputs) !== "{}";
  return { ...Object.fromEntries(said), ...(hasOutputs && { outputs: pattern(outputs) }), nothing_else: true };
}

/** It fits this value, or any value where this one has a secret. */
function patternOf(value: unknown, secrets: Secrets, name = ""): unknown {
  if (value === undefined || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => patternOf(item, secrets, name));
  if (!isObject(value))
    return secrets.isIn(value) || (isSecretName(name) && typeof value !== "boolean") ? ANY_VALUE : value;
  const keys = Object.keys(value);
  if (secrets.isIn(keys)) return ANY_VALUE;
  if (keys.some((key) => key.startsWith("$"))) return secrets.isIn(value) ? ANY_VALUE : { $exactly: value };
  return Object.fromEntries(keys.map((key) => [key, patternOf(value[key], secrets, key)]));
}
