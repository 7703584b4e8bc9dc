import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blockReference, topicsText } from "../../src/author/reference/topics.ts";
import { save } from "../../src/sandbox/soar/content.ts";
import { ROOT, Scratch } from "../support/cli.ts";
import { connect } from "../support/mcp.ts";
import { shipping } from "../support/shipping.ts";
import { built, formatted } from "./samples.ts";

function fences(page: string, language: string): string[] {
  const text = readFileSync(join(ROOT, "docs", "write", page), "utf8").replaceAll("\r\n", "\n");
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)\n\`\`\``, "gms"))].map((match) => match[1]);
}

test("the tutorial works through an MCP client, with the default tools", async () => {
  const scratch = new Scratch("playbooks");
  const { call } = await connect(scratch.root, ["--workspace", "."]);
  const [spec, edits, tests] = fences("tutorial.md", "yaml");
  const [finding, change, passed] = fences("tutorial.md", "text");
  const path = "Phishing_Response.json";

  expect((await call("playbook_new", { name: "Phishing_Response", spec })).text).toContain(finding);
  expect(scratch.read("Phishing_Response.py")).toContain(
    'phantom.completed(action_names=["scan_url", "look_up_domain"])',
  );
  scratch.write("Phishing_Response.test.yaml", tests);
  const tested = async () => (await call("playbook_test", { paths: ["Phishing_Response.test.yaml"] })).text;
  expect(await tested()).toContain("✗ stops if the analyst refuses");
  expect((await call("playbook_edit", { path, edits })).text).toContain(change);
  expect(await tested()).toContain(passed);
  expect((await call("playbook_check", { paths: [path] })).text).toBe("1 playbook: 1 pass");
  expect((await call("playbook_graph", { path })).text).toContain("was approved");
  await call("playbook_pack", { paths: [path] });
  expect(existsSync(scratch.path("Phishing_Response.tgz"))).toBe(true);
});

test("the example in playbook_new's description builds", async () => {
  const scratch = new Scratch();
  const { client, call } = await connect(scratch.root, ["--workspace", "."]);
  const { description = "" } = (await client.listTools()).tools.find(({ name }) => name === "playbook_new") ?? {};
  const spec = description.split("\n").slice(1, -1).join("\n");
  const { playbooks } = JSON.parse((await call("playbook_new", { name: "Example", spec, as_json: true })).text);
  expect(playbooks[0].findings.map(({ rule }) => rule)).toEqual(["incomplete-block", "missing-callee"]);
});

test("the other pages' examples work", () => {
  const scratch = new Scratch("playbooks");
  const codeOf = (page: string, ...args: string[]) => scratch.run(args, { input: fences(page, "yaml")[0] }).code;
  expect(codeOf("specs.md", "new", "-")).toBe(0);
  expect(codeOf("editing.md", "edit", "Phishing_Triage.json", "-")).toBe(0);
  expect(codeOf("clipboard.md", "block", "build", "-")).toBe(0);
});

test("the block reference is current", async () => {
  await expect(formatted(`${blockReference()}\n${topicsText(["datapaths"])}`, "md")).toMatchFileSnapshot(
    "../../docs/write/blocks.md",
  );
});

test("the builders take splunk-soar-mcp's parameters", async () => {
  const { call } = await connect(new Scratch().root, ["--toolsets", "vpe"]);
  const nodesFrom = async (type: string, input: object) => {
    const { text } = await call(`soar_build_${type}_block`, input);
    const decoded = await call("soar_decode_vpe_block", { payload: text.split("\n")[0], summary_only: false });
    return JSON.parse(decoded.text).coa_data.nodes;
  };
  const name = "My Step";
  expect(await nodesFrom("code", { name, user_code: "    x = 1\n", outputs: ["x"] })).toMatchObject({
    9: { userCode: "    x = 1\n", data: { id: "9", functionName: "my_step", advanced: { customName: name } } },
  });
  const action = { action_name: "ping", connector: "Net", connector_id: "a-1", connector_configs: ["net"] };
  expect(
    await nodesFrom("action", { name, ...action, parameters: { ip: "::1" }, required_parameters: ["ip"] }),
  ).toMatchObject({
    1: { data: { connectorId: "a-1", loop: { enabled: false }, requiredParameters: [{ field: "ip" }] } },
  });
  const comparisons = [{ op: ">", param: "container:id", value: "1" }];
  expect(await nodesFrom("decision", { name, comparisons, logic: "or", node_id: "7" })).toMatchObject({
    7: { data: { conditions: [{ logic: "or", comparisons }, { type: "else" }] } },
  });
  expect(
    await nodesFrom("format", { name, template: "é {0}", parameters: ["container:id"], function_name: "f" }),
  ).toMatchObject({
    3: { data: { functionName: "f", template: "é {0}" } },
  });
  const fields = [{ name: "a", description: "The first" }, { name: "b" }];
  expect(
    await nodesFrom("custom_function", { name, cf_name: "f", cf_repo: "local", fields, values: { a: "1" } }),
  ).toMatchObject({
    4: { data: { utilities: { f: { fields } }, values: { f: { a: "1", b: null } } } },
  });
  expect(
    await nodesFrom("playbook", {
      playbook_name: "Child",
      repo_id: 3,
      repo_name: "team",
      inputs: { a: ["container:id"] },
    }),
  ).toMatchObject({
    5: { data: { playbookRepo: 3, synchronous: false, inputs: { a: { datapaths: ["container:id"] } } } },
  });
  expect(await call("soar_build_code_block", { name, user_code: "if x" })).toMatchObject({ isError: true });
});

test("the references and the prompt are served", async () => {
  const { client } = await connect(new Scratch().root);
  const subjects = {
    "phantom-api": "phantom.collect2",
    datapaths: "filtered-data:",
    "vpe-blocks": "not against a live editor",
  };
  for (const [slug, subject] of Object.entries(subjects)) {
    const { contents } = await client.readResource({ uri: `soar://reference/${slug}` });
    expect(contents).toMatchObject([{ text: expect.stringContaining(subject) }]);
  }
  const { messages } = await client.getPrompt({ name: "design_block", arguments: { goal: "tag the event" } });
  expect(JSON.stringify(messages)).toContain("tag the event");
});

test("a secret in an instance's playbook reaches the assistant in neither a payload nor a spec", async () => {
  const secret = "Zq8x7Lm2Vt9Rk4Wp6Yb3";
  const { scratch, store, env } = await shipping();
  const { json, python } = built(`blocks:\n  look: {type: action, action: whois, parameters: {api_key: ${secret}}}`);
  save(store, store.named("scm", "local"), { kind: "playbook", name: "Keyed", json, python });
  const { call } = await connect(scratch.root, ["--toolsets", "all"], env);
  const path = "soar:local/Keyed";
  expect(await call("block_copy", { path })).toEqual({ isError: true, text: expect.stringContaining("hold a secret") });
  const { text } = await call("playbook_spec", { paths: [path] });
  expect([text.includes("api_key"), text.includes(secret)]).toEqual([true, false]);
});

test("an inline spec replaces its earlier draft, but not another playbook or function of that name", async () => {
  const scratch = new Scratch();
  const { call } = await connect(scratch.root, ["--workspace", "."]);
  const build = async (name: string, spec: object, force?: true) =>
    (await call("playbook_new", { name, spec, force })).text;
  const formats = (...names: string[]) => ({
    start: names,
    blocks: Object.fromEntries(names.map((name) => [name, { type: "format", template: "x" }])),
  });
  for (const spec of [formats("a", "b"), formats("a", "c", "d")]) expect(await build("P", spec)).toContain("written");
  expect(await build("P", formats("a", "x"))).toContain("2 of its 3 blocks are not in this spec");
  expect(scratch.read("P.py")).toContain("def d(");
  expect(await build("P", formats("a", "x"), true)).toContain("written");

  const taking = (input: string) => ({ type: "function", inputs: { [input]: {} }, code: "pass" });
  expect(await build("f", taking("url"))).toContain("written");
  expect(await build("f", taking("user"))).toContain("1 of its 1 inputs and outputs");
});
