import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { WORKING_KINDS } from "../../src/author/blocks/kinds.ts";
import { selectionOf } from "../../src/author/clipboard/copy.ts";
import { encodePayload } from "../../src/author/clipboard/payload.ts";
import { Mistakes } from "../../src/author/mistakes.ts";
import { findDrift } from "../../src/compile/drift.ts";
import { topLevelStatements } from "../../src/languages/python/outline.ts";
import { Graph } from "../../src/playbook/graph.ts";
import { sealState } from "../../src/playbook/seal.ts";
import { built, edited, flowOf, node, nodesOf, saved } from "./samples.ts";

const FIXTURES = ["Phishing_Triage", "Url_Reputation", "Host_Isolation", "Finding_Response", "Incident_Summary"];
const working = (pair: any) => nodesOf(pair).filter(({ type }) => type !== "start" && type !== "end");
const payloadOf = (pair: any, ...names: string[]) =>
  encodePayload(
    selectionOf(
      pair.playbook,
      names.map((name) => node(pair, name)),
    ),
  );

const FORK = `
soar: 7.1
start: pick
blocks:
  pick:
    type: filter
    branches:
      - {name: ips, if: 'artifact:*.cef.ip != ""', next: locate}
      - {name: urls, if: 'artifact:*.cef.url != ""', next: scan}
  locate: {type: action, action: geolocate ip, asset: geo, parameters: {zone: a, ip: "filtered-data:pick:condition_1:artifact:*.cef.ip"}, next: sum}
  scan: {type: action, action: scan url, asset: vt, parameters: {url: "filtered-data:pick:condition_2:artifact:*.cef.url"}, next: sum}
  sum: {type: code, optional: scan, inputs: ["scan:action_result.status"], code: "phantom.debug(scan_result_item_0)", next: end}
`;

describe("any edits", () => {
  /** Picks are taken modulo what the playbook has by then, so most edits are valid. */
  function editFor(pair: any, [op, a, b, c]: [string, number, number, number]): object {
    const pick = (items: any[], at: number) => items[at % items.length];
    const name = pick(working(pair), a)?.data.functionName ?? "none";
    const source = pick(nodesOf(pair), b);
    const from = source.data.functionName;
    const branch = source.data.conditions && (c % source.data.conditions.length) + 1;
    const [edgeFrom, edgeTo] = (pick(flowOf(pair), a) ?? "none>none").split(/[> ]/);
    const kind = pick(WORKING_KINDS, c);
    const block = { type: kind.name, ...kind.example };
    const branches = [{ if: `container:id == ${a}` }, { if: "container:name != x", next: "end" }].slice(0, (b % 2) + 1);
    return {
      add: { op, block, after: from, branch },
      insert: { op, block, from: edgeFrom, to: edgeTo },
      set: {
        op,
        name,
        block: pick([{ description: `Step ${c}` }, block, { branches }, { next: from }, { optional: from }], b),
      },
      remove: { op, name, reconnect: c % 2 === 0 },
      connect: { op, from, to: name, branch },
      disconnect: { op, from: edgeFrom, to: edgeTo },
      rename: { op, name, to: `step ${c}` },
      paste: { op, payload: payloadOf(built(FORK), "pick", "scan", "sum"), after: from, branch },
      settings: { op, settings: { outputs: { [`out_${c % 3}`]: "container:id" }, tags: [`t${c}`] } },
      move: { op, name, x: b, y: c },
      tidy: { op },
    }[op] as object;
  }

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
            if (!(error instanceof Mistakes)) throw error;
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

test("rename reports what custom code still mentions", () => {
  const after = edited(built(FORK), { op: "rename", name: "scan", to: "check_url" });
  expect(node(after, "sum").data.inputParameters).toEqual(["check_url:action_result.status"]);
  expect(node(after, "check_url").data.advanced.customName).toBe("check url");
  expect(after.notes).toEqual(["The custom code of sum still mentions scan: phantom.debug(scan_result_item_0)"]);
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
