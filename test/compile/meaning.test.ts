import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { GRAPH_EDITS, PYTHON_EDITS } from "../../bench/planted-edits.ts";
import { RESTYLES, resealed, restyled } from "../../bench/restyles.ts";
import { compile } from "../../src/compile/compile.ts";
import { describeDifferences } from "../../src/compile/describe-drift.ts";
import { findDrift } from "../../src/compile/drift.ts";
import { fixture } from "../support/cli.ts";
import { action, code, format, playbook } from "../support/graphs.ts";

const SAMPLES = ["Phishing_Triage", "Host_Isolation", "Incident_Summary", "Url_Reputation", "Finding_Response"].map(
  (name) => ({
    graph: JSON.parse(fixture(`playbooks/${name}.json`)),
    python: fixture(`playbooks/${name}.py`),
  }),
);
const sealedDrift = (graph, python) => findDrift(resealed(graph, python), python);

describe.each(Object.entries(RESTYLES))("with %s", (_, style) => {
  const changed = SAMPLES.filter(({ graph, python }) => restyled(graph, python, style) !== python);

  test("a sealed playbook is in a new style, and compiles to its own bytes", () => {
    expect(changed).not.toEqual([]);
    for (const { graph, python: original } of changed) {
      const python = restyled(graph, original, style);
      expect(sealedDrift(graph, python)).toMatchObject({ status: "unknown", doubt: "style", compiled: { python } });
    }
  });

  test("every planted edit is still drift", () => {
    for (const { graph, python } of changed) {
      const cases = [
        ...Object.values(PYTHON_EDITS).map((edit) => [graph, edit(python)]),
        ...Object.values(GRAPH_EDITS).map((edit) => [edit(graph), python]),
      ].filter((pair) => pair.every(Boolean));
      expect(cases.map(([own, text]) => sealedDrift(own, restyled(graph, text, style)).status)).toEqual(
        cases.map(() => "drift"),
      );
    }
  });
});

const GRAPH = playbook(
  [
    action(
      "look",
      "lookup ip",
      "intel",
      { ip: "artifact:*.cef.ip", port: "artifact:*.cef.port" },
      { required: ["ip"] },
    ),
    action("other", "lookup ip", "intel", { ip: "1.1.1.1" }),
    code("work", ["look:action_result.message"], ["low", "high"], "    work__low = min(look_result_message)\n"),
    format("text", "{0}", ["work:custom_function:low"], { advanced: { description: "Words it." } }),
  ],
  ["start > look > work > text > end", "start > other > work"],
  { coa: { schema: "5.0.22" } },
);
const PYTHON = compile(GRAPH).python;

function edited(from: string | RegExp, to: string): string {
  const python = PYTHON.replace(from, to);
  expect(python).not.toBe(PYTHON);
  return python;
}

test.each([
  ["no markers around custom code", / +#+\n +## Custom Code (Start|End)\n +#+\n/g, ""],
  ["no decorators", /@phantom.playbook_block\(\)\n/g, ""],
  ["other quotes in custom code", "min(look_result_message)", "min( look_result_message, )"],
  ["brackets in custom code", "min(look_result_message)", "(\n        min(look_result_message)\n    )"],
  ["brackets around a loop's variable", /for (\w+_item) in/, "for (\n        $1\n    ) in"],
  ["an argument by keyword", 'phantom.act("lookup ip", parameters', 'phantom.act(action="lookup ip", parameters'],
  [
    "a row that is skipped early",
    /if (\S+) is not None:\n([\s\S]*?\}\)\n)/,
    "if $1 is None:\n            continue\n        else:\n$2",
  ],
])("%s is style", (_, from, to) => {
  expect(sealedDrift(GRAPH, edited(from, to))).toMatchObject({ doubt: "style", differences: [] });
});

test.each([
  ['assets=["intel"]', 'assets=["test"]', 'for the asset, the graph has `"intel"` but the Python has `"test"`'],
  [
    /\[0\],(\n.*)\[1\],/,
    "[1],$1[0],",
    "for the parameter ip, the graph has `artifact:*.cef.ip` but the Python has `artifact:*.cef.port`",
  ],
  ["callback=join_work", "callback=work", "for what runs next, the graph has `join_work` but the Python has `work`"],
  [', name="look"', ', name="look", tags=["a"]', 'for the argument tags of phantom.act, only the Python has `["a"]`'],
  [
    "    parameters = []\n",
    '    parameters = []\n    phantom.comment(comment="x")\n',
    "only the Python has `phantom.comment()`",
  ],
  [
    "    parameters = []\n",
    "    import os\n    parameters = []\n",
    "code that no editor writes, only the Python has `import os`",
  ],
  [
    "    parameters = []\n",
    "    limit = 5\n    parameters = []\n",
    "the values that it prepares, only the Python has `5`",
  ],
  ["    parameters = []\n", "      parameters = []\n", "code that no editor writes"],
  ["import json\n", "import json\nimport os\n", "only the Python has `import os`"],
  ["] is not None:", "] is None:", "the rows that give the parameters"],
  ["in container_artifact_data:", "in container_artifact_data[:1]:", "code that no editor writes"],
  [
    '"artifact:*.id"]',
    '"artifact:*.id","artifact:*.tags.*"]',
    "for what it reads, only the Python has `artifact:*.tags.*`",
  ],
  ['"artifact:*.id"]', '"artifact:*.id"], scope="all"', "for the scope"],
  [
    /container_artifact_item\[(\d)\]/g,
    "container_artifact_data[0][$1]",
    "the Python has `the first artifact:*.cef.ip`",
  ],
  [/action_names=\["look", "other"\]/, 'action_names=["look"]', 'only the graph has `"other" has finished`'],
  ["json.dumps(work__low)", "json.dumps(work__high)", "the graph has `work__low, as the custom code leaves it`"],
  [/look_result_message =/, "messages =", "the graph has `look_result_message, as the custom code leaves it`"],
  ["min(look_result_message)", "min(look_result_message),", "in the custom code"],
  ["min(look", "max(look", "in the custom code, the graph has `work__low = min("],
  ["    text(container=container)\n", "    return\n    text(container=container)\n", "code that no editor writes"],
  ["def look(action=None, success=None", "def look(success=None, action=None", "the function's parameters"],
  ["# Words it.", "# Other words.", "for the description, the graph has `Words it.` but the Python has `Other words.`"],
])("a fresh seal does not excuse %s as %s", (from, to, message) => {
  const { status, differences } = sealedDrift(GRAPH, edited(from, to));
  expect([status, describeDifferences(differences).map((one) => one.message)]).toEqual([
    "drift",
    [expect.stringContaining(message)],
  ]);
});

test("one cause in many functions is reported once", () => {
  const { differences } = sealedDrift(GRAPH, edited(/"intel"/g, '"test"'));
  expect(describeDifferences(differences).map(({ message }) => message)).toEqual([
    expect.stringContaining("(likewise in other)"),
  ]);
});

test("no damage to the Python makes the comparison fail", () => {
  const pieces = fc.constantFrom(
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ":",
    ",",
    "\n",
    "    ",
    " for ",
    " if ",
    "not ",
    "=",
    '"',
    "f",
    "*",
    "",
  );
  fc.assert(
    fc.property(fc.nat(PYTHON.length), fc.nat(12), fc.array(pieces, { maxLength: 3 }), (at, length, inserted) => {
      const python = PYTHON.slice(0, at) + inserted.join("") + PYTHON.slice(at + length);
      describeDifferences(sealedDrift(GRAPH, python).differences);
    }),
    { seed: 1, numRuns: 1500 },
  );
});
