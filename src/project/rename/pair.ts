// One playbook or custom function after a rename. Its Python is changed in the text, so hand edits and old styles stay.
import { compile } from "../../compile/compile.ts";
import { findDrift, isSafeToChange } from "../../compile/drift.ts";
import { sealedPair } from "../../compile/pair.ts";
import { InputError } from "../../platform/errors.ts";
import { isObject, type JsonObject, valueAt } from "../../platform/json.ts";
import { codeFieldsOf } from "../../playbook/custom-code.ts";
import { soarJson } from "../../playbook/json.ts";
import { parseDocument } from "../../playbook/parse.ts";
import type { Playbook } from "../../playbook/schema.ts";
import { sealCarried } from "../../playbook/seal.ts";
import { classicCodeFields, renameInClassicSettings } from "../../refactor/classic-settings.ts";
import { renameFunctionPort, withFunctionName, withFunctionPort } from "../../refactor/function-definition.ts";
import { renameMentions } from "../../refactor/mentioned-names.ts";
import { type NameChange, renameInSettings } from "../../refactor/named-settings.ts";
import { PortChange } from "../../refactor/ports.ts";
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
    graph: (playbook) => renameInSettings(playbook, change),
    classic: (document) => renameInClassicSettings(document, change),
    code(pieces) {
      const texts = pieces.map(({ text }) => (isOwnFunction ? withFunctionName(text, member.name, now) : text));
      return renameMentions(texts, kind, change);
    },
  };
}

/** A half that does not change keeps its spelling. */
export function changedPair(loaded: Loaded, change: TextChange): Loaded {
  if (loaded.kind === "python-only") return { ...loaded, python: change.code([{ text: loaded.python }])[0] as string };
  const copy = parseDocument(loaded.json, loaded.jsonPath) as { playbook?: Playbook; document?: JsonObject };
  const document = (copy.playbook ?? copy.document) as JsonObject;
  const original = JSON.stringify(document);
  if (copy.playbook) changeGraph(copy.playbook, change);
  else if (loaded.kind === "classic") changeClassic(document, change);
  else change.function?.(document);

  let python = loaded.python && change.code([{ text: loaded.python }])[0];
  const data = valueAt(document, "coa.data");
  if (isObject(data) && data.hash && python && loaded.python) data.hash = sealCarried(data.hash, loaded.python, python);
  const isSame = JSON.stringify(document) === original;
  let json = isSame ? loaded.json : soarJson(document, loaded.json);
  if (loaded.kind === "playbook" && copy.playbook && python && (!isSame || python !== loaded.python))
    ({ json, python } = inStep(loaded, copy.playbook, python) ?? { json, python });
  return { ...loaded, ...copy, json: endingLike(loaded.json, json), python };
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

/** Undefined if the changed text fits the changed graph as well as the old ones did. Otherwise the graph is compiled. */
function inStep({ playbook: old, python: oldPython = "", json }: LoadedPlaybook, playbook: Playbook, python: string) {
  const after = findDrift(playbook, python);
  if (after.status === "clean") return undefined;
  const before = findDrift(old, oldPython);
  if (after.status === before.status && after.differences.length <= before.differences.length) return undefined;
  if (isSafeToChange(before)) return sealedPair(compile(playbook, before.compiled.state), json);
  throw new InputError(`the rename would add to its drift, and compiling it would lose something: ${before.reason}.`);
}

/** Git or an editor may have given the file other line ends, or a last one. */
function endingLike(original: string, json: string): string {
  if (json === original) return json;
  const ended = original.endsWith("\n") ? `${json}\n` : json;
  return original.includes("\r\n") ? ended.replaceAll("\n", "\r\n") : ended;
}
