// Whether a custom function's two halves agree, and how to bring either in line with the other.
import { INDENT } from "../../compile/python-text.ts";
import { type JsonObject, objectsIn } from "../../platform/json.ts";
import { type Declaration, declaredIn, headerOf, MARKER, type Port } from "./header.ts";
import { type Header, isListType, readHeader } from "./read-header.ts";

export interface Disagreement {
  message: string;
  /** The Python says something here that the `.json` does not, so writing the header again would lose it. */
  isOwn: boolean;
}

export interface FunctionDrift {
  status: "clean" | "drift" | "unknown";
  reason: string;
  disagreements: Disagreement[];
  /** Absent when the Python starts with the editor's own header, or has no function. */
  header?: Header;
}

/** A docstring that leaves a part out, or only spaces it in another way, does not disagree. */
export function functionDrift(name: string, document: JsonObject, python: string): FunctionDrift {
  const declared = declaredIn(document);
  const clean = {
    status: "clean",
    reason: "the Python's header says what the .json does",
    disagreements: [],
  } satisfies FunctionDrift;
  if (python.startsWith(headerOf(name, declared))) return clean;
  const header = readHeader(python, name);
  if (!header) return { status: "drift", reason: `the Python defines no function ${name}`, disagreements: [] };
  const disagreements = [...disagreementsOf(name, header, declared)];
  if (disagreements.length > 0)
    return { status: "drift", reason: "the Python's header and the .json disagree", disagreements, header };
  const preset = header.parameters.find((parameter) => parameter.preset);
  const hasCodeAbove = /^[^#\s]/m.test(python.slice(0, header.from));
  const doubt = hasCodeAbove ? "code above the def" : preset && `the default of ${preset.name}`;
  const reason = `SOAR's editor has no place for ${doubt}; move it into the function's body`;
  return doubt ? { status: "unknown", reason, disagreements, header } : { ...clean, header };
}

const isSameText = (a: string, b: string) => a.replace(/[\s\\]/g, "") === b.replace(/[\s\\]/g, "");

function* disagreementsOf(name: string, header: Header, declared: Declaration): Iterable<Disagreement> {
  if (header.name !== name)
    yield { message: `the function is named ${header.name}, and its file ${name}`, isOwn: true };
  if (header.description !== undefined && !isSameText(header.description, declared.description))
    yield { message: "the description differs", isOwn: true };
  yield* portsDiffering("input", inputsOf(header), declared.inputs);
  for (const { name } of undeclaredArguments(header))
    yield { message: `the docstring has an input ${name} that is no parameter`, isOwn: true };
  if (header.outputs) yield* portsDiffering("output", header.outputs, declared.outputs);
}

function* portsDiffering(noun: string, inPython: Port[], inJson: Port[]): Iterable<Disagreement> {
  for (const { name, description, contains } of inPython) {
    const namesakes = inJson.filter((port) => port.name.trim() === name);
    const agrees = (port: Port) =>
      (!description || isSameText(description, port.description)) &&
      (contains.length === 0 || isSameText(contains.join(), port.contains.filter(Boolean).join()));
    if (namesakes.length === 0) yield { message: `the ${noun} ${name} is only in the Python`, isOwn: true };
    else if (!namesakes.some(agrees)) yield { message: `the ${noun} ${name} is described otherwise`, isOwn: true };
  }
  for (const { name } of inJson)
    if (!inPython.some((port) => port.name === name.trim()))
      yield { message: `the ${noun} ${name} is only in the .json`, isOwn: false };
}

function inputsOf({ parameters, inputs }: Header): Port[] {
  return parameters.map(
    ({ name }) => inputs?.find((port) => port.name === name) ?? { name, contains: [], description: "" },
  );
}

export function undeclaredArguments({ parameters, inputs = [] }: Header): Port[] {
  return inputs.filter(({ name }) => !parameters.some((parameter) => parameter.name === name));
}

/** The `.json` with what a header says. What no header can say, such as a placeholder, is kept by name. */
export function adopted(document: JsonObject, header: Header): JsonObject {
  const keptUnless = (old: unknown, said = "") =>
    typeof old === "string" && (!said || isSameText(old, said)) ? old : said;
  const stored = (list: unknown, key: string, { name, contains, description }: Port) => {
    const old = objectsIn(list).find((one) => one[key] === name) ?? {};
    const contains_type = contains.length > 0 ? contains : (old.contains_type ?? []);
    return { ...old, [key]: name, contains_type, description: keptUnless(old.description, description) };
  };
  const inputs = inputsOf(header).map((port, at) => ({
    input_type: "item",
    placeholder: "",
    ...stored(document.inputs, "name", port),
    ...(isListType(header.parameters[at]?.annotation) && { input_type: "list" }),
  }));
  const outputs = header.outputs?.map((port) => stored(document.outputs, "data_path", port)) ?? document.outputs ?? [];
  return { ...document, description: keptUnless(document.description, header.description), inputs, outputs };
}

/** Undefined where the body is not indented as the editor's header needs. */
export function withHeaderOf(name: string, document: JsonObject, python: string, header: Header): string | undefined {
  if (header.margin !== INDENT) return undefined;
  const [fresh, body] = [headerOf(name, declaredIn(document)), python.slice(header.to)];
  return python.slice(0, header.from) + (body.includes(MARKER) ? fresh.slice(0, -MARKER.length) : fresh) + body;
}
