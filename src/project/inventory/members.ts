// What each playbook and custom function of a repository uses, by its graph and by its Python.
import { KINDS, type Kind, mentionsIn } from "../../analysis/mentions.ts";
import { objectsIn } from "../../platform/json.ts";
import { lineAt, shorten } from "../../platform/text.ts";
import { blocksOf } from "../../playbook/blocks.ts";
import { codeFieldsOf } from "../../playbook/custom-code.ts";
import { isPlaybookPython } from "../../playbook/python-kind.ts";
import { cellsOf } from "../../refactor/classic-settings.ts";
import { namedBy } from "../../refactor/named-settings.ts";
import type { Loaded } from "../../sources/load.ts";
import type { Pair } from "../../sources/pair.ts";

export type CalleeKind = "playbooks" | "functions";

/** A name that code works out as it runs. */
export interface Computed {
  kind: Kind;
  path: string;
  line: number;
  code: string;
}

/** A playbook or custom function, without its text. */
export interface Member {
  pair: Pair;
  kind: CalleeKind;
  name: string;
  /** Its `.json`, or its `.py` if it has none. */
  path: string;
  /** Children and functions are spelled as the calls spell them. */
  uses: Record<Kind, Set<string>>;
  computed: Computed[];
  /** SOAR starts it on a label, or a person does; so it needs no caller. */
  startsItself: boolean;
}

export const isCalleeKind = (kind: string): kind is CalleeKind => kind === "playbooks" || kind === "functions";

/** It lies in an archive that was met in a folder, and is most likely a copy. */
export const isExport = ({ pair }: Member) => pair.origin === "archive" && !pair.named;

/** The Python is searched only for `kinds`. */
export function memberOf(loaded: Loaded, kinds: readonly Kind[] = KINDS): Member {
  const { pair, name, python } = loaded;
  const uses = Object.fromEntries(KINDS.map((kind) => [kind, new Set()])) as Member["uses"];
  const computed: Computed[] = [];
  const playbook = loaded.kind === "playbook" ? loaded.playbook : undefined;
  // A part of a string keeps the whole file in memory.
  const add = (kind: Kind, used: unknown) =>
    typeof used === "string" && used !== "" && !uses[kind].has(used) && uses[kind].add(structuredClone(used));

  const texts = python === undefined ? (playbook ? codeFieldsOf(playbook) : []).map(({ text }) => text) : [python];
  for (const { kind, name, node, offset } of mentionsIn(texts, kinds)) {
    if (name !== undefined) add(kind, name);
    else {
      const [path, line] = python ? [loaded.pythonPath, lineAt(python, offset + node.from)] : [loaded.jsonPath, 1];
      computed.push({ kind, path, line, code: structuredClone(shorten(node.text.replace(/\s+/g, " "), 60)) });
    }
  }
  for (const block of playbook ? blocksOf(playbook) : []) for (const [kind, used] of namedBy(block)) add(kind, used);
  const labels = loaded.kind === "classic" ? loaded.document.labels : playbook?.labels;
  for (const label of Array.isArray(labels) ? labels : []) if (label !== "*") add("labels", label);
  for (const { assets } of loaded.kind === "classic" ? cellsOf(loaded.document) : [])
    for (const asset of objectsIn(assets)) add("apps", asset.app_name);

  const isFunction = loaded.kind === "function" || (loaded.kind === "python-only" && !isPlaybookPython(loaded.python));
  return {
    pair,
    kind: isFunction ? "functions" : "playbooks",
    name: name.normalize(),
    path: pair.json ? loaded.jsonPath : loaded.pythonPath,
    uses,
    computed,
    startsItself: !isFunction && playbook?.coa.playbook_type !== "data",
  };
}
