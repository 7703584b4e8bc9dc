import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packPair, pairsInArchive } from "../../src/sources/archive.ts";
import { fixture, ROOT, Scratch } from "../support/cli.ts";
import { startSandbox } from "../support/sandbox.ts";

function restAt({ SPLUNK_SOAR_URL, SPLUNK_SOAR_API }: Record<string, string>) {
  return async (path: string, body?: unknown, init: RequestInit = {}) => {
    const response = await fetch(new URL(path, `${SPLUNK_SOAR_URL}/rest/`), {
      headers: { "ph-auth-token": SPLUNK_SOAR_API },
      ...(body !== undefined && { method: "POST", body: JSON.stringify(body) }),
      ...init,
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const isJson = response.headers.get("content-type") === "application/json";
    return { status: response.status, bytes, json: isJson && JSON.parse(bytes.toString()) };
  };
}
const start = async (options?: Parameters<typeof startSandbox>[0]) => restAt((await startSandbox(options)).env);
const pairOf = (stem: string) => ({ json: fixture(`playbooks/${stem}.json`), python: fixture(`playbooks/${stem}.py`) });

test.each([
  ["playbook/1", "Finding_Response"],
  ["playbook/2", "Host_Isolation"],
  ["playbook/3", "Incident_Summary"],
  ["playbook/4", "Phishing_Triage"],
  ["playbook/5", "Url_Reputation"],
  ["custom_function/1", "custom_functions/defang_url"],
])("the bundled %s exports as the fixture %s", async (path, stem) => {
  const [pair] = pairsInArchive((await (await start())(`${path}/export`)).bytes, "export");
  expect({ json: String(pair.json?.read()), python: String(pair.python?.read()) }).toEqual(pairOf(stem));
});

test("lists come in pages of ten, without their large fields", async () => {
  const rest = await start();
  expect((await rest("container")).json).toMatchObject({ count: 15, num_pages: 2, data: { length: 10 } });
  expect((await rest("container?page_size=0")).json.data).toHaveLength(15);
  expect((await rest("app_run")).json.data[0]).not.toHaveProperty("result_data");
  expect((await rest("app_run?include_expensive")).json.data[0]).toHaveProperty("result_data");
  expect((await rest("custom_function")).json.data[0]).not.toHaveProperty("scm_id");
});

test("filters are Python literals", async () => {
  const rest = await start();
  const counts = {
    'container?_filter_label="email"': 2,
    "container?_filter_label__in=('email','endpoint',)&_exclude_severity='low'": 2,
    'container?_filter_status__name__in=["open"]': 1,
    "container?_filter_status__in=[3]": 12,
    'container?_filter_custom_fields__region__regex="^eu"': 1,
    'container?_filter_tags__contains=["phishing"]': 1,
    "container?_filter_owner__isnull=False": 1,
    "container?_filter_id__range=(2,4)": 3,
    'artifact?_filter_container__name__icontains="MALWARE"': 1,
    'artifact?_filter_cef__icontains="payroll"&_filter_container_id="1"': 2,
    "playbook?_filter_active=False": 5,
    "playbook?_filter_active=false": 0,
    ph_user: 3,
    'ph_user?include_automation&_filter_roles__name__icontains="admin"': 2,
  };
  for (const [path, count] of Object.entries(counts))
    expect([path, (await rest(path)).json.count]).toEqual([path, count]);
});

test("what SOAR refuses, or the sandbox does not know, is refused", async () => {
  const rest = await start();
  const statuses: [number, ...Parameters<typeof rest>][] = [
    [400, "container?_filter_label=email"],
    [400, "container?_filter_update_time__gt=1"],
    [400, 'container?_filter_status__in=["open"]'],
    [400, 'playbook?_filter_scm="local"'],
    [400, "container?limit=3"],
    [400, "app_run/1/log"],
    [400, "container/1", { status: 2 }],
    [400, "playbook_run", { container_id: 1, playbook_id: 5, run: true, inputs: "{}" }],
    [401, "version", undefined, { headers: { authorization: "Bearer sandbox-admin-token" } }],
    [403, "playbook_run_log"],
    [403, "container/1", undefined, { method: "DELETE", headers: { "ph-auth-token": "sandbox-automation-token" } }],
    [404, "case"],
    [404, "container/99"],
    [405, "import_playbook"],
    [405, "playbook/1", undefined, { method: "DELETE" }],
    [500, "decided_list", { name: "empty" }],
    [500, "scm/2", { pull: true }],
  ];
  for (const [status, ...request] of statuses)
    expect([request, await rest(...request)]).toMatchObject([request, { status, json: { failed: true } }]);
});

test("unknown fields are dropped in silence, and a bulk request succeeds in part", async () => {
  const rest = await start();
  expect((await rest("container/2", { owner_name: "analyst", comment: "lost" })).json.success).toBe(true);
  expect((await rest("container/2")).json.owner_name).toBeNull();
  expect(await rest("artifact", [{ container_id: 2 }, { container_id: 99 }])).toMatchObject({
    status: 200,
    json: [{ success: true }, { failed: true }],
  });
});

test.each([true, false])("a save makes a new id, and the editor's endpoint has a graph: %s", async (editorHasGraph) => {
  const rest = await start({ editorHasGraph });
  const archive = (name: string) => packPair(name, pairOf("Url_Reputation")).toString("base64");
  const playbook = archive("Host_Isolation");
  expect((await rest("import_playbook", { playbook, scm_id: 2 })).status).toBe(400);
  expect((await rest("import_playbook", { playbook, scm: "community", force: true })).status).toBe(403);
  await rest("import_playbook", { playbook, scm_id: 2, force: true });
  const { current_id, coa_data, python } = (await rest("/coa/playbooks/2")).json;
  expect([current_id, "nodes" in coa_data, python]).toEqual([6, editorHasGraph, pairOf("Host_Isolation").python]);
  expect((await rest("playbook/6")).json).toMatchObject({ version: 2, python: pairOf("Url_Reputation").python });

  await rest("import_playbook", { playbook: archive("triage/score"), scm_id: 2 });
  expect((await rest("playbook/7")).json.name).toBe("triage/score");
});

test.each([
  [[], 5],
  [[join(ROOT, "fixtures", "classic")], 1],
])("an installed package serves %j with no checkout", async (folder, count) => {
  const installed = new Scratch();
  for (const name of ["bin", "dist", "package.json"])
    cpSync(join(ROOT, name), installed.path(name), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), installed.path("node_modules"), "junction");
  const child = spawn(process.execPath, ["bin/soarctl.js", "sandbox", ...folder, "--port", "0", "--json"], {
    cwd: installed.root,
  });
  onTestFinished(() => void child.kill());
  const [[variables], [remarks]] = await Promise.all([once(child.stdout, "data"), once(child.stderr, "data")]);
  expect(String(remarks)).toContain("stand-in for Splunk SOAR");
  expect((await restAt(JSON.parse(variables))("playbook")).json.count).toBe(count);
});
