// Whether some files hold a change, however it got there: they do if merging it into them would add nothing.

import { diff3Merge } from "node-diff3";
import { diffVersions } from "../diff/diff.ts";
import { mergePairs } from "../diff/merge/merge.ts";
import { soarJson } from "../playbook/json.ts";
import { playbookFrom } from "../playbook/parse.ts";
import { normalisePython } from "../playbook/seal.ts";
import { fingerprintOf, type PlaybookOrFunction, STAMPS } from "../sources/playbook-or-function.ts";

/** `reworked` means that some of it was changed again, and none is as it was before. */
export type Holding = "all" | "reworked" | "lacks some";

export function holdingOf(ours: PlaybookOrFunction, base: PlaybookOrFunction, theirs: PlaybookOrFunction): Holding {
  if (fingerprintOf(ours) === fingerprintOf(theirs)) return "all";
  if (fingerprintOf(ours) === fingerprintOf(base)) return "lacks some";
  if (ours.kind !== "playbook" || base.kind !== "playbook" || theirs.kind !== "playbook") {
    const merged = diff3Merge(linesOf(ours), linesOf(base), linesOf(theirs));
    if (merged.flatMap(({ ok, conflict }) => ok ?? conflict?.a ?? []).join("\n") !== linesOf(ours).join("\n"))
      return "lacks some";
    return merged.some(({ conflict }) => conflict) ? "reworked" : "all";
  }
  const { text, settled } = mergePairs({ base, ours, theirs }, new Map([["*", "ours"]]));
  if (diffVersions(ours, { ...ours, ...text, playbook: playbookFrom(text.json) }).changes.length > 0)
    return "lacks some";
  // A merge lets our position win without a word.
  const isMovedByBoth = Object.entries(theirs.playbook.coa.data.nodes).some(([id, block]) => {
    const places = [block, base.playbook.coa.data.nodes[id], ours.playbook.coa.data.nodes[id]];
    return places.every(Boolean) && new Set(places.map((one) => `${one?.x} ${one?.y}`)).size === 3;
  });
  return settled.length > 0 || isMovedByBoth ? "reworked" : "all";
}

function linesOf(item: PlaybookOrFunction): string[] {
  const fields = { ...(item.kind === "playbook" ? item.playbook : item.document), ...STAMPS };
  return `${soarJson(fields)}\n${normalisePython(item.python)}`.split("\n");
}
