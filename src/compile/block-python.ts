import { InputError } from "../platform/errors.ts";
import { didYouMean } from "../platform/text.ts";
import { displayName } from "../playbook/describe.ts";
import { Graph } from "../playbook/graph.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { normalisePython } from "../playbook/seal.ts";
import { compileLikeSaved } from "./editor-state.ts";
import { sourceMapOf } from "./source-map.ts";

/** The saved code, which is what runs; the graph's where the `.py` lacks it. */
export function blockPython(
  { playbook, python, pair }: { playbook: Playbook; python?: string; pair: { path: string } },
  wanted: string,
) {
  const block = wantedBlock(playbook, wanted, pair.path);
  const compiled = compileLikeSaved(playbook, python);
  const saved = new Map(
    sourceMapOf(compiled, normalisePython(python ?? "")).map(({ section, text }) => [section, text]),
  );
  const own = compiled.sections.filter((section) => section.block === block || section.role === "file");
  return {
    path: pair.path,
    block: block.data.functionName,
    python: own
      .map((section) => saved.get(section) || section.text)
      .join("")
      .trimEnd(),
  };
}

/** By its name, its id or its name on the canvas. */
export function wantedBlock(playbook: Playbook, wanted: string, path: string): Block {
  const graph = new Graph(playbook);
  const block =
    graph.named(wanted) ?? graph.block(wanted) ?? graph.blocks.find((candidate) => displayName(candidate) === wanted);
  if (!block) {
    const names = graph.blocks.map(({ data }) => data.functionName);
    throw new InputError(
      `${path}: has no block "${wanted}".${didYouMean(wanted, names) || ` Its blocks are: ${names.join(", ")}.`}`,
    );
  }
  return block;
}
