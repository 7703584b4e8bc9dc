import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { EditRefused } from "../../src/author/edit-pair.ts";
import { Mistakes } from "../../src/author/mistakes.ts";
import { findDrift } from "../../src/compile/drift.ts";
import { topLevelStatements } from "../../src/languages/python/outline.ts";
import { Graph } from "../../src/playbook/graph.ts";
import { sealState } from "../../src/playbook/seal.ts";
import { editFor, FORK, payloadOf, working } from "./random-edits.ts";
import { built, edited, flowOf, node, nodesOf, saved } from "./samples.ts";

const FIXTURES = ["Phishing_Triage", "Url_Reputation", "Host_Isolation", "Finding_Response", "Incident_Summary"];

describe("any edits", () => {
  test("leave no drift and no dangling edge", () => {
    const ops = "add insert set remove connect disconnect rename paste settings move tidy".split(" ");
    const step = fc.tuple(fc.constantFrom(...ops), fc.nat(99), fc.nat(99), fc.nat(99));
    const applied = new Set<string>();
    const property = fc.property(
      fc.constantFrom(...FIXTURES),
      fc.array(step, { minLength: 4, maxLength: 12 }),
      (name, steps) => {
        let pair = saved(name);
        for (const chosen of steps) {
          try {
            pair = edited(pair, editFor(pair, chosen));
            applied.add(chosen[0]);
          } catch (error) {
            if (!(error instanceof Mistakes || error instanceof EditRefused)) throw error;
          }
          expect(findDrift(pair.playbook, pair.python).status).toBe("clean");
          expect(sealState(pair.playbook, pair.python)).toBe("holds");
          expect(new Graph(pair.playbook).danglingEdges).toEqual([]);
          for (const { sourceNode, conditions = [] } of pair.playbook.coa.data.edges) {
            const own = pair.playbook.coa.data.nodes[sourceNode].data.conditions;
            expect(conditions.length > 0).toBe(own !== undefined);
            for (const { index } of conditions) expect(own[index]).toBeDefined();
          }
        }
      },
    );
    fc.assert(property, { seed: 4, numRuns: 150 });
    expect([...applied].sort()).toEqual(ops.toSorted());
  });

  test("renaming and renaming back restores the bytes", () => {
    const fresh = fc.stringMatching(/^zz[a-z0-9_]{0,12}$/);
    const property = fc.property(fc.constantFrom(...FIXTURES), fc.nat(), fresh, (playbook, at, to) => {
      const before = saved(playbook);
      const name = working(before)[at % working(before).length].data.functionName;
      const renamed = edited(before, { op: "rename", name, to });
      expect(renamed.python).toContain(`def ${to}(`);
      expect(renamed.json).not.toContain(`"${name}:`);
      const after = edited(renamed, { op: "rename", name: to, to: name });
      expect([after.json, after.python]).toEqual([before.json, before.python]);
    });
    fc.assert(property, { seed: 4, numRuns: 60 });
  });
});

test("set changes one field, and keeps the saved key order and every other block", () => {
  const before = built(FORK);
  const after = edited(before, { op: "set", name: "locate", block: { parameters: { zone: "b" } } });
  expect(after.python).toBe(before.python.replace('"zone": "a"', '"zone": "b"'));
  expect(after.python).toMatch(/"zone".*\n.*"ip"/);
  expect(after.json.replace(/"hash".*/, "")).toBe(
    before.json.replace('"zone": "a"', '"zone": "b"').replace(/"hash".*/, ""),
  );
});

test("set keeps what the short form does not show", () => {
  const before = built(FORK.replace("asset: geo,", "asset: geo, extra: {data: {future: 1}},"));
  const { data } = node(
    edited(before, { op: "set", name: "locate", block: { asset: "other", parameters: { zone: null } } }),
    "locate",
  );
  expect(data).toMatchObject({ future: 1, connectorConfigs: ["other"] });
  expect(Object.keys(data.parameters)).toEqual(["ip"]);
});

test("edges and readers follow a filter's branches to their new places", () => {
  const branches = [
    { name: "new", if: "container:id > 0" },
    { name: "urls", if: "artifact:*.cef.url != None" },
    { name: "ips", if: 'artifact:*.cef.ip != ""' },
  ];
  const after = edited(built(FORK), { op: "set", name: "pick", block: { branches } });
  expect(flowOf(after)).toEqual(expect.arrayContaining(["pick>locate 3", "pick>scan 2"]));
  expect(node(after, "locate").data.parameters.ip).toContain(":condition_3:");
  expect(() => edited(after, { op: "set", name: "pick", block: { branches: branches.slice(0, 2) } })).toThrow(
    /locate reads .*would remove/,
  );
});

test("insert takes the edge's place, and remove with reconnect undoes it", () => {
  const before = built(FORK);
  const inserted = edited(before, {
    op: "insert",
    name: "Say So",
    block: { type: "format", template: "x" },
    from: "pick",
    to: "scan",
  });
  expect(flowOf(inserted)).toEqual(expect.arrayContaining(["pick>say_so 2", "say_so>scan"]));
  expect(node(inserted, "say_so").data.advanced.customName).toBe("Say So");
  expect(nodesOf(inserted).slice(0, -1)).toEqual(nodesOf(before));
  expect(
    topLevelStatements(inserted.python)
      .filter(({ text }) => !before.python.includes(text))
      .map(({ name }) => name),
  ).toEqual(["pick", "say_so"]);
  expect(edited(inserted, { op: "remove", name: "say_so", reconnect: true }).json).toBe(before.json);
});

test("rename follows into custom code, and reports what that still mentions", () => {
  const after = edited(built(FORK), { op: "rename", name: "scan", to: "check_url" });
  expect(node(after, "sum").data.inputParameters).toEqual(["check_url:action_result.status"]);
  expect(node(after, "check_url").data.advanced.customName).toBe("check url");
  expect(node(after, "sum").userCode).toContain("phantom.debug(check_url_result_item_0)");
  const commented = edited(
    built(FORK),
    { op: "set", name: "sum", block: { code: "pass  # after scan" } },
    { op: "rename", name: "scan", to: "look" },
  );
  expect(commented.notes).toEqual(["The custom code of sum still mentions scan: pass  # after scan"]);
});

test("paste numbers taken names, and stores nodes as the playbook's own editor would", () => {
  const after = edited(built(FORK.replace("7.1", "6.0")), {
    op: "paste",
    payload: payloadOf(built(FORK), "locate", "scan", "sum"),
    after: "sum",
  });
  expect(flowOf(after)).toEqual(expect.arrayContaining(["sum>scan_1", "sum>locate_1", "scan_1>sum_1"]));
  expect(node(after, "sum_1").data).toMatchObject({
    inputParameters: ["scan_1:action_result.status"],
    advanced: { notRequiredJoins: ["scan_1"] },
  });
  expect(node(after, "scan_1").data.loop).toBeUndefined();
});

test("settings merge, inputs and outputs included", () => {
  const before = saved("Url_Reputation");
  const { coa, category } = edited(before, {
    op: "settings",
    settings: { category: "New", inputs: { depth: {} }, outputs: { report: null } },
  }).playbook;
  expect(category).toBe("New");
  expect(coa.input_spec).toEqual([...before.playbook.coa.input_spec, { contains: [], description: "", name: "depth" }]);
  expect(coa.output_spec).toEqual(before.playbook.coa.output_spec.filter(({ name }) => name !== "report"));
});

test("tidy puts every block below those that lead to it, and none on another", () => {
  const pair = edited(saved("Phishing_Triage"), { op: "tidy" });
  const { nodes, edges } = pair.playbook.coa.data;
  for (const { sourceNode, targetNode } of edges) expect(nodes[targetNode].y).toBeGreaterThan(nodes[sourceNode].y);
  for (const a of nodesOf(pair))
    expect(nodesOf(pair).filter((b) => a.y === b.y && Math.abs(a.x - b.x) < 240)).toEqual([a]);
});

test.each([
  [{ op: "conect" }, 'Did you mean "connect"?'],
  [{ op: "remove", name: "scna" }, 'Did you mean "scan"?'],
  [{ op: "remove", name: "start" }, "keeps its Start and End"],
  [{ op: "connect", from: "pick", to: "sum" }, "Say which branch of pick: 1 or ips, 2 or urls"],
  [{ op: "connect", from: "sum", to: "start" }, "Nothing can lead to Start"],
  [{ op: "disconnect", from: "pick", to: "scan", branch: "ips" }, "no edge from pick to scan on branch 1"],
  [{ op: "rename", name: "scan", to: "Locate" }, "already a block named locate"],
  [{ op: "rename", name: "scan", to: "class" }, "cannot name a function"],
  [{ op: "set", name: "scan", block: { assets: "x" } }, 'Did you mean "asset"?'],
])("%j is refused", (edit, message) => {
  expect(() => edited(built(FORK), edit)).toThrow(message);
});

test("connecting a decision's else branch adds that branch", () => {
  const pair = built(`
start: ask
blocks:
  ask: {type: decision, branches: [{name: high, if: "container:severity == high", next: note}]}
  note: {type: format, template: x, next: end}
`);
  const after = edited(pair, { op: "connect", from: "ask", to: "end", branch: "else" });
  expect(node(after, "ask").data.conditions).toMatchObject([{ type: "if", customName: "high" }, { type: "else" }]);
  const graph = new Graph(after.playbook);
  const targets = [0, 1].map((branch) => graph.successors(node(after, "ask"), branch).map(({ type }) => type));
  expect(targets).toEqual([["format"], ["end"]]);
});
