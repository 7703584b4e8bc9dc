// What a page shows of each block: its settings in a reviewer's words, and its saved Python.
import { type Fact, factsOfBlock, linesOf, wordRoutes } from "../diff/added.ts";
import { targetName } from "../diff/graph-diff.ts";
import { fieldName, isCodeField, spelled } from "../diff/wording.ts";
import { splitAtFunctions } from "../languages/python/outline.ts";
import { lineAt } from "../platform/text.ts";
import { Graph } from "../playbook/graph.ts";
import type { Playbook } from "../playbook/schema.ts";
import type { BlockDetails, Setting } from "../render/page/block.ts";

/** By the block's id. Nothing is compiled, so without the `.py` there is only the code that the graph holds. */
export function blockDetailsOf({
  playbook,
  python,
}: {
  playbook: Playbook;
  python?: string;
}): Map<string, BlockDetails> {
  const graph = new Graph(playbook);
  const details = new Map<string, BlockDetails>();
  for (const block of graph.blocks) {
    const routes = wordRoutes(block, graph.edgesFrom(block), (id) => targetName(id, playbook));
    const flow: Setting[] = routes.length > 0 ? [{ name: "then", text: routes.join("; "), form: "prose" }] : [];
    // Its label is its heading.
    const facts = factsOfBlock(playbook, block).filter(({ path }) => fieldName(path) !== "label");
    details.set(block.id, { settings: [...facts.map(settingOf), ...flow], code: [] });
  }
  let firstLine = 1;
  for (const { name, text } of splitAtFunctions(python ?? "", (name) => graph.ownerOf(name) !== undefined)) {
    details.get(graph.ownerOf(name)?.block.id ?? "")?.code.push({ text, firstLine });
    firstLine += lineAt(text, text.length) - 1;
  }
  return details;
}

export function settingOf(fact: Fact): Setting {
  const { path, value } = fact;
  const [name, lines] = [fieldName(path), linesOf(fact)];
  if (lines && isCodeField(path)) return { name, text: lines.join("\n"), form: "python" };
  if (typeof value === "string" && /^(notes?|description)$/.test(String(path.at(-1))))
    return { name, text: value, form: "prose" };
  if (lines) return { name, text: lines.join("\n"), form: "text" };
  const items = Array.isArray(value) && value.length > 0 ? value.map((item) => spelled(item, true)) : [spelled(value)];
  return { name, text: items.join("\n"), form: "value" };
}
