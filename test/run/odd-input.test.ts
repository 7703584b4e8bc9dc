import fc from "fast-check";
import { expect, test } from "vitest";
import { checked } from "../../src/author/mistakes.ts";
import { runText } from "../../src/operations/run/run-text.ts";
import { PLAIN } from "../../src/platform/terminal.ts";
import { PHANTOM_FUNCTIONS } from "../../src/playbook/phantom/functions.ts";
import { scenario } from "../../src/run/scenario.ts";
import { printPythonJson } from "../../src/run/soar/python-json.ts";
import { Simulation } from "../../src/run/soar/simulation.ts";
import { CannotRun, PythonError } from "../../src/run/soar/stops.ts";
import { damaged, FUZZING, ODD, ROUNDS, unlessRefused } from "../support/odd.ts";

const GIVEN = {
  container: {
    id: 3,
    name: "A",
    severity: "low",
    tags: ["a"],
    custom_fields: { a: 1 },
    data: {},
    due_time: "2027-01-02",
  },
  artifacts: [
    { id: 4, label: "event", severity: "low", tags: ["a"], cef: { ip: "192.0.2.1", ports: [1] }, cef_types: {} },
  ],
  inputs: { ip: ["192.0.2.1"] },
  lists: { hosts: [["a", 1]] },
  tasks: [{ name: "Look", notes: [], phase: 1 }],
  vault: [{ name: "a.txt", content: "a" }],
  now: "2027-01-01T00:00:00Z",
  order: 3,
  mocks: { look: { when: { ip: "a" }, data: [{ score: 1 }], summary: { score: 1 } }, ask: { answers: ["Yes"] } },
};
const DATAPATHS = [
  ...["artifact:*.cef.ip", "artifact:*.cef.ports.*", "container:custom_fields.a", "playbook_input:ip"],
  ...["look:action_result.data.*.score", "look:artifact:*.id", "custom_list:hosts", "note:formatted_data.*"],
  "filtered-data:keep:condition_1:artifact:*.cef.ip",
];
const [IP, , , , SCORE] = DATAPATHS;
const CALLS: [string, object][] = [
  ["act", { action: "whois", parameters: [{ ip: "a", context: { artifact_id: 4 } }], assets: ["a"], name: "look" }],
  ["act", { action: "whois", parameters: [{}], tags: ["a"], start_time: "2027-01-02", reviewer: "a", name: "b" }],
  [
    "collect2",
    { container: { id: 3 }, datapath: DATAPATHS, scope: "all", limit: 5, tags: ["a"], action_results: [{}] },
  ],
  ["collect", { container: { id: 3 }, datapath: IP, scope: "all", limit: 5 }],
  ["condition", { conditions: [[IP, "in", "custom_list:hosts"]], logical_operator: "or", name: "keep:condition_1" }],
  ["decision", { conditions: [[SCORE, ">", 0]], case_sensitive: true, delimiter: "," }],
  ["format", { template: "%%\n{0} {1}\n%%", parameters: [IP, SCORE], name: "note", separator: ",", drop_none: true }],
  ["playbook", { playbook: "local/look", container: { id: 3 }, inputs: { a: 1 }, name: "child" }],
  ["custom_function", { custom_function: "local/look", parameters: [{ a: 1 }], name: "f" }],
  ["add_artifact", { container: 3, raw_data: {}, cef_data: { a: 1 }, label: "a", name: "a", severity: "high" }],
  ["update", { container: { id: 3 }, update_data: { name: "a", custom_fields: { a: 2 }, tags: ["b"] } }],
];

/** The calls are made as Python would make them, but in this process, where a crash costs no restart. */
function simulate(given: any, calls: [name: string, positional: unknown[], keywords: any][]) {
  const code = { kind: "playbook", name: "A", file: "A.py", python: "", functions: {} } as const;
  const nothing = () => undefined;
  const simulation = new Simulation(code, given, { callee: nothing, answer: nothing, writeFile: nothing }, true);
  const call = ([name, positional, keywords]: (typeof calls)[number]) => {
    try {
      printPythonJson([simulation.call("", name, positional, keywords)]);
    } catch (error) {
      if (!(error instanceof PythonError)) throw error;
    }
  };
  try {
    // The later turns see the results of the earlier ones.
    for (let turn = 0; simulation.next(); turn += 1) if (turn < 3) structuredClone(calls).forEach(call);
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
  }
  const result = JSON.parse(JSON.stringify(simulation.result()));
  runText({ name: "A", ...result }, PLAIN);
  return result;
}

test("no scenario, datapath or argument crashes the simulated SOAR", FUZZING, () => {
  const pieces = fc.constantFrom(...DATAPATHS.flatMap((path) => path.split(/\b/)), "__proto__", "length", "0");
  const spliced = fc
    .tuple(fc.constantFrom(...DATAPATHS), fc.nat(50), fc.nat(6), pieces)
    .map(([path, at, cut, piece]) => path.slice(0, at) + piece + path.slice(at + cut));
  const odd = [...ODD.filter((one) => one !== undefined), 3, 1e20, "__proto__", [[]], [{}], ["a"], { id: [] }, IP];
  const withOddPaths = [...odd, ...fc.sample(spliced, { seed: 1, numRuns: 20 * ROUNDS })];
  const call = fc.oneof(
    fc.constantFrom(...CALLS.map(([name, keywords]) => [name, [], keywords])),
    ...CALLS.map(([name, keywords]) =>
      fc.oneof(damaged(keywords, odd), damaged(keywords, withOddPaths)).map((given) => [name, [], given]),
    ),
    {
      weight: 8,
      arbitrary: fc.tuple(
        fc.constantFrom(...PHANTOM_FUNCTIONS),
        fc.array(fc.constantFrom(...odd), { maxLength: 6 }),
        fc.constant({}),
      ),
    },
  );
  let steps = 0;
  const property = fc.property(damaged(GIVEN, odd), fc.array(call, { maxLength: 4 }), (typed, calls: any) => {
    const given = unlessRefused(() => checked(scenario, typed));
    if (given) steps += simulate(given, [[CALLS[0][0], [], CALLS[0][1]], ...calls]).actions.length;
  });
  fc.assert(property, { seed: 1, numRuns: 600 * ROUNDS });
  expect(steps).toBeGreaterThan(300);
});
