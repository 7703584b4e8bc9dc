// The three-way merge of a custom function: inputs and outputs by name, the body by line, and the header written afresh.
import { functionDrift, withHeaderOf } from "../../author/functions/drift.ts";
import { declaredIn, headerOf } from "../../author/functions/header.ts";
import { type Header, readHeader } from "../../author/functions/read-header.ts";
import { type Choices, ConflictResolver, eachOf, type Side, type Three } from "../../diff/merge/conflict.ts";
import { mergeField } from "../../diff/merge/fields.ts";
import type { Merged } from "../../diff/merge/merge.ts";
import { mergeLines, undisputed } from "../../diff/merge/sequences.ts";
import { shown } from "../../diff/wording.ts";
import { type JsonObject, objectsIn } from "../../platform/json.ts";
import { type JsonPath, soarJson } from "../../playbook/json.ts";
import type { Block } from "../../playbook/schema.ts";
import { STAMPS } from "../../sources/playbook-or-function.ts";

export interface FunctionSide {
  name: string;
  json: string;
  document: JsonObject;
  python: string;
}

const PORT_KEYS = { inputs: "name", outputs: "data_path" };

export function mergeFunctionPairs(sides: Three<FunctionSide>, choices: Choices): Merged {
  const resolver = new ConflictResolver(choices);
  const pythons = eachOf(sides, ({ python }) => python.replace(/\r\n?/g, "\n"));
  const headers = eachOf(sides, ({ name }, version) => readHeader(pythons[version], name));
  const names = eachOf(sides, ({ name }, version) => headers[version]?.name ?? name);
  const name = names[undisputed(names) ?? "ours"];
  // Conflicts are named after a block, and a function stands in for one.
  const subject = { type: "utility", data: { functionName: name, utilityType: "custom_function", customFunction: {} } };
  const decide = (path: JsonPath, message: string) => resolver.decide(subject as Block, path, message);
  const document = mergeDocuments(
    eachOf(sides, (side) => side.document),
    decide,
  );

  const settle = (lines: Record<Side, string[]>) => {
    const [ours, theirs] = [lines.ours, lines.theirs].map((side) => shown(side.join("\n").trim()));
    return resolver.decide(subject as Block, ["python"], `in the same lines, ours has ${ours}, theirs has ${theirs}`);
  };
  // Where every header only repeats its .json, each is given the merged one, so that only the bodies can conflict.
  const reheaded = eachOf(sides, (side, version) => {
    const isRepeat = undisputed(names) && repeatsJson(side.document, pythons[version], headers[version]);
    return isRepeat ? withHeaderOf(name, document, pythons[version], headers[version] as Header) : undefined;
  });
  const written = eachOf(sides, (side, version) => headerOf(names[version], declaredIn(side.document)));
  const needsHeader = !undisputed(written) && Object.values(reheaded).every((text) => text !== undefined);
  const python = mergeLines(needsHeader ? (reheaded as Three<string>) : pythons, settle);

  const { status, disagreements } = functionDrift(name, document, python);
  return {
    text: { json: soarJson(document, sides.ours.json), python },
    conflicts: resolver.open,
    settled: resolver.settled,
    onPython: [],
    remarks: status === "drift" ? disagreements.map(({ message }) => `the merged halves disagree: ${message}`) : [],
  };
}

function repeatsJson(document: JsonObject, python: string, header: Header | undefined): boolean {
  const isPlain = header?.parameters.every(({ preset, annotation }) => !preset && !annotation);
  return !!header && !!isPlain && functionDrift(header.name, document, python).disagreements.length === 0;
}

function mergeDocuments(documents: Three<JsonObject>, decide: (path: JsonPath, message: string) => Side): JsonObject {
  const judge = { matters: ([key]: JsonPath) => !Object.hasOwn(STAMPS, String(key)), decide };
  const rest = eachOf(documents, ({ inputs: _inputs, outputs: _outputs, ...others }) => others);
  const lists = Object.entries(PORT_KEYS).map(([field, key]) => {
    const ports = eachOf(documents, (document) => document[field]);
    const byName = eachOf(ports, (list) => Object.fromEntries(objectsIn(list).map((port) => [port[key], port])));
    const hasTwins = Object.values(
      eachOf(ports, (list, version) => objectsIn(list).length > Object.keys(byName[version]).length),
    ).includes(true);
    if (undisputed(ports) || hasTwins) return [field, mergeField(ports, [field], judge)];
    return [field, Object.values(mergeField(byName, [field], judge) as JsonObject)];
  });
  return { ...(mergeField(rest, [], judge) as JsonObject), ...Object.fromEntries(lists) };
}
