// All that a reviewer must see of a playbook or custom function that is new.
import { findDrift } from "../compile/drift.ts";
import { hunksBetween } from "../platform/hunks.ts";
import { Graph } from "../playbook/graph.ts";
import type { Playbook } from "../playbook/schema.ts";
import { normalisePython } from "../playbook/seal.ts";
import { factsOfPlaybook, wordAdded, wordFacts } from "./added.ts";
import { type Change, subjectOf } from "./change.ts";
import type { Version } from "./diff.ts";
import { documentText } from "./documents.ts";
import { ignoredChanges } from "./effects.ts";
import { targetName } from "./graph-diff.ts";
import { quoted } from "./wording.ts";

const whole = (text: string) => hunksBetween("", text);

export function contentsOf({ playbook, document, python }: Version): Change[] {
  if (playbook) return [...inGraph(playbook), ...ignoredChanges(undefined, playbook), ...beyondGraph(playbook, python)];
  const changes: Change[] = [];
  // A classic playbook's JSON is its drawing, which says less than its Python in many more lines.
  const settings = document && documentText({ ...document, coa: undefined, blockly_xml: undefined });
  if (settings) changes.push({ kind: "text", impact: "behaviour", message: "its settings", hunks: whole(settings) });
  if (python !== undefined) changes.push(code("", "its Python", normalisePython(python)));
  return changes;
}

function inGraph(playbook: Playbook): Change[] {
  const graph = new Graph(playbook);
  const blocks = graph.blocks.flatMap((node): Change[] => {
    const edges = graph.edgesFrom(node);
    const wording = wordAdded(playbook, node, edges, (id) => targetName(id, playbook));
    const isPlainEnd = node.type === "end" && wording.message === "added";
    return isPlainEnd ? [] : [{ kind: "added", ...subjectOf(node), impact: "behaviour", ...wording, node, edges }];
  });
  return [{ kind: "text", impact: "behaviour", ...wordFacts(factsOfPlaybook(playbook)) }, ...blocks];
}

/** SOAR runs the Python, so what the graph does not account for is shown as it is. */
function beyondGraph(playbook: Playbook, python: string | undefined): Change[] {
  if (python === undefined) return [code("", "it has no .py", "")];
  const { status, differences } = findDrift(playbook, python);
  if (status === "clean") return [];
  if (differences.length === 0)
    return [code("", "its Python, which the graph may not account for", normalisePython(python))];
  return differences.map(({ name, hunks, section }) => ({
    ...code(
      name,
      `${name ? `the Python of ${quoted(name)}` : "the top of the Python"} is not what the graph gives`,
      "",
    ),
    ...(section?.block && subjectOf(section.block)),
    hunks,
  }));
}

function code(name: string, message: string, text: string): Change {
  return { kind: "python", function: name, impact: "behaviour", message, ...(text && { hunks: whole(text) }) };
}
