// Syntax errors and undefined names, from ruff's WebAssembly build. It is loaded on the first call.
import { channel } from "node:diagnostics_channel";
import { createRequire } from "node:module";
import type * as Ruff from "@astral-sh/ruff-wasm-nodejs";

export type PythonFault = { line: number; message: string } & (
  | { kind: "syntax" }
  | { kind: "undefined-name"; name: string }
);

const PACKAGE = "@astral-sh/ruff-wasm-nodejs";
/** A name that is bound nowhere, and a local that is read before it is bound. */
const UNDEFINED = ["F821", "F823"];
/** What CPython refuses although it parses: a misplaced `break`, `continue`, `yield`, `return` or bare `except`. */
const MISPLACED = ["F701", "F702", "F704", "F706", "F707"];
const MAX_REMEMBERED_CHARACTERS = 8_000_000;

const load = createRequire(import.meta.url);
const remembered = new Map<string, PythonFault[]>();
let rememberedCharacters = 0;
let workspace: Ruff.Workspace | undefined;
let judge = check;

/** For a server, which runs ruff elsewhere. */
export function judgePythonWith(other: typeof check): void {
  judge = other;
}

/** The faults of a module, by line. Only the first syntax error is given, since the rest follow from it. */
export function pythonFaults(code: string): PythonFault[] {
  let faults = remembered.get(code);
  if (!faults) {
    faults = judge(code);
    rememberedCharacters += code.length;
    if (rememberedCharacters > MAX_REMEMBERED_CHARACTERS) {
      remembered.clear();
      rememberedCharacters = code.length;
    }
    remembered.set(code, faults);
  }
  return faults;
}

function check(code: string): PythonFault[] {
  workspace ??= start();
  let diagnostics: Ruff.Diagnostic[];
  try {
    diagnostics = workspace.check(code);
  } catch (error) {
    // A trap leaves the module's memory half updated, so the next call gets a new one.
    workspace = undefined;
    delete load.cache[load.resolve(PACKAGE)];
    if (!(error instanceof RangeError)) throw error;
    return [{ kind: "syntax", line: 1, message: "The code nests too deeply to parse" }];
  }
  const faults = diagnostics.map(faultOf).sort((a, b) => a.line - b.line);
  const syntax = faults.find(({ kind }) => kind === "syntax");
  return syntax ? [syntax] : faults;
}

function faultOf({ code, message, start_location: { row: line } }: Ruff.Diagnostic): PythonFault {
  if (!UNDEFINED.includes(code ?? "")) return { kind: "syntax", line, message };
  return { kind: "undefined-name", line, message, name: /`([^`]*)`/.exec(message)?.[1] ?? "" };
}

function start(): Ruff.Workspace {
  // The command line listens, to spare V8 from optimising ten megabytes that mostly never run.
  channel("soarctl:loading-wasm").publish(PACKAGE);
  const ruff = load(PACKAGE) as typeof Ruff;
  const settings = { "target-version": "py313", lint: { select: [...UNDEFINED, ...MISPLACED] } };
  return new ruff.Workspace(settings, ruff.PositionEncoding.Utf16);
}
