// What only an instance knows: names and shapes, never a setting or a value. The stored form is `check --catalogue`'s file.
import type { RequiredParameter } from "../../analysis/forms.ts";
import { type Checked, either, is, listOf, maybe, record, scalar } from "../../playbook/checks.ts";

export const CATALOGUE_VERSION = 1;

const text = is<string>("text", (value) => typeof value === "string");
const flag = is<boolean>("true or false", (value) => typeof value === "boolean");
const id = is<number>("a whole number", Number.isInteger);

/** A parameter, an input or an output. `contains` says what the value means, such as `ip`; `type` says how it is stored. */
const port = record({
  name: text,
  type: maybe(text),
  contains: listOf(text),
  /** It is required, and has no default. One that is required and has a default gives `default` instead. */
  required: maybe(flag),
  default: scalar,
  /** These three are a custom function's. */
  isList: maybe(flag),
  description: maybe(text),
  placeholder: maybe(text),
});
const callable = { name: text, parameters: listOf(port), outputs: listOf(port) };
const action = record({ ...callable, type: text });
const customFunction = record({ ...callable, description: maybe(text) });
const names = maybe(listOf(text));
const TERMS = { roles: names, users: names, statuses: names, severities: names, workbooks: names, cefFields: names };

/** A part is absent when the account may not read it or an earlier soarctl saved the file, and the rules that need it then stay silent. */
export const CATALOGUE = record({
  version: id,
  instance: text,
  host: text,
  assets: maybe(listOf(record({ name: text, app: maybe(id), disabled: flag }))),
  apps: maybe(listOf(record({ id, name: text, appId: maybe(either(text, id)), actions: listOf(action) }))),
  /** Functions and playbooks are named `repo/name`. */
  functions: maybe(listOf(customFunction)),
  playbooks: names,
  inputPlaybooks: maybe(listOf(record({ name: text, inputs: listOf(text) }))),
  lists: names,
  labels: names,
  ...TERMS,
});

export type Catalogue = Checked<typeof CATALOGUE>;
export type Port = Checked<typeof port>;
export type Action = Checked<typeof action>;
export type Callable = Omit<Action, "type">;
export type CustomFunction = Checked<typeof customFunction>;
export type Terms = keyof typeof TERMS;

export function requiredOf({ parameters }: Callable): RequiredParameter[] {
  return parameters.flatMap(({ name, type, required, default: preset }) => {
    const parameter = { name, type: type ?? "string" };
    return preset === undefined || preset === null ? (required ? parameter : []) : { ...parameter, default: preset };
  });
}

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
