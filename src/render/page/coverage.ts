// What no test reaches, drawn on the playbook.
import { count, lineAt } from "../../platform/text.ts";
import { functionName } from "../../playbook/blocks.ts";
import { branchLabels } from "../../playbook/describe.ts";
import { Graph } from "../../playbook/graph.ts";
import type { Block, Edge } from "../../playbook/schema.ts";
import type { Mark } from "../marks.ts";
import { pictureOf } from "../picture.ts";
import type { Setting } from "./block.ts";
import { type Html, html, isEmpty } from "./html.ts";
import { badge } from "./parts.ts";
import { branchesOf, type Drawn } from "./path.ts";
import { inReadingOrder, type Panel, viewerOf } from "./viewer.ts";

export interface Missed {
  blocks: string[];
  /** Counted from 1 in their block. */
  branches: { block: string; branch: number }[];
  /** Of the `.py`. */
  lines: number[];
}

const TESTS_NAMED = 10;

/** `reachedBy` has the names of the tests that entered each block. */
export function coverageViewOf(
  { name, playbook, details }: Drawn,
  missed: Missed,
  reachedBy: Map<string, string[]>,
  key: string,
): Html {
  const graph = new Graph(playbook);
  const blockMarks = new Map<string, Mark>();
  const edgeMarks = new Map<Edge, Mark>();
  const panels = graph.blocks.map((block): Panel => {
    const own = functionName(block);
    const tests = reachedBy.get(own);
    const mark = tests ? "taken" : missed.blocks.includes(own) ? "uncovered" : "not-taken";
    const branches = missed.branches.flatMap((one) => (one.block === own ? one.branch : []));
    blockMarks.set(block.id, mark);
    for (const edge of graph.edgesFrom(block)) {
      const isBranchMissed = branchesOf(edge).some((branch) => branches.includes(branch));
      const leadsToMissed = missed.blocks.includes(functionName(graph.block(edge.targetNode) as Block));
      edgeMarks.set(edge, isBranchMissed || leadsToMissed ? "uncovered" : mark);
    }

    const { settings = [], code = [] } = details.get(block.id) ?? {};
    const lines = missed.lines.filter((line) =>
      code.some(({ text, firstLine = 0 }) => line >= firstLine && line < firstLine + lineAt(text, text.length) - 1),
    );
    const label = (branch: number) => branchLabels(block, { conditions: [{ index: branch - 1 }] } as Edge)[0] ?? branch;
    const gaps = [
      ...branches.map((branch) => html`<p>No test takes the branch <code>${label(branch)}</code>.</p>`),
      ...(lines.length > 0 ? [html`<p>No test runs ${count(lines.length, "line")} of its code, marked ▶.</p>`] : []),
    ];
    return {
      id: block.id,
      notes: mark === "uncovered" ? html`<p>No test reaches it.</p>` : tests && gaps,
      status: tests && gaps.length > 0 && badge("partly covered", "warn"),
      details: { settings: [...(tests ? [testsSetting(tests)] : []), ...settings], code },
      markedLines: lines,
    };
  });
  const picture = pictureOf(name, playbook, { blockMarks, edgeMarks });
  const hasGaps = panels.some(({ notes }) => !isEmpty(notes));
  const intro = !hasGaps && html`<p>The tests leave no gap. Choose a block to see which of them reach it.</p>`;
  return viewerOf({ picture, panels: inReadingOrder(panels, picture), intro, key, noun: "gap" });
}

function testsSetting(tests: string[]): Setting {
  const more = tests.length > TESTS_NAMED ? [`and ${tests.length - TESTS_NAMED} more`] : [];
  return { name: "reached by", text: [...tests.slice(0, TESTS_NAMED), ...more].join("\n"), form: "text" };
}
