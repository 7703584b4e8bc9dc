// Scenarios as people write them, in YAML or JSON.
import { parse } from "yaml";
import { readTyped, type Typed } from "../author/yaml.ts";

const DECIMAL = /^-?(0|[1-9]\d{0,14})(\.\d+)?(e[-+]?\d{1,2})?$/i;
const ODDLY_SPELT_NUMBER = /\.\d*0(?![\w."])|\de[-+]?\d+(?![\w."-])|\.\d{16}|0\.0{6}/i;

/** As `readTyped`, which keeps `7.50` as text for the sake of versions. In an action's data it is a number. */
export function readScenarioText(text: string, file: string): Typed {
  const typed = readTyped(text, file);
  if (!ODDLY_SPELT_NUMBER.test(text)) return typed;
  return { ...typed, value: withNumbers(typed.value, parse(text, { merge: true, logLevel: "silent" })) };
}

function withNumbers(value: unknown, plain: unknown): unknown {
  if (typeof value === "string") return typeof plain === "number" && DECIMAL.test(value) ? plain : value;
  if (typeof value !== "object" || value === null) return value;
  const inner = (item: unknown, key: string | number) => withNumbers(item, Object(plain)[key]);
  if (Array.isArray(value)) return value.map(inner);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item, key)]));
}
