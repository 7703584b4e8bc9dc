// Files as people type them: what is plain is read, and what could allow more or check less is refused.
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { PolicyFile } from "../../src/gate/policy/policy.ts";
import { readStored } from "../../src/gate/store.ts";
import { readBackend } from "../../src/guard/backend-file.ts";
import { loadConfig } from "../../src/platform/config.ts";
import { Workspace } from "../../src/platform/workspace.ts";
import { readConfig } from "../../src/project/read-config.ts";
import { SOAR_SETTINGS } from "../../src/soar/settings.ts";
import { readPolicy } from "../../src/splunk/guard-policy.ts";
import { readTestFile } from "../../src/testing/test-file.ts";
import { Scratch } from "../support/cli.ts";

function saved(text: string): string {
  const scratch = new Scratch();
  scratch.write("file.yaml", text);
  return scratch.path("file.yaml");
}

test("specs and edits with empty keys, other capitals and quoted numbers give what clean ones do", () => {
  const made = (playbook: string, edits: string, customFunction: string) => {
    const scratch = new Scratch();
    scratch.write("A.yaml", playbook);
    scratch.write("f.yaml", customFunction);
    expect(scratch.run(["new", "A.yaml", "f.yaml"])).toMatchObject({ code: 0 });
    expect(scratch.run(["edit", "A.json", edits])).toMatchObject({ code: 0 });
    return [JSON.parse(scratch.read("A.json")).coa.data.nodes, scratch.read("f.py"), scratch.read("A.py")];
  };
  const spec = (head: string, block: string) =>
    `${head}\nstart: a\nblocks:\n  a:\n    action: whois ip\n    asset: whois\n    next: end\n    ${block}\n`;
  expect(
    made(
      spec("spec: '1'\ntype: AUTOMATION\ndescription:\ndraft: no", "type: Action\n    note:\n    delay: 1.50"),
      "{op: SET, name: a, block: {type: ACTION, scope: All}}",
      "type: Function\nreturns: LIST\ninputs:\n  ip:\n    list: yes\n    description:\n",
    ),
  ).toEqual(
    made(
      spec("type: automation", "type: action\n    delay: 1.5"),
      "{op: set, name: a, block: {scope: all}}",
      "type: function\nreturns: list\ninputs:\n  ip: {list: true}\n",
    ),
  );
});

describe("in a test file", () => {
  const read = (text: string) => {
    const scratch = new Scratch();
    scratch.write("A.json", "{}");
    scratch.write("A.test.yaml", `playbook: A\ngiven: {artifacts: [{}], http: }\ntests:\n- {name: a, ${text} }`);
    const file = readTestFile("A.test.yaml", Workspace.unconfined(scratch.root));
    if ("failure" in file) throw new Error(file.failure.message);
    return file.tests[0].read();
  };

  test("what is given may be left empty", () => {
    expect(read("given: {lists: , scope: ALL, mocks: {a: , b: {data: }}}, expect: {status: Success}")).toEqual({
      name: "a",
      given: { artifacts: [{}], scope: "all", mocks: { a: {}, b: {} } },
      expect: { status: "success" },
    });
  });

  test.each([
    ["expect: {status: , ran: [a]}", "expect.status"],
    ["expect: {not_run: , ran: [a]}", "expect.not_run"],
    ["expect: {nothing_else: , ran: [a]}", "expect.nothing_else"],
    ["expect: {actions: , ran: [a]}", "expect.actions"],
    ["expect: {actions: {a: }}", "expect.actions.a"],
    ["expect: {actions: {a: {calls: }}}", "expect.actions.a.calls"],
    ["given: {artifacts: }, expect: {ran: [a]}", "given.artifacts"],
  ])("%s is refused", (text, place) => {
    expect(() => read(text)).toThrow(`${place}: This field has no value`);
  });
});

describe("in a policy", () => {
  const read = (text: string) => new PolicyFile(saved(`version: 1\n${text}`)).read();
  const readGuard = (text: string) => readPolicy(saved(`roles:\n  analyst:\n    ${text}`));

  test("a table may be left empty, and words may have other capitals", async () => {
    const policy = await read("acts:\nrisk: {doubt: 0.50}\nhold_shell: yes\nkinds: {Generic: deny}");
    expect(policy).toMatchObject({ hold_shell: true, risk: { doubt: 0.5 } });
    expect([policy.kinds.get("generic"), policy.acts.get("role")]).toEqual(["DENY", "APPROVE_2PERSON"]);
    const guard = await readGuard("tools:\n    indexes: [007]\nspl:\napproval: {mode: FILE}");
    expect(guard).toMatchObject({ roles: { analyst: { indexes: ["007"] } }, approval: { mode: "file" } });
  });

  test.each(["default_gate: ", "hold_shell: ", "acts: {role: }", "risk: {doubt: }", "targets: {assets: {ot: }}"])(
    "%s is refused",
    (text) => expect(read(text)).rejects.toThrow("has no value"),
  );

  test.each(["indexes", "lookups", "datamodels"])("a role's empty %s do not stand for all", (key) =>
    expect(readGuard(`${key}:\n      # - main`)).rejects.toThrow(`roles.analyst.${key}: has no value`),
  );
});

test("a stored file that was edited wrongly says where", () => {
  const read = (text: string) => () => readStored(saved(text), z.object({ tokens: z.array(z.string()) }));
  expect(read('{"version": 1, "tokens": ["a", null]}')).toThrow("(at tokens.1)");
  expect(read('{"version": 1,}')).toThrow("not valid JSON");
});

describe("in a config", () => {
  const read = (text: string) => readBackend(saved(text), {});
  const withEnv = (env: string) => `mcpServers:\n  a:\n    command: run\n    env: {${env}}\n`;

  test("text that looks like a number keeps its spelling, and a code fence is passed over", async () => {
    const values = ["007", "1e5", "0x1F", "3.10", "12345678901234567890", "8"];
    const text = withEnv(values.map((value, at) => `K${at}: ${value}`).join(", "));
    expect(Object.values((await read(`\`\`\`yaml\n${text}\`\`\`\n`)).env ?? {})).toEqual(values);
  });

  test("a section takes other capitals, and no mapping for a password", async () => {
    const soar = async (text: string) => (await loadConfig({ file: saved(`soar: {${text}}`) })).read(SOAR_SETTINGS);
    expect(await soar("container_harness: NONE, password: 0123, timeout: 2.50")).toMatchObject({
      container_harness: "none",
      password: "0123",
      timeout: 2.5,
    });
    await expect(soar("password: {a: b}")).rejects.toThrow("expected text");
  });

  test("the settings of check may be left empty, or have other capitals", async () => {
    const config = await readConfig(
      saved("preset:\nignore:\nrules:\n  cycle: Warning\n  drift:\n  secret: {severity: }"),
    );
    const severities = new Map(config.rulesFor("A.json", undefined, []).map(([{ name }, level]) => [name, level]));
    expect(["cycle", "drift"].map((name) => severities.get(name))).toEqual(["warning", "error"]);
  });

  test.each([
    [withEnv("KEY: "), "env.KEY: has no value"],
    [withEnv("KEY: {a: b}"), "env.KEY: expected text"],
    ["version:\u00a01\nmcpServers: {}", "no-break spaces"],
    ["<<<<<<< ours\nversion: 1\n=======\n>>>>>>> theirs", "conflict markers"],
    ["", "mcpServers: is required"],
  ])("the message for %j names the cause", (text, cause) => expect(read(text)).rejects.toThrow(cause));
});
