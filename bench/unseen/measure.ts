// How drift, compile and edit treat sealed playbooks in a style that the compiler does not know.
import { editPair } from "../../src/author/edit-pair.ts";
import { applyEdits } from "../../src/author/edits/apply.ts";
import { findDrift, isSafeToChange } from "../../src/compile/drift.ts";
import { soarJson } from "../../src/playbook/json.ts";
import { parseDocument } from "../../src/playbook/parse.ts";
import type { Playbook } from "../../src/playbook/schema.ts";
import { GRAPH_EDITS, PYTHON_EDITS } from "../planted-edits.ts";
import { resealed } from "../restyles.ts";

export const HEADING = [
  "Playbooks",
  "Drift",
  "Changed by `compile`",
  "Changed by an edit elsewhere",
  "Planted edits",
  "Not drift",
];

/** `restyle` is applied after each edit of the Python. Playbooks that are still clean do not count. */
export function measure(
  pairs: { stem: string; json: string; python: string }[],
  restyle: (playbook: Playbook, python: string) => string,
): number[] {
  const tally = { playbooks: 0, drift: 0, compiled: 0, edited: 0, planted: 0, missed: 0 };
  for (const { stem, json, python: original } of pairs) {
    const count = (what: keyof typeof tally, happened: boolean, detail = "") => {
      if (happened) console.error(`${what}: ${stem} ${detail}`);
      tally[what] += Number(happened);
    };
    const parsed = parseDocument(json, stem) as { playbook: Playbook };
    const python = restyle(parsed.playbook, original);
    const playbook = resealed(parsed.playbook, python);
    const drift = findDrift(playbook, python);
    if (drift.status === "clean") continue;
    tally.playbooks += 1;
    count(
      "drift",
      !isSafeToChange(drift),
      JSON.stringify(drift.differences.map(({ name, causes }) => [name, causes?.[0]])[0]),
    );
    if (!isSafeToChange(drift)) continue;
    count("compiled", drift.compiled.python !== python);

    const added = { op: "add", name: "planted", block: { type: "format", template: "x" } };
    const edited = editPair({ playbook, python, json: soarJson(playbook), jsonPath: stem }, (draft) =>
      applyEdits(draft, added),
    );
    count(
      "edited",
      edited.python.replace(/(@phantom.playbook_block\(\)\n)?def planted\([\s\S]*?\n {4}return\n\n\n/, "") !== python,
    );

    // What was edited inside a block that we cannot read cannot be told, which is why such a playbook is never clean.
    const readable = (other: string) =>
      drift.compiled.sections.every(({ isUnknown, text }) => !isUnknown || other.includes(text));
    for (const [name, edit] of Object.entries(PYTHON_EDITS)) {
      const planted = edit(original);
      const text = planted && restyle(playbook, planted);
      if (!text || !readable(text)) continue;
      tally.planted += 1;
      count("missed", findDrift(resealed(playbook, text), text).status !== "drift", name);
    }
    for (const [name, edit] of Object.entries(GRAPH_EDITS)) {
      const planted = edit(playbook);
      if (!planted) continue;
      tally.planted += 1;
      count("missed", findDrift(planted, python).status !== "drift", name);
    }
  }
  return Object.values(tally);
}
