// Also writes the examples of the pages of these rules. After changing one, run this file and test/lint/rules with --update.
import { describe, expect, test } from "vitest";
import { RUNS } from "../../fixtures/rules/runs.ts";
import { findingLines } from "../../src/lint/formats/terminal.ts";
import { RUN_RULES } from "../../src/lint/run-rules.ts";
import { PLAIN } from "../../src/platform/terminal.ts";
import { fixture, Scratch } from "../support/cli.ts";
import { connect } from "../support/mcp.ts";

/** One home for all, so that Python is started from nothing only once. */
const shared = { env: { SOARCTL_HOME: process.env.SOARCTL_HOME as string } };
const NAMES = RUN_RULES.map(([{ name }]) => name);

function built(specs: Record<string, object>): Scratch {
  const scratch = new Scratch();
  for (const [name, spec] of Object.entries(specs)) scratch.write(`specs/${name}.yaml`, JSON.stringify(spec));
  expect(scratch.run(["new", "specs", "--out", "."])).toMatchObject({ code: 0 });
  return scratch;
}

/** By the name of the playbook. */
function findingsIn(scratch: Scratch, ...options: string[]): Record<string, any[]> {
  const { playbooks } = scratch.json(["check", "--run", ...options], shared).result;
  return Object.fromEntries(playbooks.map(({ name, findings }) => [name, findings]));
}

const rulesOf = (findings: any[]) => findings.map(({ rule }) => rule);

/** What each replay must show. */
const REPLAYS: Record<string, (run: any) => unknown> = {
  "raises-exception": (run) => run.exception.type === "AttributeError",
  "stalled-join": (run) => run.stalled.some(({ kind, block }) => kind === "join" && block === "close"),
  "none-to-action": (run) => run.actions[1].parameters[0].text === "index=dns registrar=None",
  "none-in-note": (run) => run.notes[0].content === "Registered with None",
  "empty-output": (run) => run.outputs.scanned[0] === null,
  "order-dependent": (run) => run.container.severity === "high",
  "unapproved-containment": (run) => run.prompts[0].answers[0] === "No" && run.actions[0].block === "isolate",
  "contains-clean-row": (run) => run.actions[1].parameters[0].url.length === 2,
};

test("each faulty spec draws its rule alone, with a scenario that `run` replays, and each sound one nothing", async () => {
  const specs = NAMES.flatMap((name) => [
    [name, RUNS[name](true)],
    [`sound-${name}`, RUNS[name](false)],
  ]);
  const scratch = built(Object.fromEntries(specs));
  const found = findingsIn(scratch);
  expect(NAMES.map((name) => rulesOf(found[name]).join())).toEqual(NAMES);
  expect(NAMES.flatMap((name) => found[`sound-${name}`])).toEqual([]);

  for (const [name, shows] of Object.entries(REPLAYS)) {
    const given = /given \| (.*)/.exec(findingLines(found[name][0], PLAIN).join("\n"))?.[1];
    scratch.write("given.yaml", given as string);
    expect(shows(scratch.json(["run", `${name}.json`, "--given", "given.yaml"], shared).first), name).toBe(true);
  }
  expect(found["none-in-note"][0].scenario).toEqual({ mocks: { look_up: { status: "failed" } } });
  const examples = NAMES.map((name) => {
    const [finding] = found[name];
    return [name, findingLines({ ...finding, file: finding.file.replace(name, "Example") }, PLAIN).join("\n")];
  });
  await expect(`${JSON.stringify(Object.fromEntries(examples), null, 2)}\n`).toMatchFileSnapshot(
    "../../src/lint/run-examples.json",
  );
});

describe("with hand-written Python", () => {
  const lone = (body: string, rest = "") =>
    `import json\nimport phantom.rules as phantom\n\ndef on_start(container):\n${body.replace(/^/gm, "    ")}\n\n${rest}def on_finish(container, summary):\n    return\n`;
  const rows = 'rows = phantom.collect2(container=container, datapath=["artifact:*.cef.note"])';
  const afterLookUp = (body: string, action = "whois domain") =>
    lone(
      "look_up()",
      `def look_up(action=None, success=None):\n    phantom.act("${action}", parameters=[{"q": "a"}], name="look_up", callback=read)\n\ndef read(action=None, success=None, container=None, results=None, handle=None, **kwargs):\n    rows = phantom.collect2(container=container, datapath=["look_up:action_result.data.*.name"])\n${body.replace(/^/gm, "    ")}\n\n`,
    );

  test("an exception is an error only if no guess decides it, and no finding if our data or the code's own will does", () => {
    const scratch = new Scratch();
    const files = {
      Always: lone("json.load_s('1')"),
      No_Artifacts: lone(`${rows}\nphantom.debug(rows[0])`),
      Several: lone(`${rows}\nif rows and all(row[0] for row in rows):\n    [only] = rows`),
      Failure: afterLookUp("name = rows[0][0].lower()"),
      No_Results: afterLookUp("if success:\n    name = rows[0][0].lower()", "run query"),
      Says_So: afterLookUp('phantom.comment(container, f"It failed: {rows[0][0]}")'),
      Silent: afterLookUp('phantom.comment(container, f"Owner: {rows[0][0]}")'),
      Our_Data: lone(`${rows}\nfor [note] in rows:\n    if note:\n        bytes.fromhex(note)`),
      On_Purpose: lone(`${rows}\nif not rows:\n    raise ValueError("no artifacts")`),
      Undefined: lone("nowhere()"),
      Python_2: lone('print "old"'),
    };
    for (const [name, python] of Object.entries(files)) scratch.write(`${name}.py`, python);
    scratch.write(".soarctl-check.yaml", "rules: {missing-half: off}");
    const said = Object.entries(findingsIn(scratch)).map(([name, findings]) => [
      name,
      findings.map(({ severity, rule, message }) => `${severity} ${rule}: ${message.split(/[,(;]/)[0].trim()}`).join(),
    ]);
    expect(Object.fromEntries(said)).toEqual({
      Always: "error raises-exception: it raises AttributeError",
      No_Artifacts: "error raises-exception: when the event has no artifacts",
      Several: "error raises-exception: when the event has several artifacts",
      Failure: "warning raises-exception: when look_up fails",
      No_Results: "warning raises-exception: when look_up finds nothing",
      Says_So: "",
      Silent: "warning none-in-note: when look_up fails",
      Our_Data: "",
      On_Purpose: "",
      Undefined: expect.stringMatching(/^error undefined-name[^,]*$/),
      Python_2: expect.stringMatching(/^error python-syntax[^,]*$/),
    });
  });

  /** The severities of what the runs find in each piece of code. */
  function severitiesFor(bodies: string[]): Record<string, string> {
    const scratch = new Scratch();
    for (const [at, body] of bodies.entries()) scratch.write(`P${at}.py`, lone(`${rows}\n${body}`));
    const found = findingsIn(scratch);
    const severities = (at: number) => found[`P${at}`].flatMap(({ scenario, severity }) => (scenario ? severity : []));
    return Object.fromEntries(bodies.map((body, at) => [body, severities(at).join()]));
  }
  const forEachNote = (line: string) => `for [note] in rows:\n    if note:\n        ${line}`;

  test("an exception on values that the code fixes is reported, and one on our data is not", () => {
    const expected = {
      'text = "Case " + container["id"]': "error",
      'text = "Größe " + len(rows)': "error",
      'text = "Count " + 3': "error",
      "text = container.name": "error",
      'data = json.load("{}")': "error",
      'number = int("many")': "error",
      "for at in len(rows):\n    pass": "error",
      'case = container.get("id", None)\ntext = "Case "\ntext += case': "error",
      'text = ("a"\n    .lower()\n    .push("b"))': "error",
      'count = 0\nfor row in rows:\n    count += 1\nphantom.debug("Count " + count)': "error",
      [forEachNote('text = note + ": " + len(rows)')]: "error",
      'text = container["nmae"]': "warning",
      [forEachNote('text = container["nmae"]')]: "warning",
      'count = container["artifact_count"]': "",
      'text = container["custom_fields"]["team"].nothing': "",
      'for part in container["kill_chain"]:\n    pass': "",
      'text = open("/opt/phantom/notes.txt").read()': "",
      [forEachNote('text = "a" + str(1) + note.decode()')]: "",
      [forEachNote('text = b"".join([note])')]: "",
      [forEachNote("number = int(str(note), 2)")]: "",
      [`found = "none"\n${forEachNote("found = note")}\nif any(row[0] for row in rows):\n    found.decode()`]: "",
      'note = ""\ntexts = [note.decode() for [note] in rows if note]': "",
    };
    expect(severitiesFor(Object.keys(expected))).toEqual(expected);
  });

  test("the word None is no finding where the author wrote it", () => {
    const says = (text: string) => `notes = [row[0] for row in rows]\nphantom.comment(container, ${text})`;
    const expected = {
      [says('"Notes: " + (", ".join(filter(None, notes)) or "None")')]: "",
      [says(`", ".join(f"{note or 'None'}" for note in notes)`)]: "",
      [says('f"{notes} " + (", ".join(filter(None, notes)) or "None")')]: "warning",
      [`phantom.debug("None yet")\n${says('str([note for note in notes if note != "None"])')}`]: "warning",
    };
    expect(severitiesFor(Object.keys(expected))).toEqual(expected);
  });

  test("a classic playbook's finding has its block and line, fails it, and can be waived by a comment", () => {
    const scratch = new Scratch();
    const python = lone(`${rows}\nphantom.debug(rows[0])`);
    for (const [name, text] of Object.entries({
      Classic: python,
      Waived: python.replace("rows[0])", "rows[0])  # soarctl-ignore raises-exception: there is always one"),
    })) {
      scratch.write(`${name}.json`, fixture("classic/Close_Duplicates.json"));
      scratch.write(`${name}.py`, text);
    }
    const { code, result } = scratch.json(["check", "--run"], shared);
    expect([code, ...result.playbooks]).toMatchObject([
      1,
      { status: "fail", findings: [{ rule: "raises-exception", block: "on_start", file: "Classic.py", line: 6 }] },
      { status: "classic", findings: [] },
    ]);
  });

  test("a custom function is tried on a list with a gap, and a secret in an exception is not shown", () => {
    const scratch = new Scratch();
    const declared = JSON.parse(fixture("playbooks/custom_functions/defang_url.json"));
    const inputs = [{ ...declared.inputs[0], name: "names", input_type: "list" }];
    scratch.write("tidy.json", JSON.stringify({ ...declared, inputs, outputs: [] }));
    scratch.write("tidy.py", "def tidy(names=None, **kwargs):\n    return {'names': [one.lower() for one in names]}\n");
    scratch.write("Leaks.py", lone(`password = "Zx9Qw7Lm2Kp4Vb"\n${rows}\nif not rows:\n    int(password.strip())`));
    const found = findingsIn(scratch);
    expect(found.tidy).toMatchObject([
      { rule: "raises-exception", line: 2, scenario: { inputs: { names: [expect.any(String), null] } } },
    ]);
    expect(rulesOf(found.Leaks)).toContain("raises-exception");
    expect(JSON.stringify(found)).not.toContain("Zx9Qw7");
  });
});

test("configs, waivers, baselines and formats treat them as any other finding", () => {
  const spec = RUNS["none-in-note"](true);
  const scratch = built({ Plain: spec, Waived: { ...spec, notes: "soarctl-ignore none-in-note: it reads well" } });
  expect(scratch.json(["check"]).first.findings).toEqual([]);
  scratch.write(".soarctl-check.yaml", "rules: {none-in-note: notice}");
  const [{ results, tool }] = JSON.parse(scratch.run(["check", "--run", "--format", "sarif"], shared).stdout).runs;
  expect(results).toMatchObject([{ level: "note", message: { text: expect.stringContaining('Given: {"mocks"') } }]);
  expect(tool.driver.rules[0].shortDescription.text).toContain("None");

  scratch.run(["check", "--run", "--update-baseline"], shared);
  scratch.run(["check", "--update-baseline"]);
  expect(scratch.json(["check", "--run"], shared).first).toMatchObject({ findings: [], known: 1 });
});

test("a fault that a static rule reports, or would but for a waiver, is not repeated", () => {
  const { start, blocks }: any = RUNS["unapproved-containment"](true);
  const untested = { ask: { ...blocks.ask, next: "isolate" }, isolate: blocks.isolate };
  const waived = {
    ...untested,
    isolate: { ...blocks.isolate, note: "soarctl-ignore untested-prompt: it only informs" },
  };
  const scratch = built({
    Off: { start, blocks: untested },
    On: { start, blocks: untested },
    Waived: { start, blocks: waived },
  });
  scratch.write(".soarctl-check.yaml", "overrides: [{paths: [Off.json], rules: {untested-prompt: off}}]");
  expect(Object.values(findingsIn(scratch)).map(rulesOf)).toEqual([
    ["unapproved-containment"],
    ["untested-prompt"],
    [],
  ]);
});

test("a catalogue gives generated data its types, so that a crash on them is a finding", () => {
  const scratch = built({
    Typed: {
      start: "scan",
      blocks: {
        scan: {
          type: "action",
          action: "scan",
          asset: "intel",
          app: "Intel",
          app_id: "00000000-0000-4000-8000-000000000001",
          parameters: { url: "a" },
          next: "show",
        },
        show: {
          type: "code",
          inputs: ["scan:action_result.data.*.rating"],
          code: 'texts = ["Rated " + one for one in scan_result_item_0 if one]',
          next: "end",
        },
      },
    },
  });
  const outputs = [{ name: "data.*.rating", type: "numeric", contains: [] }];
  const actions = [{ name: "scan", type: "investigate", parameters: [{ name: "url", contains: [] }], outputs }];
  const known = { assets: [{ name: "intel", app: 1, disabled: false }], apps: [{ id: 1, name: "Intel", actions }] };
  scratch.write(
    "saved/catalogue.txt",
    JSON.stringify({ version: 1, instance: "prod", host: "soar.example", ...known }),
  );
  const option = ["--catalogue", "saved/catalogue.txt"];
  expect(findingsIn(scratch).Typed).toEqual([]);
  expect(findingsIn(scratch, ...option).Typed).toMatchObject([
    {
      rule: "raises-exception",
      severity: "warning",
      scenario: { mocks: { scan: { data: [{ rating: expect.any(Number) }] } } },
    },
  ]);
});

test("an assistant can ask for it, and its runs are on the record", async () => {
  const scratch = built({ Note: RUNS["none-in-note"](true) });
  const { call } = await connect(scratch.root);
  expect((await call("playbook_check", { run: true })).text).toContain("[none-in-note]");
  await expect.poll(() => scratch.run(["audit", "show"]).stdout).toContain("playbook_check");
});

test("the smallest scenario still reaches the failure that the finding names", () => {
  const lookUp = (ip: string, next: string) => ({
    ...{ type: "action", action: "look up", asset: "intel", required: ["ip"] },
    ...{ parameters: { ip }, next },
  });
  const blocks = {
    first: lookUp("artifact:*.cef.sourceAddress", "second"),
    second: lookUp("first:action_result.data.*.peer", "note"),
    other: lookUp("192.0.2.1", "note"),
    note: { type: "format", template: "done", next: "end" },
  };
  const scratch = built({ P: { start: ["first", "other"], blocks } });
  const { message, scenario } = findingsIn(scratch).P.find(({ rule }) => rule === "stalled-join");
  expect(message).toMatch(/^when first fails/);
  const { actions } = scratch.json(["run", "P.json", "--scenario", JSON.stringify(scenario)], shared).first;
  expect(actions).toContainEqual(expect.objectContaining({ block: "first", status: "failed" }));
});
