import { expect, test } from "vitest";
import { fixture, Scratch } from "../../support/cli.ts";
import { code, playbook } from "../../support/graphs.ts";
import { shipping } from "../../support/shipping.ts";

const MAPPING =
  "{assets: {proxy_prod: proxy_dev, edr_prod: edr_dev}, repositories: {local: team}, labels: {email: test}}";

async function mappedSandbox(mapping = MAPPING) {
  const sandbox = await shipping({ content: [], scratch: new Scratch("playbooks") });
  sandbox.scratch.write("soarctl.map.yaml", `instances:\n  "${new URL(sandbox.url).host}": ${mapping}\n`);
  return sandbox;
}

test("a push maps assets, repositories and labels, compiles, and leaves the source alone", async () => {
  const { scratch, json, statuses, stored, store } = await mappedSandbox();
  expect(new Set(Object.values(await statuses("push", "--yes")))).toEqual(new Set(["pushed"]));
  const { json: graph, python } = stored("Phishing_Triage");
  expect(python).toBe(
    fixture("playbooks/Phishing_Triage.py").replace("proxy_prod", "proxy_dev").replaceAll("local/", "team/"),
  );
  expect(JSON.parse(graph)).toMatchObject({
    labels: ["test"],
    coa: { data: { nodes: { 3: { data: { playbookRepo: store.named("scm", "team").id } } } } },
  });
  expect((await json(["drift", "soar:team/"])).code).toBe(0);
  expect(scratch.read("Phishing_Triage.json")).toBe(fixture("playbooks/Phishing_Triage.json"));
  expect(new Set(Object.values(await statuses("status")))).toEqual(new Set(["same"]));
});

test("a pull maps back, and a push after it sends nothing", async () => {
  const { scratch, statuses, writes } = await mappedSandbox();
  await statuses("push", "--yes");
  const sent = writes().length;
  await statuses("pull", "--out", "again");
  for (const name of ["Phishing_Triage.py", "Phishing_Triage.json"])
    expect(scratch.read(`again/${name}`)).toBe(fixture(`playbooks/${name}`));
  expect(new Set(Object.values(await statuses("push", "again")))).toEqual(new Set(["unchanged"]));
  expect(writes()).toHaveLength(sent);
});

test("a change to the mapping alone is a change to push", async () => {
  const { scratch, statuses } = await mappedSandbox();
  await statuses("push", "--yes");
  scratch.replace("soarctl.map.yaml", ", edr_prod: edr_dev", "");
  expect(await statuses("push")).toMatchObject({ Host_Isolation: "pushed", Phishing_Triage: "unchanged" });
});

test("the names in custom code's own calls are mapped, and other text is not", async () => {
  const { scratch, statuses, stored } = await mappedSandbox();
  const userCode = `    phantom.act("block url", parameters=[], assets=['proxy_prod'])\n    phantom.debug("proxy_prod")\n`;
  scratch.add("Custom", playbook([code("block_it", [], [], userCode)]));
  expect(await statuses("push", "Custom.json", "--yes")).toEqual({ Custom: "pushed" });
  expect(stored("Custom").python).toContain(userCode.replace("'proxy_prod'", "'proxy_dev'"));
});

test("a playbook with drift is not mapped, since compiling it would drop the hand edit", async () => {
  const { scratch, run, writes } = await mappedSandbox();
  scratch.replace("Host_Isolation.py", "on_start() called", "by hand");
  expect((await run(["push", "--yes"])).stdout).toContain("cannot be mapped until its Python matches its graph");
  expect(writes()).toEqual([]);
});

test("an instance that the map file does not list is refused", async () => {
  const { scratch, run, writes } = await mappedSandbox();
  scratch.write("soarctl.map.yaml", "instances:\n  prod: {assets: {a: b}}\n");
  expect(await run(["push", "--yes"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("lists prod, but not 127.0.0.1"),
  });
  expect(writes()).toEqual([]);
});

test.each([
  ["{assets: {a: edr_prod, b: edr_prod}}", 'both "a" and "b" are mapped to it'],
  ["{assets: {edr_prod: edr_dev}}", 'a push would turn it into "edr_dev"'],
])("under %s a name that cannot be mapped back is not pulled", async (mapping, why) => {
  const { scratch, run, url } = await shipping();
  scratch.write("soarctl.map.yaml", `instances:\n  "${new URL(url).host}": ${mapping}\n`);
  expect(await run(["pull", "Host_Isolation"])).toMatchObject({ code: 2, stdout: expect.stringContaining(why) });
});
