// Reads a pair and says what it is.

import { posix } from "node:path";
import { InputError } from "../platform/errors.ts";
import { TooLargeError } from "../platform/files.ts";
import type { JsonObject } from "../platform/json.ts";
import { decodeText } from "../platform/text.ts";
import { assertWhole, type Parsed, parseDocument } from "../playbook/parse.ts";
import { isPlaybookPython } from "../playbook/python-kind.ts";
import type { Playbook } from "../playbook/schema.ts";
import type { SourceContext } from "./context.ts";
import { findPairs } from "./find.ts";
import { type Pair, type SourceFile, withoutExtension } from "./pair.ts";

interface Files {
  pair: Pair;
  /** A playbook's name lives only in its file name. */
  name: string;
  /** Where each half is, or would be. */
  jsonPath: string;
  pythonPath: string;
  python?: string;
}

export type LoadedPlaybook = Files & { kind: "playbook"; json: string; playbook: Playbook };
export type LoadedDocument = Files & { kind: "classic" | "function"; json: string; document: JsonObject };
/** A playbook's `.py` with no `.json` beside it. */
export type LoadedPython = Files & { kind: "python-only"; python: string };
export type Loaded = LoadedPlaybook | LoadedDocument | LoadedPython;

/** Undefined for files that have nothing to do with SOAR. Throws for those that do, but cannot be read. */
export function loadPair(pair: Pair): Loaded | undefined {
  const base = withoutExtension((pair.json ?? pair.python)?.path ?? "");
  const files = {
    pair,
    name: posix.basename(pair.stem),
    jsonPath: pair.json?.path ?? `${base}.json`,
    pythonPath: pair.python?.path ?? `${base}.py`,
  };
  if (!pair.json) {
    const bytes = pair.python && Buffer.from(pair.python.read());
    return bytes && isSoarPython(bytes, files)
      ? { ...files, kind: "python-only", python: decodeText(bytes, files.pythonPath) }
      : undefined;
  }
  const { json, parsed } = readJson(pair, pair.json);
  if (parsed.kind === "unrelated") {
    const isHalfOfPair = pair.python
      ? isSoarPython(Buffer.from(pair.python.read()), files)
      : /"blockly(_xml)?"\s*:/.test(json) && /"(coa|draft_mode)"\s*:/.test(json);
    if (!isHalfOfPair) return undefined;
    throw new InputError(
      `${files.jsonPath}: holds no playbook or custom function, although it is half of one. Restore it from git, or export it again.`,
    );
  }
  const python = pair.python && decodeText(pair.python.read(), pair.python.path);
  pair.json.confirm?.();
  if (python !== undefined) assertWhole(python, files.pythonPath);
  return { ...files, ...parsed, json, python };
}

/** A custom function is named like its file, and lies in their folder or ends as the editor's template does. */
function isSoarPython(bytes: Buffer, { name, pythonPath }: Files): boolean {
  const python = bytes.toString(bytes[0] === 0xff ? "utf16le" : "utf8");
  if (isPlaybookPython(python)) return true;
  const isInTheirFolder = /(^|[\\/:])custom_functions[\\/][^\\/]*$/.test(pythonPath);
  return (
    `\n${python.replace("\ufeff", "")}`.includes(`\ndef ${name}(`) &&
    (isInTheirFolder || python.includes("assert json.dumps(outputs)"))
  );
}

/** Folders hold other JSON too, some of it broken or huge. That is an error only if it could be half of a pair. */
function readJson({ named, python }: Pair, file: SourceFile): { json: string; parsed: Parsed } {
  let bytes: Uint8Array | undefined;
  try {
    bytes = file.read();
    const json = decodeText(bytes, file.path);
    return { json, parsed: parseDocument(json, file.path) };
  } catch (error) {
    const isForeign = bytes ? !looksLikeSoar(bytes) : error instanceof TooLargeError;
    if (named || python || !isForeign) throw error;
    return { json: "", parsed: { kind: "unrelated" } };
  }
}

function looksLikeSoar(bytes: Uint8Array): boolean {
  const text = Buffer.from(bytes).toString("latin1").replaceAll("\0", "");
  return /"(blockly|coa|custom_function_id)"/.test(text) || '{"blockly"'.startsWith(text.replace(/\s/g, ""));
}

/** The one playbook that a reference names, for commands that work on one. */
export async function loadOnePlaybook(reference: string, context: SourceContext): Promise<LoadedPlaybook> {
  const found = (await findPairs([reference], context)).flatMap((pair) => loadPair(pair) ?? []);
  return onlyPlaybook(reference, found);
}

export function onlyPlaybook(reference: string, found: Loaded[]): LoadedPlaybook {
  const playbooks = found.filter((loaded) => loaded.kind === "playbook");
  if (playbooks.length > 1) {
    const names = playbooks
      .slice(0, 5)
      .map(({ jsonPath }) => jsonPath)
      .join(", ");
    throw new InputError(`${reference}: holds ${playbooks.length} playbooks. Name one of them, such as ${names}.`);
  }
  if (playbooks[0]) return playbooks[0];
  throw notAPlaybook(reference, found[0]?.kind);
}

export function notAPlaybook(reference: string, kind: Loaded["kind"] | undefined): InputError {
  return new InputError(`${reference}: ${NOT_A_PLAYBOOK[kind ?? "nothing"]}`);
}

const NOT_A_PLAYBOOK: Record<string, string> = {
  classic: "is a classic-editor playbook, whose graph soarctl cannot compile or change. Convert it in SOAR first.",
  function: "is a custom function, not a playbook.",
  "python-only": "has no .json beside it, so there is no graph. Export the playbook again.",
  nothing: "holds no playbook. Name a playbook's .json or .py, or an export archive.",
};
