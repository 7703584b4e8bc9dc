// From a report's place to a file, a line and what stands there.
import { lineAt, shorten } from "../platform/text.ts";
import { type JsonPath, jsonLines } from "../playbook/json.ts";
import { blockPath } from "../playbook/references.ts";
import { normalisePython } from "../playbook/seal.ts";
import type { Snippet } from "./code.ts";
import { indentedLines } from "./indented-lines.ts";
import type { Files, Report } from "./rule.ts";

export interface Location {
  file: string;
  line: number;
  excerpt?: string;
}

const MAX_EXCERPT = 160;

export function locate(reports: Report[], files: Files): Location[] {
  if (reports.length === 0) return [];
  const [json, python] = [files.json ?? "", normalisePython(files.python ?? "")];
  const places = reports.map((report) => placeOf(report, python));
  const paths = places.map((place) => place.jsonPath ?? []);
  const lines = paths.some((path) => path.length > 0) ? (indentedLines(json, paths) ?? jsonLines(json, paths)) : [];
  const [jsonLine, pythonLine] = [lineReader(json), lineReader(python)];
  return places.map(({ jsonPath, line = 1, code }, at) => {
    if (!jsonPath) return { file: files.pythonPath, line, excerpt: excerptOf(pythonLine(line)) };
    const own = lines[at] ?? 1;
    // Line 1 is a lone brace or, in minified JSON, everything.
    return { file: files.jsonPath, line: own, excerpt: excerptOf(code ?? (own > 1 ? jsonLine(own) : "")) };
  });
}

function placeOf({ at, block }: Report, python: string): { jsonPath?: JsonPath; line?: number; code?: string } {
  if (!at) return { jsonPath: block ? blockPath(block, "data", "functionName") : [] };
  if ("jsonPath" in at) return at;
  if ("pythonLine" in at) return { line: at.pythonLine };
  const { snippet, line } = at;
  if ("pythonLine" in snippet.source) return { line: snippet.source.pythonLine + line - 1 };
  const first = firstLineIn(python, snippet, snippet.source.name);
  if (first !== undefined) return { line: first + line - 1 };
  return { jsonPath: snippet.source.jsonPath, code: snippet.text.split("\n")[line - 1] };
}

/** Where the `.py` holds a snippet. Two blocks can have the same code, so it is sought in the right function. */
function firstLineIn(python: string, { text, before }: Snippet, name: string): number | undefined {
  const from = before === "" ? 0 : python.indexOf(`\ndef ${name}(`);
  const start = from < 0 ? -1 : python.indexOf(text.trimEnd(), from);
  const isInOtherFunction = before !== "" && python.slice(from + 1, start).includes("\ndef ");
  return start < 0 || isInOtherFunction ? undefined : lineAt(python, start);
}

/** Finds line starts only as far as it is asked to. */
function lineReader(text: string): (line: number) => string {
  const starts = [0];
  return (line) => {
    while (starts.length <= line) starts.push(text.indexOf("\n", starts.at(-1)) + 1 || text.length + 1);
    return text.slice(starts[line - 1], starts[line]);
  };
}

function excerptOf(line: string): string | undefined {
  // A slice would keep the whole file in memory for as long as the finding lives.
  return Buffer.from(shorten(line.trim(), MAX_EXCERPT)).toString() || undefined;
}
