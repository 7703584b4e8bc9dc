import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { GRAPH_EDITS, PYTHON_EDITS } from "../../bench/planted-edits.ts";
import { applyChanges } from "../../src/diff/apply.ts";
import { diffVersions, layoutResult } from "../../src/diff/diff.ts";
import { diffGraphs } from "../../src/diff/graph-diff.ts";
import { isOnlyMoved } from "../../src/diff/only-moved.ts";
import { changeLines } from "../../src/diff/text.ts";
import { PLAIN } from "../../src/platform/terminal.ts";
import { sealOf } from "../../src/playbook/seal.ts";
import { renameBlocks } from "../../src/refactor/rename.ts";
import { fixture } from "../support/cli.ts";
import { action } from "../support/graphs.ts";
import {
  add,
  connect,
  disconnect,
  edited,
  edits,
  firewall,
  graphs,
  inEdgeOrder,
  moveAll,
  named,
  RUNS,
  remove,
  renumber,
  saved,
} from "./versions.ts";

const original = saved(firewall());
const against = (after: any) => {
  const diff = diffVersions(original, after);
  // The short cut may pass only what the verdict passes.
  if (isOnlyMoved(original, after)) expect(layoutResult(diff).status).toBe("pass");
  return { status: diff.status, lines: changeLines(diff.changes, PLAIN), verdict: layoutResult(diff).status };
};
const after = (edit: (graph: any) => unknown) => against(saved(edited(edit)));

describe("laws", () => {
  test("a playbook differs in nothing from itself, and in no behaviour from itself renumbered", () => {
    fc.assert(
      fc.property(graphs, edits, fc.nat(9), (graph, edit, by) => {
        const one = saved(edit(graph));
        expect(diffVersions(one, structuredClone(one))).toEqual({ status: "same", changes: [] });
        const renumbered = saved(edited((copy) => renumber(copy, by), one.playbook));
        expect(["same", "layout"]).toContain(diffVersions(one, renumbered).status);
      }),
      RUNS,
    );
  });

  test("applying the diff of A and B to A gives B, even for unrelated playbooks", () => {
    fc.assert(
      fc.property(graphs, graphs, edits, edits, (first, second, editA, editB) => {
        const a = editA(first);
        for (const b of [editB(first), editB(second)])
          expect(inEdgeOrder(applyChanges(a, diffGraphs(a, b)))).toEqual(inEdgeOrder(b));
      }),
      RUNS,
    );
  });
});

describe("wording", () => {
  test.each<[string, (graph: any) => unknown]>([
    [
      "action `block_ip`: asset `fw_test` to `fw_prod`",
      (graph) => named(graph, "block_ip").data.connectorConfigs.fill("fw_prod"),
    ],
    [
      "decision `is_bad`: the else branch now goes to `close_case` instead of End",
      (graph) => [disconnect(graph, "is_bad", "on_finish"), connect(graph, "is_bad", "close_case", 1)],
    ],
    [
      "decision `is_bad`: condition 1 `lookup:action_result.summary.score > 80` to `lookup:action_result.summary.score >= 80`",
      (graph) => Object.assign(named(graph, "is_bad").data.conditions[0].comparisons[0], { op: ">=" }),
    ],
    ["action `score_ip`: renamed from `lookup`", (graph) => renameBlocks(graph, new Map([["lookup", "score_ip"]]))],
    ["playbook: labels `*` to `events`", (graph) => graph.labels.fill("events")],
  ])("%s", (line, edit) => {
    expect(after(edit)).toEqual({ status: "behaviour", lines: [line], verdict: "fail" });
  });

  test("custom code gets a hunk", () => {
    const { lines } = after((graph) =>
      Object.assign(named(graph, "tally"), { userCode: "    a = 1\n\n    b = 3\n\n    tally__total = a + b\n" }),
    );
    expect(lines).toEqual(["code `tally`: custom code changed", "  -    b = 2", "  +    b = 3"]);
  });

  test("a new block is told in full, even when it takes the id of one that was removed", () => {
    const { lines } = after((graph) => {
      remove(graph, "close_case");
      add(graph, action("mail", "send email", "smtp", { to: "soc" }), "summary");
    });
    expect(lines).toEqual([
      "utility `close_case`: removed",
      "format `summary`: now goes to `mail` instead of `close_case`",
      "action `mail`: added, with action `send email`, app `smtp`, asset `smtp`, parameter to `soc`",
    ]);
  });
});

describe("the layout-only verdict", () => {
  test("passes moves, noise, key order and line ends", () => {
    const graph = edited((copy) => {
      moveAll(copy);
      copy.create_time = "2027-01-01T00:00:00+00:00";
      named(copy, "lookup").warnings = { config: ["Reconfigure"] };
    });
    const reordered = saved(graph, { keyOrder: new Map([["2", ["depth", "ip"]]]) });
    expect(reordered.python).not.toBe(original.python);
    expect(against({ ...reordered, python: `${reordered.python}\n`.replaceAll("\n", "\r\n") })).toEqual({
      status: "layout",
      lines: ["layout: moved 8 blocks; the Python lists some parameters in another order"],
      verdict: "pass",
    });
  });

  test.each<[string, string, (graph: any) => unknown]>([
    ["an unlisted setting", "behaviour", (graph) => Object.assign(graph, { run_as: "admin" })],
    ["an unlisted field of a block", "behaviour", (graph) => Object.assign(named(graph, "lookup").data, { x: 1 })],
    [
      "an unlisted field of an edge",
      "behaviour",
      (graph) => Object.assign(graph.coa.data.edges[0], { disabled: true }),
    ],
    [
      "a parameter named like noise",
      "behaviour",
      (graph) => Object.assign(named(graph, "lookup").data.parameters, { errors: "" }),
    ],
    ["a note", "notes", (graph) => Object.assign(named(graph, "lookup").data.advanced, { note: "Ask first" })],
    ["a description", "notes", (graph) => Object.assign(graph.coa.data, { description: "Blocks" })],
    ["a label", "notes", (graph) => Object.assign(named(graph, "is_bad").data.conditions[0], { customName: "evil" })],
    [
      "a loop that is off",
      "layout",
      (graph) => Object.assign(named(graph, "lookup").data, { loop: { enabled: false } }),
    ],
    ["renumbering", "layout", (graph) => renumber(graph, 1)],
  ])("fails %s", (_, status, edit) => {
    expect(after(edit)).toMatchObject({ status, verdict: "fail" });
  });

  const triage = {
    playbook: JSON.parse(fixture("playbooks/Phishing_Triage.json")),
    python: fixture("playbooks/Phishing_Triage.py"),
  };
  const twoColumns = saved(
    edited((graph) => Object.assign(named(graph, "lookup").data.parameters, { depth: "artifact:*.cef.hops" })),
  );
  const planted = [original, triage, twoColumns].flatMap((before) => [
    ...Object.entries(PYTHON_EDITS).map(([name, edit]) => ({
      name,
      before,
      playbook: before.playbook,
      python: edit(before.python),
    })),
    ...Object.entries(GRAPH_EDITS).map(([name, edit]) => ({
      name,
      before,
      playbook: edit(before.playbook),
      python: before.python,
    })),
  ]);

  test.each([...new Set(planted.map(({ name }) => name))])("fails the planted edit: %s", (name) => {
    const cases = planted.filter((edit) => edit.name === name && edit.playbook && edit.python);
    expect(cases.length).toBeGreaterThan(0);
    for (const { before, playbook, python } of cases) {
      const resealed = edited(({ coa }) => Object.assign(coa.data, { hash: sealOf(python) }), playbook);
      expect(diffVersions(before, { playbook: resealed, python }).status).toBe("behaviour");
    }
  });

  test("fails functions that were put in another order, and spaces that were stripped", () => {
    const [head, start, lookup, ...rest] = original.python.split(/(?=^@phantom)/m);
    expect(against({ ...original, python: [head, lookup, start, ...rest].join("") }).verdict).toBe("fail");
    expect(against({ ...original, python: original.python.replace("    return\n", "    return \n") })).toMatchObject({
      status: "notes",
      verdict: "fail",
    });
  });
});

describe("hand edits", () => {
  const changed = saved(edited((graph) => named(graph, "block_ip").data.connectorConfigs.fill("fw_prod")));

  test("one cannot hide behind a change of the graph and a fresh seal", () => {
    const python = changed.python.replace('status="closed"', 'status="open"');
    const { lines } = against({
      playbook: edited(({ coa }) => Object.assign(coa.data, { hash: sealOf(python) }), changed.playbook),
      python,
    });
    expect(lines).toContain("utility `close_case`: the Python of `close_case` was edited outside the graph");
    expect(lines).toContain('  +    phantom.set_status(container=container, status="open")');
  });

  test("one that a save dropped is reported", () => {
    const handEdited = { ...original, python: original.python.replace('status="closed"', 'status="open"') };
    expect(diffVersions(handEdited, changed).changes.at(-1)).toMatchObject({
      block: "close_case",
      message: "the Python of `close_case` now follows the graph, and did not before",
    });
  });

  test("an earlier change of the graph that reaches the Python only now is reported", () => {
    const uncompiled = {
      playbook: edited(({ coa }) => Object.assign(coa.data, { hash: sealOf(original.python) }), changed.playbook),
      python: original.python,
    };
    const later = saved(edited((graph) => graph.labels.fill("events"), changed.playbook));
    expect(diffVersions(uncompiled, later).changes.at(-1)).toMatchObject({ kind: "python", block: "block_ip" });
  });

  test("a change of the graph that never reached the Python is reported", () => {
    expect(against({ ...changed, python: original.python }).lines.at(-1)).toBe(
      "action `block_ip`: the Python of `block_ip` did not follow, so the old code still runs",
    );
  });
});

test.each([
  ["notes", undefined, "\n    # Write your custom code here...\n\n\n"],
  ["notes", undefined, "\n"],
  ["notes", "    a = 1\n    b = 2\n", "    a = 1  \n\n    b = 2\n"],
  ["behaviour", '    a = """x\n    y"""\n', '    a = """x\n\n    y"""\n'],
  ["behaviour", "    a = 1\n    b = 2\n", "    a = 1\n        b = 2\n"],
])("spacing in custom code counts as %s: %j to %j", (status, ...codes) => {
  const [before, after] = codes.map((userCode) =>
    saved(edited((graph) => Object.assign(named(graph, "lookup"), { userCode }))),
  );
  const diff = diffVersions(before, after);
  const words = status === "notes" ? "is spaced differently" : "changed";
  expect([diff.status, changeLines(diff.changes, PLAIN)[0]]).toEqual([
    status,
    `action \`lookup\`: custom code ${words}`,
  ]);
  expect(layoutResult(diff).status).toBe("fail");
});
