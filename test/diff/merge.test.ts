import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findDrift } from "../../src/compile/drift.ts";
import { mergePairs } from "../../src/diff/merge/merge.ts";
import { conflictId, SPEC_FIELDS } from "../../src/diff/merge/spec-field.ts";
import { blocksNamedBy } from "../../src/playbook/datapath.ts";
import { Graph } from "../../src/playbook/graph.ts";
import { parseDocument } from "../../src/playbook/parse.ts";
import { referencesOf } from "../../src/playbook/references.ts";
import { sealState } from "../../src/playbook/seal.ts";
import { renameBlocks } from "../../src/refactor/rename.ts";
import { code, decision, format } from "../support/graphs.ts";
import {
  add,
  blocksIn,
  connect,
  disconnect,
  edited,
  edits,
  firewall,
  graphs,
  moveAll,
  named,
  RUNS,
  remove,
  saved,
} from "./versions.ts";

type Edit = (graph: any) => unknown;
const base = saved(firewall());

function mergeSaved(sides: any, choices = {}) {
  const merged = mergePairs(sides, new Map(Object.entries(choices)) as any);
  const { playbook } = parseDocument(merged.text.json, "merged.json") as any;
  return { ...merged, playbook, ids: merged.conflicts.map(({ id }) => id) };
}

function merge(ours: Edit, theirs: Edit, choices = {}) {
  const merged = mergeSaved({ base, ours: saved(edited(ours)), theirs: saved(edited(theirs)) }, choices);
  expectSound(merged);
  return merged;
}

function expectSound({ playbook, text }: any) {
  const graph = new Graph(playbook);
  const read = graph.blocks
    .flatMap((block) => referencesOf(playbook, block))
    .flatMap(({ datapath }) => blocksNamedBy(datapath));
  expect(read.filter((name) => !graph.named(name))).toEqual([]);
  expect(graph.danglingEdges).toEqual([]);
  expect(new Set(graph.blocks.map(({ data }) => data.functionName)).size).toBe(graph.blocks.length);
  expect([findDrift(playbook, text.python).status, sealState(playbook, text.python)]).toEqual(["clean", "holds"]);
}

const next = (playbook: any, name: string, branch?: number) =>
  new Graph(playbook).successors(named(playbook, name), branch).map(({ data }) => data.functionName);
const asset =
  (name: string): Edit =>
  (graph) =>
    named(graph, "block_ip").data.connectorConfigs.fill(name);
const recode =
  (old: string, now: string): Edit =>
  (graph) => {
    named(graph, "tally").userCode = named(graph, "tally").userCode.replace(old, now);
  };

describe("laws", () => {
  test("merging with one side unchanged, or with both changed alike, gives the changed side byte for byte", () => {
    fc.assert(
      fc.property(graphs, edits, (graph, edit) => {
        const [base, changed] = [saved(graph), saved(edit(graph))];
        for (const [ours, theirs] of [
          [base, changed],
          [changed, base],
          [changed, changed],
        ]) {
          const { text, ids } = mergeSaved({ base, ours, theirs });
          expect({ ...text, ids }).toEqual({ json: changed.json, python: changed.python, ids: [] });
        }
      }),
      { ...RUNS, numRuns: 80 },
    );
  });

  test("a merge has no drift and no dangling reference, however its conflicts are settled", () => {
    let clean = 0;
    fc.assert(
      fc.property(
        graphs,
        edits,
        edits,
        fc.constantFrom({}, { "*": "ours" }, { "*": "theirs" }),
        (graph, ours, theirs, choices) => {
          const merged = mergeSaved(
            { base: saved(graph), ours: saved(ours(graph)), theirs: saved(theirs(graph)) },
            choices,
          );
          expectSound(merged);
          if (merged.conflicts.length + merged.settled.length === 0) clean += 1;
        },
      ),
      RUNS,
    );
    expect(clean).toBeGreaterThan(RUNS.numRuns / 2);
  });
});

describe("clean merges", () => {
  test("the side that rearranged the canvas keeps its layout, and the other its change", () => {
    const nudged: Edit = (graph) => [asset("fw_prod")(graph), Object.assign(named(graph, "lookup"), { x: 7 })];
    const { playbook, ids } = merge(nudged, moveAll);
    expect(ids).toEqual([]);
    expect(blocksIn(playbook).map(({ x }) => x)).toEqual(Array(8).fill(500));
    expect(named(playbook, "block_ip").data.connectorConfigs).toEqual(["fw_prod"]);
  });

  test("different lines of one block's code", () => {
    const { text, ids } = merge(recode("a = 1", "a = 10"), recode("a + b", "a * b"));
    expect(ids).toEqual([]);
    expect(text.python).toContain("    a = 10\n\n    b = 2\n\n    tally__total = a * b\n");
  });

  test("blocks added under one id and name are both kept, and datapaths and code follow the renamed one", () => {
    const adding =
      (value: number, after: string): Edit =>
      (graph) => {
        add(graph, code("code_1", [], ["out"], `    code_1__out = ${value}\n`), after);
        add(graph, format(`show_${value}`, "{0}", ["code_1:custom_function:out"]), "code_1");
      };
    const { playbook, text, ids } = merge(adding(1, "lookup"), adding(2, "summary"));
    expect(ids).toEqual([]);
    expect([next(playbook, "code_1"), next(playbook, "code_1_2")]).toEqual([["show_1"], ["show_2"]]);
    expect(named(playbook, "show_1").data.parameters).toEqual(["code_1:custom_function:out"]);
    expect(named(playbook, "show_2").data.parameters).toEqual(["code_1_2:custom_function:out"]);
    expect(text.python).toContain("    code_1_2__out = 2\n");
  });

  test("a new read follows the other side's rename", () => {
    const reading: Edit = (graph) =>
      add(
        graph,
        code("log", ["lookup:action_result.message"], [], "    print(lookup_result_message, lookup_table)\n"),
        "lookup",
      );
    const { playbook, ids } = merge((graph) => renameBlocks(graph, new Map([["lookup", "score"]])), reading);
    expect(ids).toEqual([]);
    expect(named(playbook, "log")).toMatchObject({
      data: { inputParameters: ["score:action_result.message"] },
      userCode: "    print(score_result_message, lookup_table)\n",
    });
  });

  test("the saved key order survives", () => {
    const state = { keyOrder: new Map([["2", ["depth", "ip"]]]) };
    const sides = { base, ours: saved(edited(asset("fw_prod"))), theirs: saved(edited(moveAll), state) };
    expect(mergeSaved(sides).text.python).toBe(saved(edited(asset("fw_prod")), state).python);
  });
});

describe("conflicts", () => {
  test("each is named by block and field, and settled on its own", () => {
    const sides = [1, 2].map(
      (n): Edit =>
        (graph) => [asset(`fw_${n}`)(graph), recode("b = 2", `b = ${n}0`)(graph)],
    ) as [Edit, Edit];
    expect(merge(...sides).conflicts).toMatchObject([
      {
        id: "block_ip.asset",
        block: "block_ip",
        message: "action `block_ip`: asset: ours has `fw_1`, theirs has `fw_2`",
      },
      { id: "tally.code", field: "code" },
    ]);
    const { text, ids } = merge(...sides, { "block_ip.asset": "theirs", "tally.code": "ours" });
    expect(ids).toEqual([]);
    expect(text.python).toMatch(/assets=\["fw_2"\].*b = 10/s);
  });

  test("one side reads a block that the other removed", () => {
    const removing: Edit = (graph) => [remove(graph, "summary"), connect(graph, "tally", "close_case")];
    const reading: Edit = (graph) =>
      Object.assign(named(graph, "close_case").data.values.set_status, { status: "summary:formatted_data" });
    const open = merge(removing, reading);
    expect(open.conflicts).toMatchObject([
      {
        block: "close_case",
        field: "calls.set_status.status",
        message: expect.stringContaining("ours removed the block `summary`"),
      },
    ]);
    expect([next(open.playbook, "tally"), next(open.playbook, "summary")]).toEqual([["summary"], ["close_case"]]);
    expect(merge(removing, reading, { "*": "ours" }).text.python).toBe(saved(edited(removing)).python);
  });

  const redirect =
    (target: string): Edit =>
    (graph) => [disconnect(graph, "is_bad", "on_finish"), connect(graph, "is_bad", target, 1)];
  const insert =
    (block: any): Edit =>
    (graph) => {
      disconnect(graph, "summary", "close_case");
      add(graph, block, "summary");
      connect(graph, block.data.functionName, "close_case", block.data.conditions && 0);
    };
  const addBranch: Edit = (graph) => {
    const { data } = decision("is_bad", [
      ["bad", ["lookup:action_result.summary.score", ">", "80"]],
      ["odd", ["container:label", "==", "x"]],
      ["fine"],
    ]);
    named(graph, "is_bad").data.conditions = data.conditions;
    graph.coa.data.edges.at(-1).conditions[0].index = 2;
  };

  test.each<[string, Edit, Edit]>([
    [
      "summary.template",
      (graph) => remove(graph, "summary"),
      (graph) => Object.assign(named(graph, "summary").data, { template: "New {0}" }),
    ],
    ["is_bad.next.2", redirect("summary"), redirect("close_case")],
    [
      "summary.next",
      insert(decision("is_allowed", [["yes", ["container:label", "==", "x"]]])),
      insert(format("note", "x")),
    ],
    ["is_bad.branches", addBranch, (graph) => connect(graph, "is_bad", "close_case", 1)],
    [
      "lookup.name",
      (graph) => renameBlocks(graph, new Map([["lookup", "a"]])),
      (graph) => renameBlocks(graph, new Map([["lookup", "b"]])),
    ],
    [
      "lookup.call",
      (graph) => Object.assign(named(graph, "lookup").data, { action: "whois" }),
      (graph) => Object.assign(named(graph, "lookup").data.parameters, { depth: "3" }),
    ],
    [
      "show.parameters.0",
      (graph) => [
        named(graph, "tally").data.outputVariables.fill("sum"),
        named(graph, "summary").data.parameters.fill("tally:custom_function:sum"),
      ],
      (graph) => add(graph, format("show", "{0}", ["tally:custom_function:total"]), "tally"),
    ],
  ])("%s", (id, ours, theirs) => {
    expect(merge(ours, theirs).ids).toEqual([id]);
    expect(merge(theirs, ours).ids).toEqual([id]);
    for (const side of ["ours", "theirs"]) expect(merge(ours, theirs, { [id]: side }).ids).toEqual([]);
  });
});

describe("the flow as a whole", () => {
  const parallel = edited((graph) => {
    for (const name of ["a", "b", "c"]) add(graph, format(name, "x"), "lookup");
    connect(graph, "a", "c");
  });
  const mergeOn = (ours: Edit, theirs: Edit, choices = {}) =>
    mergeSaved(
      { base: saved(parallel), ours: saved(edited(ours, parallel)), theirs: saved(edited(theirs, parallel)) },
      choices,
    );

  test("a cycle that neither side has is a conflict, and either side can keep its edge", () => {
    const sides: [Edit, Edit] = [(graph) => connect(graph, "c", "b"), (graph) => connect(graph, "b", "a")];
    const open = mergeOn(...sides);
    expect(open.conflicts).toMatchObject([
      { id: "c.cycle", message: expect.stringContaining("`c` → `b` → `a` → `c`") },
    ]);
    expect([next(open.playbook, "c"), next(open.playbook, "b")]).toEqual([["b"], []]);
    const { playbook, ids } = mergeOn(...sides, { "c.cycle": "theirs" });
    expect([ids, next(playbook, "c"), next(playbook, "b")]).toEqual([[], [], ["a"]]);
  });

  test("a cycle that one side drew is that side's business", () => {
    const { ids } = mergeOn(
      (graph) => connect(graph, "c", "a"),
      (graph) => connect(graph, "b", "a"),
    );
    expect(ids).toEqual([]);
  });

  test("no rewiring of two sides without cycles gives one, however it is settled", () => {
    const rechained = fc.shuffledSubarray(["a", "b", "c", "d", "e"], { minLength: 5 }).map((names) =>
      saved(
        edited((graph) => {
          for (const name of [...names].sort()) add(graph, format(name, "x"), "lookup");
          for (const [at, name] of names.slice(1).entries()) connect(graph, names[at], name);
        }),
      ),
    );
    const choices = fc.constantFrom({}, { "*": "ours" }, { "*": "theirs" });
    const acyclic = fc.property(rechained, rechained, rechained, choices, (base, ours, theirs, choices) => {
      const { playbook } = mergeSaved({ base, ours, theirs }, choices);
      for (const name of "abcde") {
        const later = new Set(next(playbook, name));
        for (const found of later) for (const further of next(playbook, found)) later.add(further);
        expect(later).not.toContain(name);
      }
    });
    fc.assert(acyclic, RUNS);
  });

  test("a block that loses its last way in is remarked on", () => {
    const { remarks } = mergeOn(
      (graph) => disconnect(graph, "a", "c"),
      (graph) => disconnect(graph, "lookup", "c"),
    );
    expect(remarks).toEqual(["after both sides' changes, no path from Start leads to `c`"]);
  });
});

describe("hand edits", () => {
  const handEdited = { ...base, python: base.python.replace('status="closed"', 'status="resolved"') };

  test("one survives the other side's moves, under a seal that does not vouch for it", () => {
    const { playbook, text, ids } = mergeSaved({ base, ours: saved(edited(moveAll)), theirs: handEdited });
    expect([ids, text.python, named(playbook, "lookup").x]).toEqual([[], handEdited.python, 500]);
    expect(sealState(playbook, text.python)).toBe("broken");
  });

  test("one conflicts with the other side's change of behaviour, and is kept until someone chooses", () => {
    const sides = { base, ours: saved(edited(asset("fw_prod"))), theirs: handEdited };
    expect(mergeSaved(sides)).toMatchObject({ ids: ["python"], text: { python: handEdited.python } });
    expect(mergeSaved(sides, { python: "ours" })).toMatchObject({ ids: [], text: { python: sides.ours.python } });
  });
});

test("a conflict calls each field what a spec calls it", () => {
  const schema = readFileSync("schemas/spec.schema.json", "utf8");
  expect(Object.values(SPEC_FIELDS).filter((name) => !schema.includes(`"${name}": {`))).toEqual([]);
  expect(
    ["b.values.list_merge.input_1", "b.conditions.0.comparisons.1.value", "playbook.customCode"].map(conflictId),
  ).toEqual(["b.inputs.input_1", "b.branches.0.if.1.value", "playbook.file_code"]);
});
