import { expect, test } from "vitest";
import { GRAPH_EDITS, PYTHON_EDITS } from "../../bench/planted-edits.ts";
import { adopt } from "../../src/compile/adopt.ts";
import { compile } from "../../src/compile/compile.ts";
import { findDrift } from "../../src/compile/drift.ts";
import { sealOf } from "../../src/playbook/seal.ts";
import { fixture } from "../support/cli.ts";
import { action, code, playbook } from "../support/graphs.ts";

const saved = (name: string) => ({
  graph: JSON.parse(fixture(`playbooks/${name}.json`)),
  python: fixture(`playbooks/${name}.py`),
});
const mail = playbook([action("mail", "send email", "smtp", { to: "artifact:*.cef.to", subject: "artifact:*.name" })]);
const pairs = () => [
  saved("Phishing_Triage"),
  saved("Url_Reputation"),
  { graph: structuredClone(mail), python: compile(mail).python },
];
const codeLines = (python: string) =>
  python
    .split("\n")
    .filter((line) => /^\s*[^\s#]/.test(line))
    .sort();

test.each(Object.entries(PYTHON_EDITS))(
  "a Python edit is drift under a fresh seal, and survives adoption: %s",
  (_name, edit) => {
    const edited = pairs().flatMap(({ graph, python }) =>
      edit(python) ? { graph, python: edit(python) as string } : [],
    );
    expect(edited).not.toEqual([]);
    for (const { graph, python } of edited) {
      graph.coa.data.hash = sealOf(python);
      const drift = findDrift(graph, python);
      expect(drift.status).toBe("drift");
      const { compiled, adoptions } = adopt(graph, python, drift);
      expect(adoptions.map(({ as }) => as)).not.toContain("file");
      expect(codeLines(compiled.python)).toEqual(codeLines(python));
    }
  },
);

test.each(Object.entries(GRAPH_EDITS))("a graph edit is drift under a good seal: %s", (_name, edit) => {
  const verdicts = pairs().flatMap(({ graph, python }) =>
    edit(graph) ? findDrift(edit(graph) as any, python).status : [],
  );
  expect(new Set(verdicts)).toEqual(new Set(["drift"]));
});

test("another key order is clean, though it renumbers the rows", () => {
  const python = compile(mail, { keyOrder: new Map([["2", ["subject", "to"]]]) }).python;
  expect(python).toContain('"subject": container_artifact_item[0]');
  expect(findDrift(mail, python).status).toBe("clean");
});

test("stripped line ends are clean, unless a string could have held the spaces", () => {
  const strip = (python: string) => python.replace(/ +$/gm, "");
  const { graph, python } = saved("Url_Reputation");
  expect(strip(python)).not.toBe(python);
  expect(findDrift(graph, strip(python)).status).toBe("clean");
  const spaced = playbook([code("work", [], [], '    text = """a  \n"""\n')]);
  expect(findDrift(spaced, strip(compile(spaced).python)).status).toBe("drift");
});

test.each([
  ["an import", "import json\n", "import json\nimport os\n", ["global"], "import os"],
  ["the docstring", "Isolates the", "Cuts off the", ["description"], "Cuts off the"],
  ["a constant between functions", "def leave_comment", "LIMIT = 3\n\ndef leave_comment", ["global"], "LIMIT = 3"],
  ["a removed import", "import json\n", "", ["file"], "phantom\nfrom datetime"],
  [
    "a statement that needs a block",
    "def on_finish",
    "alias = isolate_host\n\ndef on_finish",
    ["file"],
    "alias = isolate_host",
  ],
  [
    "a removed function",
    /def leave_comment[\s\S]*?return\n\n\n/,
    "",
    ["file"],
    "callback=leave_comment)\n\n    return\n\n\ndef on_finish",
  ],
])("adopting %s", (_name, text, replacement, places, kept) => {
  const { graph, python: original } = saved("Host_Isolation");
  const python = original.replace(text, replacement);
  const { compiled, adoptions } = adopt(graph, python, findDrift(graph, python));
  expect(adoptions.map(({ as }) => as)).toEqual(places);
  expect(compiled.python).toContain(kept);
});

test("an edited join becomes the join's custom code", () => {
  const { graph, python: original } = saved("Phishing_Triage");
  const python = original.replace(', action_names=["look_up_domain"]', "");
  const { compiled, adoptions } = adopt(graph, python, findDrift(graph, python));
  expect(adoptions).toEqual([{ name: "join_is_malicious", as: "join" }]);
  expect(codeLines(compiled.python)).toEqual(codeLines(python));
});

test("a converted playbook is unknown, with the reason", () => {
  const converted = { ...mail, coa: { ...mail.coa, data: { ...mail.coa.data, origin: { playbook_id: 7 } } } };
  expect(findDrift(converted, fixture("classic/Close_Duplicates.py"))).toMatchObject({
    status: "unknown",
    reason: expect.stringContaining("classic editor"),
  });
});

test("a newer schema may add to a call, but not change a value", () => {
  const newer = { ...mail, coa: { ...mail.coa, schema: "5.0.40" } };
  const { python } = compile(newer);
  expect(findDrift(newer, python).status).toBe("clean");
  expect(findDrift(newer, python.replace("assets=", "priority=3, assets=")).status).toBe("unknown");
  expect(findDrift(newer, python.replace("smtp", "relay")).status).toBe("drift");
});
