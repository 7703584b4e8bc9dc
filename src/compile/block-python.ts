import { InputError } from "../platform/errors.ts";
import { didYouMean } from "../platform/text.ts";
import { displayName } from "../playbook/describe.ts";
import { Graph } from "../playbook/graph.ts";
import type { Playbook } from "../playbook/schema.ts";
import { normalisePython } from "../playbook/seal.ts";
import { compileLikeSaved } from "./fit.ts";
import { splitSaved } from "./saved-sections.ts";

/** The saved code, which is what runs; the graph's where the `.py` lacks it. */
export function blockPython(
  { playbook, python, pair }: { playbook: Playbook; python?: string; pair: { path: string } },
  wanted: string,
) {
  const graph = new Graph(playbook);
  const block =
    graph.named(wanted) ?? graph.block(wanted) ?? graph.blocks.find((candidate) => displayName(candidate) === wanted);
  if (!block) {
    const names = graph.blocks.map(({ data }) => data.functionName);
    throw new InputError(
      `${pair.path}: has no block "${wanted}".${didYouMean(wanted, names) || ` Its blocks are: ${names.join(", ")}.`}`,
    );
  }
  const { sections } = compileLikeSaved(playbook, python);
  const generated = new Set(sections.map(({ name }) => name));
  const saved = new Map(
    splitSaved(normalisePython(python ?? ""), (name) => generated.has(name)).map(({ name, text }) => [name, text]),
  );
  const own = sections.filter((section) => section.block === block || section.role === "file");
  return {
    path: pair.path,
    block: block.data.functionName,
    python: own
      .map(({ name, text }) => saved.get(name) || text)
      .join("")
      .trimEnd(),
  };
}
