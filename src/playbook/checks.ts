// Typed checks for stored JSON. They copy nothing: on a thousand playbooks, zod's parsing took a fifth of a drift run.
import { isObject } from "../platform/json.ts";
import type { JsonPath } from "./json.ts";

export interface Fault {
  path: JsonPath;
  expected: string;
}

export interface Check<Value> {
  (value: unknown): Fault | undefined;
  /** Carries the type; never set. */
  checked?: { value: Value };
}

export type Checked<C> = C extends Check<infer Value> ? Value : never;
type Fields = Record<string, Check<unknown>>;
type OptionalKeys<F extends Fields> = { [Key in keyof F]: undefined extends Checked<F[Key]> ? Key : never }[keyof F];
type RecordOf<F extends Fields> = { [Key in Exclude<keyof F, OptionalKeys<F>>]: Checked<F[Key]> } & {
  [Key in OptionalKeys<F>]?: Checked<F[Key]>;
};

const wrong = (expected: string): Fault => ({ path: [], expected });
const under = (key: string | number, fault: Fault): Fault => ({ ...fault, path: [key, ...fault.path] });

export function is<Value>(expected: string, test: (value: unknown) => boolean): Check<Value> {
  const fault = wrong(expected);
  return (value) => (test(value) ? undefined : fault);
}

/** SOAR writes a field that is not set as null, or leaves it out. */
export function maybe<Value>(check: Check<Value>): Check<Value | null | undefined> {
  return (value) => (value === undefined || value === null ? undefined : check(value));
}

export function either<A, B>(first: Check<A>, second: Check<B>): Check<A | B> {
  return (value) => {
    const a = first(value);
    const b = a && second(value);
    return a && b && (b.path.length > 0 ? b : a.path.length > 0 ? a : wrong(`${a.expected} or ${b.expected}`));
  };
}

export function listOf<Item>(check: Check<Item>): Check<Item[]> {
  return (value) => {
    if (!Array.isArray(value)) return wrong("a list");
    for (let at = 0; at < value.length; at += 1) {
      const fault = check(value[at]);
      if (fault) return under(at, fault);
    }
    return undefined;
  };
}

export function tableOf<Item>(check: Check<Item>): Check<Record<string, Item>> {
  return (value) => {
    if (!isObject(value)) return wrong("an object");
    for (const key in value) {
      const fault = check(value[key]);
      if (fault) return under(key, fault);
    }
    return undefined;
  };
}

/** Keys that are not listed may hold anything. */
export function record<F extends Fields>(fields: F): Check<RecordOf<F>> {
  const checks = new Map(Object.entries(fields));
  const required = Object.keys(fields).filter((key) => fields[key]?.(undefined));
  return (value) => {
    if (!isObject(value)) return wrong("an object");
    for (const key in value) {
      const fault = checks.get(key)?.(value[key]);
      if (fault) return under(key, fault);
    }
    const missing = required.find((key) => value[key] === undefined);
    return missing === undefined ? undefined : under(missing, checks.get(missing)?.(undefined) as Fault);
  };
}

export const string = is<string>("text", (value) => typeof value === "string");
export const text = maybe(string);
export const flag = maybe(is<boolean>("true or false", (value) => typeof value === "boolean"));
export const number = maybe(is<number>("a number", (value) => typeof value === "number"));
/** The editor stores a number as it was typed, which may be as text. */
export const amount = maybe(
  is<number | string>("a number", (value) => typeof value === "number" || typeof value === "string"),
);
export const scalar = maybe(is<string | number | boolean>("a single value", (value) => typeof value !== "object"));
export const list = <Item>(item: Check<Item>) => maybe(listOf(item));
export const table = <Item>(item: Check<Item>) => maybe(tableOf(item));
export const texts = list(text);

export type Scalar = Checked<typeof scalar>;
