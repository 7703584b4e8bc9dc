// A custom function as a spec, and as a lone `.py`. Either gives the pair that the editor would have saved.
import * as z from "zod";
import { functionForm } from "../../analysis/forms.ts";
import { isPythonName } from "../../languages/python/names.ts";
import { wordAsMeant } from "../../platform/as-meant.ts";
import { isObject, type JsonObject } from "../../platform/json.ts";
import { NEWEST_RELEASE, type Release, schemaLevel } from "../../playbook/versions/releases.ts";
import { COMMON, listOf, names, oneOrList, text } from "../blocks/kind.ts";
import { fromMargin, toMargin } from "../blocks/user-code.ts";
import { checked, fields, mistake, unknownName, within } from "../mistakes.ts";
import { filled, patchBetween, patched } from "../patch.ts";
import { releaseNamed } from "../releases.ts";
import { SPEC, SPEC_VERSION } from "../spec/schema.ts";
import { adopted, undeclaredArguments } from "./drift.ts";
import { declaredIn, headerOf, type Port, RETURNS } from "./header.ts";
import { isListType, readHeader } from "./read-header.ts";

const port = { description: text.optional(), contains: names.optional() };
const input = fields({ ...port, list: z.boolean().optional(), placeholder: text.optional() });

export const functionSchema = fields({
  spec: SPEC.spec,
  type: z.literal("function").describe("Marks the spec of a custom function."),
  soar: SPEC.soar,
  python: SPEC.python,
  description: text.optional().describe("What it does."),
  draft: z.boolean().optional().describe("Playbooks cannot call a draft."),
  inputs: z
    .record(text, z.union([text, input]).nullable())
    .optional()
    .describe("By name, each a description or {description, contains, list, placeholder}."),
  outputs: z
    .record(text, z.union([text, fields(port)]).nullable())
    .optional()
    .describe("By data path, each a description or {description, contains}."),
  returns: z
    .enum(["item", "list"])
    .optional()
    .describe("Whether it returns one mapping, or a list of them. Default: item."),
  code: text.optional().describe("The function's body, with its imports and its `return`."),
  file_code: text.optional().describe("The whole Python, in place of `code`, where its header is not the editor's."),
  extra: COMMON.extra.describe("A JSON merge patch for the .json, applied last."),
});
type FunctionSpec = z.output<typeof functionSchema>;

/** Its `.json` has no stamps yet. */
export interface BuiltFunction {
  document: JsonObject;
  python: string;
}

export const isFunctionSpec = (value: unknown) =>
  isObject(value) && wordAsMeant(value.type, ["function"]) === "function";

/** `target` replaces the version that the spec records. */
export function buildFunction(name: string, given: unknown, target?: Release): BuiltFunction {
  const spec = checked(functionSchema, given);
  if (spec.code !== undefined && spec.file_code !== undefined)
    throw mistake("Give code or file_code, not both.", "code");
  const document = patched(documentOf(spec, target), spec.extra) as JsonObject;
  if (spec.file_code !== undefined) return { document, python: spec.file_code };

  const declared = declaredIn(document);
  if (!isPythonName(name))
    throw mistake(`A function takes its file's name, and "${name}" is no Python name. Rename it.`);
  const stray = declared.inputs.find((one) => !isPythonName(one.name) || one.name === "kwargs");
  if (stray) throw mistake("An input's name must be a Python name, other than kwargs.", "inputs", stray.name);
  const body = spec.code?.trim() ? spec.code : `return ${spec.returns === "list" ? "[]" : "{}"}\n`;
  return { document, python: headerOf(name, declared) + fromMargin(body) };
}

/** SOAR 5.5 is the first whose functions were seen to say what they return. */
const storesReturns = (version: string) => schemaLevel(version.split(".").slice(0, 2).join(".")) >= schemaLevel("5.5");

function documentOf(spec: FunctionSpec, target: Release | undefined): JsonObject {
  const { version, python } = target ?? releaseIn(spec);
  const entries = <Short>(ports: Record<string, string | Short | null> = {}) =>
    Object.entries(ports).map(
      ([name, one]) => [name, (typeof one === "string" ? { description: one } : (one ?? {})) as Short] as const,
    );
  const stored = ({ contains, description = "" }: z.output<typeof input>) => ({
    contains_type: listOf(contains),
    description,
  });
  return {
    description: spec.description ?? "",
    draft_mode: spec.draft ?? false,
    inputs: entries(spec.inputs).map(([name, one]) => ({
      ...stored(one),
      input_type: one.list ? "list" : "item",
      name,
      placeholder: one.placeholder ?? "",
    })),
    outputs: entries(spec.outputs).map(([data_path, one]) => ({ ...stored(one), data_path })),
    ...filled({ outputs_type: spec.returns ?? (storesReturns(version) ? "item" : undefined) }),
    platform_version: version,
    python_version: String((target ? undefined : spec.python) ?? python),
  };
}

/** A full build number is kept as it is, since a function's shape hardly depends on it. */
function releaseIn({ soar }: FunctionSpec): Pick<Release, "version" | "python"> {
  if (soar === undefined) return NEWEST_RELEASE;
  if (/^\d+(\.\d+){3}/.test(String(soar))) return { version: String(soar), python: "3" };
  return within(["soar"], () => releaseNamed(String(soar)));
}

export function describeFunction(name: string, document: JsonObject, python: string): FunctionSpec {
  const { create_time: _time, custom_function_id: _id, ...content } = document;
  const { description, inputs } = functionForm(document);
  const declared = declaredIn(document);
  const short = ({ name, contains, description }: Port, more = {}) => {
    const details = filled({ contains: oneOrList(contains) || contains, ...more });
    return [name, Object.keys(details).length > 0 ? { ...filled({ description }), ...details } : description];
  };
  const textIn = (value: unknown) => (typeof value === "string" ? value : undefined);
  const soar = /^\d+(\.\d+){3}.*/.exec(textIn(document.platform_version) ?? "")?.[0];
  const isUsualReturn = document.outputs_type === "item" && storesReturns(soar ?? NEWEST_RELEASE.version);
  const spec: FunctionSpec = filled({
    spec: SPEC_VERSION,
    type: "function",
    soar,
    python: textIn(document.python_version),
    description,
    draft: document.draft_mode === true || undefined,
    inputs: Object.fromEntries(
      inputs.map((one) => short(one, { list: one.isList || undefined, placeholder: one.placeholder })),
    ),
    outputs: Object.fromEntries(declared.outputs.map((one) => short(one))),
    returns: isUsualReturn ? undefined : functionSchema.shape.returns.safeParse(document.outputs_type).data,
  });
  const header = headerOf(name, declared);
  const body = python.slice(header.length);
  const isEditors =
    python.startsWith(header) && body.trim() && [name, ...inputs.map((one) => one.name)].every(isPythonName);
  const extra = patchBetween(documentOf(spec, undefined), content) as JsonObject | undefined;
  return { ...spec, ...(isEditors ? { code: toMargin(body) } : { file_code: python }), ...filled({ extra }) };
}

/** The Python is kept as it was written. */
export function functionFromPython(name: string, python: string, target?: Release): BuiltFunction {
  const lines = python.replace(/\r\n?/g, "\n");
  const header = readHeader(lines, name);
  if (header?.name !== name)
    throw mistake(`It defines no function ${name}, and SOAR calls a function by its file's name. Rename one of them.`);
  const [stray] = undeclaredArguments(header);
  if (stray)
    throw mistake(
      `Under Args: ${unknownName(
        "parameter",
        stray.name,
        header.parameters.map((one) => one.name),
      )}`,
    );
  if (!header.outputs && /^Returns\b.*:$/m.test(header.description ?? ""))
    throw mistake(`Its outputs cannot be told from prose. List them under SOAR's own heading, "${RETURNS}"`);
  // The editor's template for a list asserts that it is one.
  const isList = isListType(header.returns) || /^ +assert isinstance\(outputs, list\)/m.test(lines);
  return {
    document: adopted(documentOf({ type: "function", returns: isList ? "list" : undefined }, target), header),
    python,
  };
}
