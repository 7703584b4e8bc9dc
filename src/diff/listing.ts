// A playbook as lines for a line-by-line diff, such as git's: one fact each, with no positions, ids or noise.
import { essenceOfBlock, essenceOfSettings } from "../playbook/field-classes.ts";
import { Graph } from "../playbook/graph.ts";
import type { Playbook } from "../playbook/schema.ts";
import { factsOf, linesOf, wordRoutes } from "./added.ts";
import { subjectOf } from "./change.ts";
import { targetName } from "./graph-diff.ts";
import { fieldName, quoted, spelled, subjectName } from "./wording.ts";

export function listingOf(playbook: Playbook): string {
  const graph = new Graph(playbook);
  const nameOf = (id: string) => targetName(id, playbook);
  const blocks = graph.blocks.toSorted((a, b) => (a.data.functionName < b.data.functionName ? -1 : 1));
  const sections = blocks.map((block) => {
    const subject = subjectName(subjectOf(block));
    const routes = wordRoutes(block, graph.edgesFrom(block), nameOf).map((route) => `${subject}: ${route}`);
    return [subject, ...factLines(subject, essenceOfBlock(playbook, block)), ...routes];
  });
  return [factLines("playbook", essenceOfSettings(playbook)), ...sections]
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function factLines(subject: string, essence: unknown): string[] {
  const facts = factsOf(essence).filter(({ path }) => !/^(data\.)?(type|functionName)$/.test(path.join(".")));
  const named = facts.map((fact) => ({ fact, head: `${subject}: ${fieldName(fact.path)}` }));
  return named
    .sort((a, b) => (a.head < b.head ? -1 : 1))
    .flatMap(({ fact, head }) => {
      const lines = linesOf(fact);
      return lines ? [head, ...lines.map((line) => `    ${line}`)] : `${head} ${quoted(spelled(fact.value))}`;
    });
}
