import { expect, test } from "vitest";
import { Scratch } from "../support/cli.ts";

/** One home for all, so that Python is started from nothing only once. */
const shared = { env: { SOARCTL_HOME: process.env.SOARCTL_HOME } };
const TRIAGE = ["test", "--generate", "Phishing_Triage.json", "--out", "tests"];
const FILE = "tests/Phishing_Triage.test.yaml";

const block = (name: string, body: string) =>
  `def ${name}(action=None, success=None, container=None, results=None, handle=None, **kwargs):\n${body.replace(/^/gm, "    ")}\n\n`;

/** A lone `.py` that starts at the block `first`. */
function playbook(...blocks: string[]): Scratch {
  const scratch = new Scratch();
  const start =
    "import json\nimport phantom.rules as phantom\n\ndef on_start(container):\n    first(container=container)\n\n";
  scratch.write("Lone.py", `${start}${blocks.join("")}def on_finish(container, summary):\n    return\n`);
  return scratch;
}

const generated = (scratch: Scratch) => scratch.json(["test", "--generate", "Lone.py"], shared).first;
const edit = (scratch: Scratch, file: string, from: string, to: string) => {
  expect(scratch.read(file)).toContain(from);
  scratch.write(file, scratch.read(file).replaceAll(from, to));
};

test("generated tests take every branch, are named for their paths, pass, and are the same twice", () => {
  const scratch = new Scratch("playbooks");
  const { code, first } = scratch.json(TRIAGE, shared);
  expect([code, first.status, first.file]).toEqual([0, "written", FILE]);
  expect(JSON.stringify(first.tests)).toContain("is_malicious: malicious; ask_analyst times out");
  const tested = scratch.json(["test", "tests"], shared).first;
  expect(tested).toMatchObject({ status: "pass", coverage: { blocks: { missed: [] }, branches: { missed: [] } } });

  const elsewhere = new Scratch("playbooks");
  elsewhere.json(TRIAGE, shared);
  expect(elsewhere.read(FILE)).toBe(scratch.read(FILE));
});

test.each([
  ["an asset", '"proxy_prod"', '"proxy_test"'],
  ["an added parameter", '"category": "phishing",', '"category": "phishing", "days": 1,'],
  ["a child's input", '"url": ', '"link": '],
  ["an added comment", 'phantom.debug("close_case() called")', 'phantom.comment(container, "closed")'],
])("they fail after a change to %s, until --update accepts it", (_, from, to) => {
  const scratch = new Scratch("playbooks");
  scratch.json(TRIAGE, shared);
  edit(scratch, "Phishing_Triage.py", from, to);
  expect(scratch.json(["test", "tests"], shared).first.status).toBe("fail");
  expect(scratch.json(["test", "--update", "tests"], shared).first.status).toBe("written");
  expect(scratch.json(["test", "--update", "tests"], shared).first.status).toBe("unchanged");
});

test("an edited file is never replaced, and git's line ends are no edit", () => {
  const scratch = new Scratch("playbooks");
  scratch.json(TRIAGE, shared);
  edit(scratch, FILE, "\n", "\r\n");
  expect(scratch.json(TRIAGE, shared).first.status).toBe("written");

  edit(scratch, FILE, "proxy_prod", "proxy_wanted");
  const mine = scratch.read(FILE);
  for (const command of [TRIAGE, ["test", "--update", "tests"]])
    expect(scratch.json(command, shared)).toMatchObject({ code: 1, first: { status: "refused" } });
  expect(scratch.read(FILE)).toBe(mine);
});

test("the tests of one playbook do not replace those of another with its name", () => {
  const scratch = playbook(block("first", "pass"));
  scratch.write("other/Lone.py", scratch.read("Lone.py"));
  const statusOf = (path: string) => scratch.json(["test", "--generate", path, "--out", "tests"], shared).first.status;
  expect([statusOf("Lone.py"), statusOf("other/Lone.py")]).toEqual(["written", "refused"]);
});

test("custom code is given the keys, types and values that it looks for", () => {
  const scratch = playbook(
    block("first", 'phantom.act("look up", parameters=[{}], name="first", callback=judge)'),
    block(
      "judge",
      `rows = phantom.collect2(container=container, datapath=["first:action_result.data"])
for found in rows[0][0]:
    if int(found["risk"]["level"]) > 80 and found.get("kind").lower() == "worm":
        contain(container=container)`,
    ),
    block("contain", 'phantom.set_severity(container, "high")'),
  );
  expect(generated(scratch).coverage.blocks).toEqual({ covered: 3, total: 3, missed: [] });
});

test("custom code is given the parts of text, and the numbers of rows, that it tests", () => {
  const each = (test: string) => `for name in names:\n    if name and ${test}:\n        NEXT`;
  const shapes = [
    each('name.split(".")[-1] in {"doc", "xls"}'),
    each("os.path.splitext(name)[1].lower() in SCRIPTS"),
    each('name.partition("@")[2] == "corp.example"'),
    each('urlparse(name).hostname == "bad.example"'),
    each('len(name.split("/")) > 5'),
    each("len(name) > 60"),
    "if len(rows) > 3:\n    NEXT",
    "if len(set(names)) == 7:\n    NEXT",
    'if sum(1 for name in names if name == "bad") > 2:\n    NEXT',
    'count = 0\nfor name in names:\n    if name == "worm":\n        count += 1\nif count >= 5:\n    NEXT',
  ];
  const scratch = new Scratch();
  for (const [at, shape] of shapes.entries()) {
    const first = `rows = phantom.collect2(container=container, datapath=["artifact:*.cef.fileName"])
names = [row[0] for row in rows]
${shape.replace("NEXT", "then(container=container)")}`;
    const top = 'import os\nfrom urllib.parse import urlparse\nSCRIPTS = [".js", ".vbs"]\n';
    scratch.write(`P${at}.py`, top + playbook(block("first", first), block("then", "pass")).read("Lone.py"));
  }
  const { playbooks } = scratch.json(["test", "--generate", ...shapes.map((_, at) => `P${at}.py`)], shared).result;
  expect(shapes.filter((_, at) => playbooks[at].coverage.blocks.missed.length > 0)).toEqual([]);
});

test("a limit is tested from both sides, and a branch that cannot be taken is listed", () => {
  const decide = (conditions: string, next: string) =>
    `if phantom.decision(container=container, logical_operator="and", conditions=${conditions}):\n    return ${next}(container=container)`;
  const scratch = playbook(
    block(
      "first",
      `${decide('[["artifact:*.cef.score", ">", 70]]', "high")}\n${decide('[["artifact:*.cef.score", ">", 90]]', "higher")}`,
    ),
    block("high", "pass"),
    block("higher", "pass"),
  );
  expect(generated(scratch).coverage.blocks.missed).toEqual(["higher"]);
  expect(scratch.read("Lone.test.yaml")).toContain("# Not reached: first branch 2\n# Not reached: higher\n");
  edit(scratch, "Lone.py", '">", 70', '">=", 70');
  expect(scratch.json(["test"], shared).first.status).toBe("fail");
});

test("no secret is written, as it is, encoded or compared with", () => {
  const [password, key] = ["Zq8-vT3x!kLm", "9f8Hq2Lx7Zt4Wb1N"];
  const scratch = playbook(
    block(
      "first",
      `import base64, urllib.parse
password = "${password}"
basic = base64.b64encode(("svc:" + password).encode()).decode()
sent = {"note": "use " + password, "header": basic, "link": urllib.parse.quote(password), "auth": "${key}", "user": "svc"}
phantom.act("sign in", parameters=[sent], name="first")
phantom.comment(container, "signed in with ${key}")
phantom.decision(container=container, conditions=[["artifact:*.cef.word", "==", password]])
phantom.decision(container=container, conditions=[["artifact:*.cef.passcode", "==", "open-sesame"]])`,
    ),
  );
  expect(generated(scratch).status).toBe("written");
  const text = scratch.read("Lone.test.yaml");
  for (const part of [password.slice(0, 8), key, "open-sesame", btoa(`svc:${password}`)])
    expect(text).not.toContain(part);
  expect(text).toContain("user: svc");
  expect(scratch.json(["test"], shared).first.status).toBe("pass");
});

test("a playbook that cannot run is an error, and gets no file", () => {
  const scratch = playbook(block("first", "import pandas"));
  expect(generated(scratch)).toMatchObject({ status: "error", message: expect.stringContaining("pandas") });
  expect(scratch.run(["test", "--update"], shared).code).toBe(2);
});
