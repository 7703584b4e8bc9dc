// What only an instance knows: names and shapes, never a setting or a value. The stored form is `check --catalogue`'s file.
import { type Checked, is, listOf, maybe, record } from "../../playbook/checks.ts";

export const CATALOGUE_VERSION = 1;

const text = is<string>("text", (value) => typeof value === "string");
const flag = is<boolean>("true or false", (value) => typeof value === "boolean");
const id = is<number>("a whole number", Number.isInteger);

/** A parameter, an input or an output. `contains` says what the value means, such as `ip`; `type` says how it is stored. */
const port = record({ name: text, type: maybe(text), contains: listOf(text), required: maybe(flag) });
const callable = { name: text, parameters: listOf(port), outputs: listOf(port) };
const action = record({ ...callable, type: text });

/** A part is absent when the account may not read it, and the rules that need it then stay silent. */
export const CATALOGUE = record({
  version: id,
  instance: text,
  host: text,
  assets: maybe(listOf(record({ name: text, app: maybe(id), disabled: flag }))),
  apps: maybe(listOf(record({ id, name: text, actions: listOf(action) }))),
  /** Functions and playbooks are named `repo/name`. */
  functions: maybe(listOf(record(callable))),
  playbooks: maybe(listOf(text)),
  lists: maybe(listOf(text)),
  labels: maybe(listOf(text)),
});

export type Catalogue = Checked<typeof CATALOGUE>;
export type Port = Checked<typeof port>;
export type Action = Checked<typeof action>;
export type Callable = Omit<Action, "type">;

/** The declared output that a path such as `data.0.score` reads, reads inside of, or holds among others. */
export function outputAt(outputs: Port[], path: string): { port: Port; exact: boolean } | undefined {
  const wanted = path.replace(/(?<=^|\.)\d+(?=\.|$)/g, "*");
  const exact = outputs.find(({ name }) => name === wanted || name === path);
  if (exact) return { port: exact, exact: true };
  const isLeaf = ({ name }: Port) => !outputs.some((other) => other.name.startsWith(`${name}.`));
  const port = outputs.find(
    (output) => output.name.startsWith(`${wanted}.`) || (wanted.startsWith(`${output.name}.`) && isLeaf(output)),
  );
  return port && { port, exact: false };
}

/** Undefined when either side does not say what it holds. */
export function sharedTypes(output: Port, parameter: Port): string[] | undefined {
  const isOpen = ({ contains }: Port) => contains.length === 0 || contains.includes("*");
  if (isOpen(output) || isOpen(parameter)) return undefined;
  return output.contains.filter((type) => parameter.contains.includes(type));
}
