// Renames a custom function, or one of its inputs or outputs, in the function's own files.
import { returnedKeys } from "../analysis/returned-keys.ts";
import { type Definition, type PythonFacts, readPython } from "../languages/python/read.ts";
import { type Replacement, rewritten } from "../languages/python/rewrite.ts";
import { ancestorsOf, type Node } from "../languages/python/tree.ts";
import { InputError } from "../platform/errors.ts";
import { type JsonObject, objectsIn } from "../platform/json.ts";
import { assertUnshared, keyName, keysOf, returnedBy, withKey } from "./port-keys.ts";
import { type Port, withOutputKey } from "./ports.ts";

const named = ({ from, to }: Node, text: string): Replacement => ({ from, to, text });

/** A file that was renamed still holds its one function. */
function definitionOf({ definitions }: PythonFacts, name: string): Definition {
  const own = definitions.filter(({ node }) => node.lead === "");
  const definition = own.findLast((one) => one.name.text === name) ?? own[0];
  if (!definition) throw new InputError(`its Python defines no function ${name}.`);
  return definition;
}

function assertFree({ names, definitions, imports }: PythonFacts, name: string): void {
  const taken = [
    ...names.map((one) => one.name),
    ...definitions.map((one) => one.name.text),
    ...imports.map(({ module, member, alias }) => alias ?? member ?? module.split(".")[0]),
  ];
  if (taken.includes(name)) throw new InputError(`its Python already uses the name \`${name}\`. Choose another.`);
}

export function withFunctionName(python: string, old: string, now: string): string {
  const code = readPython(python);
  const { name } = definitionOf(code, old);
  if (name.text === now) return python;
  assertFree(code, now);
  // An input or a variable may have the function's name, and then the function cannot call itself.
  const isShadowed = code.names.some(
    ({ name: own, node, value }) => own === name.text && (value || node.parent?.type === "ParamList"),
  );
  const calls = isShadowed ? [] : code.calls.flatMap(({ callee }) => (callee.text === name.text ? callee : []));
  return rewritten(
    python,
    [name, ...calls].map((node) => named(node, now)),
  );
}

export function renameFunctionPort(document: JsonObject, port: Port): void {
  for (const own of objectsIn(document[`${port.side}s`])) {
    if (port.side === "input" && own.name === port.old) own.name = port.now;
    if (typeof own.data_path === "string") own.data_path = withOutputKey(own.data_path, port);
  }
}

export function withFunctionPort(python: string, name: string, port: Port): string {
  const code = readPython(python);
  const { node: definition } = definitionOf(code, name);
  const changes = (port.side === "input" ? inputChanges : outputChanges)(definition, code, port);
  return rewritten(python, [...changes, ...docstringChange(definition, port)]);
}

/** Whether the function returns data whose keys it does not write out, which may hold the old name. */
export function returnsOtherKeys(python: string, name: string): boolean {
  const code = readPython(python);
  return returnedKeys(definitionOf(code, name).node, code) === undefined;
}

function inputChanges(definition: Node, code: PythonFacts, { old, now }: Port): Replacement[] {
  assertFree(code, now);
  const hasOwn = (node: Node) => code.definitions.some((one) => one.node === node && one.parameters.includes(old));
  if (!hasOwn(definition)) throw new InputError(`its Python has no parameter \`${old}\`.`);
  // `import json` binds the name anew, and would no longer do so.
  if (code.imports.some(({ module, member, alias }) => (alias ?? member ?? module) === old))
    throw new InputError(`its Python also imports something as \`${old}\`. Rename that first.`);
  const isDefault = (node: Node) =>
    node.parent?.type === "ParamList" &&
    node.parent.children.some((one) => one.type === "AssignOp" && one.next === node);
  const ownerOf = (node: Node) => ancestorsOf(isDefault(node) ? (node.parent?.parent as Node) : node).find(hasOwn);
  return code.names.flatMap(({ name, node }) => (name === old && ownerOf(node) === definition ? named(node, now) : []));
}

function outputChanges(definition: Node, code: PythonFacts, { old, now }: Port): Replacement[] {
  const keys = keysOf(returnedBy(definition), definition, code);
  const { written, read } = keys;
  if (written.some((key) => keyName(key) === now))
    throw new InputError(`it already returns a "${now}". Choose another name.`);
  if (!written.some((key) => keyName(key) === old))
    throw new InputError(
      `its Python does not write the key "${old}" into what it returns, so callers would read nothing under a new name. Write the key out there first.`,
    );
  assertUnshared(keys, (key) => key === old, code);
  return [...written, ...read].flatMap((key) => (keyName(key) === old ? withKey(key, now) : []));
}

/** The editor lists the inputs under `Args:`, and the outputs under `Returns a JSON-serializable object`. */
function docstringChange(definition: Node, port: Port): Replacement[] {
  const docstring = definition.child("Body")?.child("ExpressionStatement")?.child("String");
  if (!docstring) return [];
  const parts = docstring.text
    .split(/(?=^ *Args:|^ *Returns a JSON)/m)
    .map((part) =>
      part.trimStart().startsWith(port.side === "input" ? "Args:" : "Returns a JSON")
        ? part.replace(/(?<=\n {8})[^\s:]+(?= \(CEF|:|\r?\n)/g, (path) => withOutputKey(path, port))
        : part,
    );
  return [named(docstring, parts.join(""))];
}
