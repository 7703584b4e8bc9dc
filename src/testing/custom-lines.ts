// Which lines of a `.py` people wrote, as against the editor.
import { splitAtFunctions } from "../languages/python/outline.ts";
import { Graph } from "../playbook/graph.ts";
import type { Code } from "../run/program.ts";
import type { Loaded } from "../sources/load.ts";

const MARKER = /^\s*## (?:Global )?Custom Code (Start|End)/;

/** With no graph to say which functions were taken over, every line counts. */
export function customLinesOf({ python }: Code, loaded: Loaded | undefined): (line: number) => boolean {
  if (loaded?.kind !== "playbook" || loaded.playbook.coa.data.customCode) return () => true;
  const graph = new Graph(loaded.playbook);
  const isCustom: boolean[] = [];
  let isBetweenMarkers = false;
  for (const { name, text } of splitAtFunctions(`\n${python}`, (name) => graph.ownerOf(name) !== undefined)) {
    const owner = graph.ownerOf(name);
    const isTakenOver = !!(owner?.role === "join" ? owner.block.joinCustomCode : owner?.block.customCode);
    for (const line of text.replace(/\n$/, "").split("\n")) {
      const marker = MARKER.exec(line);
      if (marker) isBetweenMarkers = marker[1] === "Start";
      // A block's first lines run whenever the file is loaded, and so say nothing of the tests.
      isCustom.push(isBetweenMarkers || (isTakenOver && !/^(@|def )/.test(line)));
    }
  }
  return (line) => isCustom[line] ?? false;
}
