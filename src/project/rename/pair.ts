// One playbook or custom function after a rename. Its Python is changed in the text, so hand edits and old styles stay.
import { compile } from "../../compile/compile.ts";
import { findDrift, isSafeToChange } from "../../compile/drift.ts";
import { sealedPair } from "../../compile/pair.ts";
import { InputError } from "../../platform/errors.ts";
import { hint } from "../../platform/hint.ts";
import { isObject, type JsonObject, valueAt } from "../../platform/json.ts";
import { codeFieldsOf } from "../../playbook/custom-code.ts";
import { soarJson } from "../../playbook/json.ts";
import { playbookFrom } from "../../playbook/parse.ts";
import type { Playbook } from "../../playbook/schema.ts";
import { sealCarried } from "../../playbook/seal.ts";
import { classicCodeFields, renameInClassicSettings } from "../../refactor/classic-settings.ts";
import { renameFunctionPort, withFunctionName, withFunctionPort } from "../../refactor/function-definition.ts";
import { followFixedInputs, renameMentions } from "../../refactor/mentioned-names.ts";
import { type NameChange, renameInSettings, withListName } from "../../refactor/named-settings.ts";
import { PortChange } from "../../refactor/ports.ts";
import { mapDatapaths } from "../../refactor/rename.ts";
import type { TextChange } from "../../refactor/text-change.ts";
import type { Loaded, LoadedPlaybook } from "../../sources/load.ts";
import { isCalleeKind, type Member } from "../inventory/members.ts";
import type { Renaming } from "./renaming.ts";

export function changeFor(
  { kind, now, port, target, means }: Renaming,
  member: Member,
  { python }: Loaded,
): TextChange {
  const isTarget = member === target;
  const isOwnFunction = isTarget && kind === "functions";
  if (port && isOwnFunction)
    return {
      graph() {},
      classic() {},
      function: (document) => renameFunctionPort(document, port),
      code: (pieces) => pieces.map(({ text }) => withFunctionPort(text, member.name, port)),
    };
  if (port) return new PortChange(port, isTarget, (reference) => means(reference, member), python);
  const change: NameChange = (own, name) => {
    if (own !== kind || !means(name, member)) return name;
    return isCalleeKind(kind) ? name.slice(0, name.lastIndexOf("/") + 1) + now : now;
  };
  return {
    graph(playbook) {
      renameInSettings(playbook, change);
      if (kind === "lists") mapDatapaths(playbook, (text) => withListName(text, change));
    },
    classic: (document) => renameInClassicSettings(document, change),
    code(pieces) {
      const own = isOwnFunction
        ? pieces.map(({ text }) => ({ text: withFunctionName(text, member.name, now) }))
        : pieces;
      return renameMentions(own, kind, change, isOwnFunction ? "" : python);
    },
  };
}

/** A half that does not change keeps its spelling. */
export function changedPair(loaded: Loaded, change: TextChange, renaming: Renaming): Loaded {
  if (loaded.kind === "python-only") return { ...loaded, python: change.code([{ text: loaded.python }])[0] as string };
  const document: JsonObject = loaded.kind === "playbook" ? playbookFrom(loaded.json) : JSON.parse(loaded.json);
  if (loaded.kind === "playbook") changeGraph(document as Playbook, change);
  else if (loaded.kind === "classic") changeClassic(document, change);
  else change.function?.(document);

  const { json, python: oldPython = "" } = loaded;
  const [text = ""] = oldPython ? change.code([{ text: oldPython }]) : [];
  if (loaded.kind === "playbook") followFixedInputs(document as Playbook, oldPython, text);
  const data = valueAt(document, "coa.data");
  const seal = valueAt(data, "hash");
  const withPython = (python: string) => {
    if (seal && isObject(data)) data.hash = sealCarried(seal, oldPython, python);
    const model = loaded.kind === "playbook" ? { playbook: document } : { document };
    return { ...loaded, ...model, python: loaded.python && python } as typeof loaded;
  };
  const isDocument = (other: unknown) => JSON.stringify(other) === JSON.stringify(document);

  const after = withPython(text);

  // Where the name changed wherever it stood, and nothing else did, the texts need no compile to check them.
  const swap = swapFor(renaming);
  if (swap && text === swap(oldPython)) {
    const swapped = swap(json).replace(`"hash": "${seal}"`, `"hash": "${valueAt(data, "hash")}"`);
    if (isDocument(JSON.parse(swapped))) return { ...after, json: swapped };
  }
  const original = loaded.kind === "playbook" ? loaded.playbook : loaded.document;
  if (text === oldPython && isDocument(original)) return loaded;
  const fitted =
    after.kind === "playbook" && text ? withPython(inStep(original as Playbook, oldPython, after, change)) : after;
  return isDocument(original) ? fitted : { ...fitted, json: endingLike(json, soarJson(document, json)) };
}

/** The editor copies the name of an asset or label into the Python, and makes nothing else of it. */
function swapFor({ kind, old, now }: Renaming): ((text: string) => string) | undefined {
  if ((kind !== "assets" && kind !== "labels") || /[^\w .-]/.test(old + now)) return undefined;
  return (text) =>
    text.replaceAll(`"${old}"`, `"${now}"`).replaceAll(`"${old}\\"`, `"${now}\\"`).replaceAll(`'${old}'`, `'${now}'`);
}

function changeGraph(playbook: Playbook, change: TextChange): void {
  change.graph(playbook);
  const fields = codeFieldsOf(playbook);
  const texts = change.code(
    fields.map(({ text, block, field }) => ({ text, block: field === "joinCustomCode" ? undefined : block })),
  );
  for (const [at, { block, field }] of fields.entries())
    Object.assign(block ?? playbook.coa.data, { [field]: texts[at] });
}

function changeClassic(document: JsonObject, change: TextChange): void {
  change.classic(document);
  const fields = classicCodeFields(document);
  const texts = change.code(fields.map(([owner, key]) => ({ text: String(owner[key]) })));
  for (const [at, [owner, key]] of fields.entries()) owner[key] = texts[at];
}

/** The changed text, if it fits the changed graph as well as the old ones did. Otherwise the graph is compiled. */
function inStep(
  old: Playbook,
  oldPython: string,
  { playbook, python = "" }: LoadedPlaybook,
  change: TextChange,
): string {
  const after = findDrift(playbook, python);
  if (after.status === "clean") return python;
  const before = findDrift(old, oldPython);
  if (after.status === before.status && after.differences.length <= before.differences.length) return python;
  if (!isSafeToChange(before))
    throw new InputError(`the rename would add to its drift, and compiling it would lose something: ${before.reason}.`);
  const compiled = sealedPair(compile(playbook, before.compiled.state)).python;
  if (change.code([{ text: compiled }])[0] === compiled) return compiled;
  throw new InputError(
    hint`its code takes the name from a block's settings. Change it there first, with \`soarctl edit\`.`,
  );
}

/** Git or an editor may have given the file other line ends, or a last one. */
function endingLike(original: string, json: string): string {
  const ended = original.endsWith("\n") ? `${json}\n` : json;
  return original.includes("\r\n") ? ended.replaceAll("\n", "\r\n") : ended;
}
