// Do real custom functions survive `spec` then `new`, and does their Python alone give their .json? npm run bench -- functions REPOSITORIES
import { isDeepStrictEqual } from "node:util";
import { functionDrift } from "../src/author/functions/drift.ts";
import { declaredIn } from "../src/author/functions/header.ts";
import { buildFunction, describeFunction, functionFromPython } from "../src/author/functions/spec.ts";
import { Mistakes } from "../src/author/mistakes.ts";
import { readTyped, writeYaml } from "../src/author/yaml.ts";
import type { JsonObject } from "../src/platform/json.ts";
import { corpusFolder, loadedIn, printTable } from "./corpus-files.ts";

/** All that a docstring can say. */
function said(document: JsonObject): string {
  const { description, inputs, outputs } = declaredIn(document);
  const ports = [inputs, outputs].map((list) =>
    list.map((one) => [one.name, one.contains.filter(Boolean), one.description]),
  );
  return JSON.stringify([description, ports], (_key, value) =>
    typeof value === "string" ? value.replace(/\s+/g, " ").trim() : value,
  );
}

function givesItsJson(name: string, python: string, document: JsonObject): boolean {
  try {
    return said(functionFromPython(name, python).document) === said(document);
  } catch (error) {
    if (error instanceof Mistakes) return false;
    throw error;
  }
}

const rows = loadedIn(corpusFolder()).flatMap((loaded) => {
  if (loaded.kind !== "function" || loaded.python === undefined) return [];
  const { name, document, python, jsonPath } = loaded;
  const { create_time: _time, custom_function_id: _id, ...content } = document;
  const spec = describeFunction(name, document, python);
  const built = buildFunction(name, readTyped(writeYaml(spec), name).value);
  const verdicts = {
    Functions: true,
    "Same after `spec` and `new`": built.python === python && isDeepStrictEqual(built.document, content),
    "With no `file_code`": spec.file_code === undefined,
    "With no `extra`": spec.extra === undefined,
    "Free of drift": functionDrift(name, document, python).status === "clean",
    "Inputs and outputs read from the `.py`": givesItsJson(name, python, document),
  };
  if (process.env.VERBOSE)
    for (const [what, holds] of Object.entries(verdicts)) if (!holds) console.error(`${jsonPath}: not: ${what}`);
  return verdicts;
});
const columns = Object.keys(rows[0] ?? {});
printTable(columns, [columns.map((_, at) => rows.filter((row) => Object.values(row)[at]).length)]);
