// Classic playbooks in `show`, `graph` and `query`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, Scratch } from "../support/cli.ts";

const def = (name: string, ...lines: string[]) =>
  `def ${name}(action=None, success=None, container=None, results=None, handle=None):\n${lines.map((line) => `    ${line}\n`).join("")}`;

const PYTHON = [
  "import phantom.rules as phantom\n",
  "def on_start(container):\n    outside(container=container)\n",
  def(
    "outside",
    'ids, rows = phantom.condition(container=container, conditions=[["artifact:*.cef.src", "!=", ""]], name="outside:condition_2")',
    "if ids or rows:",
    "    Look_Up(container=container)",
  ),
  def(
    "Look_Up",
    "rows = phantom.collect2(container=container, datapath=['artifact:*.id', 'artifact:*.cef.src'])",
    "parameters = []",
    "for row in rows:",
    "    parameters.append({'ip': row[1], 'depth': 2, 'context': {'artifact_id': row[0]}})",
    "phantom.act(\"lookup ip\", parameters=parameters, assets=['intel'], callback=Look_Up_callback)",
  ),
  def("Look_Up_callback", "is_bad(container=container)", "join_close(container=container)"),
  def(
    "is_bad",
    'matched = phantom.decision(container=container, conditions=[["Look_Up:action_result.summary.score", ">", 5]])',
    "if matched:",
    "    ask(container=container)",
    "    return",
    "# call connected blocks for 'else' condition 2",
    "wrap_up(container)",
  ),
  "def wrap_up(container):\n    join_close(container=container)\n",
  def("ask", 'user = "admin"', 'phantom.prompt2(container=container, user=user, message="Block?", callback=contain)'),
  def("contain", "# close(container=container)", 'phantom.playbook("local/Block", container=container)'),
  def("close", 'phantom.set_status(container=container, status="closed")'),
  def("join_close", "if phantom.completed(action_names=['Look_Up']):", "    close(container=container)"),
  "def on_finish(container, summary):\n    return\n",
].join("\n");

function classic(python = PYTHON): Scratch {
  const scratch = new Scratch();
  scratch.write("Old.json", readFileSync(join(ROOT, "fixtures/classic/Close_Duplicates.json"), "utf8"));
  if (python) scratch.write("Old.py", python);
  return scratch;
}

test.each([PYTHON, `\ufeff${PYTHON.replaceAll("\n", "\r\n")}`])(
  "show reads the blocks and edges from the Python (%#)",
  (python) => {
    const { blocks, edges } = classic(python).json(["show", "Old.json"]).result;
    expect(blocks.map(({ name, type, does }) => `${name} ${type} ${does}`.trim())).toEqual([
      "on_start start",
      'outside filter artifact:*.cef.src != ""',
      "Look_Up action lookup ip on intel",
      "is_bad decision Look_Up:action_result.summary.score > 5; else",
      "ask prompt asks admin",
      "contain playbook local/Block",
      "close utility set_status",
      "on_finish end",
    ]);
    expect(edges.map(({ from, to, branches }) => `${from} > ${to} ${branches}`.trim())).toEqual([
      "on_start > outside",
      "outside > Look_Up condition 2",
      "Look_Up > is_bad",
      "Look_Up > close",
      "is_bad > ask condition 1",
      "is_bad > close else",
      "ask > contain",
      "contain > on_finish",
      "close > on_finish",
    ]);
  },
);

test("a block's Python comes with its join", () => {
  expect(
    classic()
      .run(["show", "Old.py", "--block", "close"])
      .stdout.match(/^def \w+/gm),
  ).toEqual(["def close", "def join_close"]);
});

test("graph draws it", () => {
  expect(classic().run(["graph", "--format", "mermaid"]).stdout).toContain('b3 -->|"else"| b6');
  expect(classic().run(["graph"]).stdout).toContain("lookup ip on intel");
});

test("query sees what the code collects, and points at the Python", () => {
  const where =
    "assets.includes('intel') && parameters.ip == 'artifact:*.cef.src' && playbook.children.includes('Block')";
  expect(classic().json(["query", "--where", where]).result).toMatchObject({
    searched: 1,
    classic: 1,
    matches: [{ path: "Old.py", line: 11, block: "Look_Up" }],
  });
});

test("a missing .py is named, and one that does not parse shows what it can", () => {
  expect(classic("").run(["show"])).toMatchObject({ code: 2, stderr: expect.stringContaining("Old.py: is missing") });
  for (const python of ["x = (\n", PYTHON.slice(0, 700)])
    expect(["show", "graph"].map((command) => classic(python).run([command]).code)).toEqual([0, 0]);
});
