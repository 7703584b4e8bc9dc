// Finds credentials in text and in graphs. Nothing that is found here may be printed.

import { credentialsIn, credentialUnder, type Secret, SHORTEST } from "../languages/secrets/credentials.ts";
import type { JsonObject } from "../platform/json.ts";
import { once } from "../platform/once.ts";
import { parseDatapath } from "../playbook/datapath.ts";
import type { JsonPath } from "../playbook/json.ts";
import type { Files } from "./rule.ts";

export type { Secret };

export function secretsIn(text: string): Secret[] {
  return credentialsIn(text, isDatapath);
}

function isDatapath(value: string): boolean {
  return Boolean(parseDatapath(value));
}

/** What the editor copies from apps and functions, or makes up by itself. */
const NOT_TYPED = new Set([
  "edges",
  "utilities",
  "requiredParameters",
  "conditionKey",
  "comparisonKey",
  "connectorId",
  "functionName",
]);

/** The secrets in the strings of a playbook's or function's `.json`, code included, and under keys such as `password`. */
export const secretsInJson = once(({ playbook, document }: Files) => {
  const found: (Secret & { path: JsonPath })[] = [];
  const path: string[] = [];
  const inString = (value: string, name: string) => {
    const secrets = secretsIn(value);
    if (secrets.length === 0) secrets.push(...credentialUnder(name, value, isDatapath));
    for (const secret of secrets) found.push({ ...secret, path: [...path] });
  };
  const visit = (holder: JsonObject, above: string) => {
    for (const key in holder) {
      const value = holder[key];
      const isText = typeof value === "string" && value.length >= SHORTEST;
      if (!(isText || (typeof value === "object" && value !== null)) || NOT_TYPED.has(key)) continue;
      // A value may be named by its list, by the parameter or input that holds it, or by the `name` beside it.
      const isNamedAbove = Array.isArray(holder) || key === "datapaths" || key === "template";
      const name = isNamedAbove ? above : key === "value" || key === "default" ? String(holder.name) : key;
      path.push(key);
      if (isText) inString(value, name);
      else visit(value as JsonObject, name);
      path.pop();
    }
  };
  visit(playbook ?? document ?? {}, "");
  return found;
});

export function withoutSecrets(text: string, secrets: Secret[]): string {
  return secrets.reduce((rest, { value }) => rest.replaceAll(value, "[hidden]"), text);
}
