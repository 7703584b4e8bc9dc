// From a report's place to a file, a line and what stands there.

import type { Snippet } from "../analysis/code.ts";
import { splitAtFunctions } from "../languages/python/outline.ts";
import { Lines } from "../platform/lines.ts";
import { shorten } from "../platform/text.ts";
import { type JsonPath, jsonLines } from "../playbook/json.ts";
import { blockPath } from "../playbook/references.ts";
import { normalisePython } from "../playbook/seal.ts";
import { indentedLines } from "./indented-lines.ts";
import type { Files, Report } from "./rule.ts";

export interface Location {
  file: string;
  line: number;
  excerpt?: string;
}

const MAX_EXCERPT = 160;

export function locate(reports: Pick<Report, "at" | "block">[], files: Files): Location[] {
  const [json, python] = [files.json ?? "", normalisePython(files.python ?? "")];
  const [inJson, inPython] = [new Lines(json), new Lines(python)];
  const firstLineOf = snippetFinder(python, inPython);

  const places = reports.map(({ at, block }): { jsonPath?: JsonPath; line?: number; code?: string } => {
    if (!at) return { jsonPath: block ? blockPath(block, "data", "functionName") : [] };
    if (!("snippet" in at)) return "jsonPath" in at ? at : { line: at.pythonLine };
    const { snippet, line } = at;
    const first = firstLineOf(snippet);
    return typeof first === "number"
      ? { line: first + line - 1 }
      : { jsonPath: first, code: snippet.lines.textOf(line) };
  });
  const paths = places.map((place) => place.jsonPath ?? []);
  const lines = paths.some((path) => path.length > 0) ? (indentedLines(json, paths) ?? jsonLines(json, paths)) : [];
  return places.map(({ jsonPath, line = 1, code }, at) => {
    if (!jsonPath) return { file: files.pythonPath, line, excerpt: excerptOf(inPython.textOf(line)) };
    const own = lines[at] ?? 1;
    // Line 1 is a lone brace or, in minified JSON, everything.
    return { file: files.jsonPath, line: own, excerpt: excerptOf(code ?? (own > 1 ? inJson.textOf(own) : "")) };
  });
}

/** Gives the line at which the `.py` holds a snippet or, if it does not, the snippet's place in the JSON. */
function snippetFinder(python: string, lines: Lines): (snippet: Snippet) => number | JsonPath {
  let definitions: Map<string, [from: number, to: number]> | undefined;
  const found = new Map<Snippet, number | JsonPath>();
  const find = ({ text, before, source }: Snippet) => {
    if ("pythonLine" in source) return source.pythonLine;
    definitions ??= new Map(functionRanges(python));
    // Two blocks can have the same code, so it is sought in the right function.
    const [from, to] = before === "" ? [0, python.length] : (definitions.get(source.name) ?? [0, 0]);
    const offset = python.slice(from).indexOf(text.trimEnd());
    return offset < 0 || from + offset >= to ? source.jsonPath : lines.numberAt(from + offset);
  };
  return (snippet) => {
    const place = found.get(snippet) ?? find(snippet);
    found.set(snippet, place);
    return place;
  };
}

function functionRanges(python: string) {
  let end = 0;
  return splitAtFunctions(python, () => true).map(({ name, text }): [string, [number, number]] => {
    end += text.length;
    return [name, [end - text.length, end]];
  });
}

function excerptOf(line: string): string | undefined {
  // A slice would keep the whole file in memory for as long as the finding lives.
  return Buffer.from(shorten(line.trim(), MAX_EXCERPT)).toString() || undefined;
}
