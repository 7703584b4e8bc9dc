// Every listed tool is called with arguments made from its schema, so a new tool is swept too.
import { expect, test } from "vitest";
import { save } from "../../src/sandbox/soar/content.ts";
import { SANDBOX_CREDENTIALS } from "../../src/sandbox/soar/index.ts";
import { bundledContent } from "../../src/sandbox/soar/seed/content.ts";
import type { Store } from "../../src/sandbox/soar/store.ts";
import { SCOPED_TYPES } from "../../src/soar/scoped.ts";
import { packPair } from "../../src/sources/archive.ts";
import { EVERYTHING, startSession } from "./session.ts";

const LEAK = /Pl4nted|globex|sandbox-(key-of|git-password|maps-key|admin-token)/i;
const [OURS, THEIRS, MISSING] = [1, 7001, 9009];
const SLOW = 120_000;
const ARCHIVE = packPair("Imported", bundledContent()[0]).toString("base64");

function plantSecrets(store: Store): void {
  const secret = "Pl4nted9f8e7d6c";
  const prose = `Tried password=${secret} at https://svc:${secret}@db.example.com with "Authorization: Bearer ${secret}${secret}"`;
  const fields = {
    api_key: secret,
    cookie: secret,
    "ph auth token": secret,
    nested: { client_secret: [secret] },
    body: JSON.stringify({ password: secret }),
  };
  Object.assign(store.get("container", 1), { description: prose, custom_fields: fields });
  Object.assign(store.get("artifact", 1).cef, fields);
  Object.assign(store.get("playbook_run", 1), { inputs: fields, message: JSON.stringify(fields) });
  Object.assign(store.get("app_run", 1), { result_data: [{ parameter: fields }], message: prose });
  Object.assign(store.get("action_run", 1), { message: prose });
  Object.assign(store.get("asset", 1), { token: secret }).configuration.dsn = secret;
  store.get("app", 1).configuration.dsn = { data_type: "password" };
  store.get("decided_list", 1).content.push(["api_key", secret], [prose]);
  store.get("custom_function", 1).python += `    api_key = "${secret}"\n`;
  store.documents.get("system_settings").email_settings = fields;
  store.add("note", { container: 1, title: "Access", content: prose });
  store.add("container_comment", { container: 1, comment: prose });
  store.add("playbook_run_log", { playbook_run: 1, message: prose, message_type: 0 });
  store.add("ingestion_status", { asset: 1, container_label: "email", message: prose });
  store.get("feature_flag", 1).config = fields;

  const playbook = bundledContent().find(({ name }) => name === "Phishing_Triage");
  const python = playbook.python.replace("# Write your custom code here...", `password = "${secret}"`);
  const json = playbook.json.replace('"category": "phishing"', `"api_key": "${secret}"`);
  expect(json).toContain(secret);
  store.get("playbook_run", 1).playbook = save(store, store.named("scm", "local"), { ...playbook, python, json }).id;
}

/** Each of its records has the id THEIRS. */
function plantTenant(store: Store, container: object): void {
  const common = { id: THEIRS, container: THEIRS, name: "globex", message: "globex" };
  store.labels.push("globex");
  store.add("container", { ...common, ...container });
  for (const type of SCOPED_TYPES.slice(1))
    store.add(type, {
      ...common,
      playbook: 4,
      playbook_run: THEIRS,
      action_run: THEIRS,
      cef: { host: "globex" },
      content: "globex",
      comment: "globex",
    });
  Object.assign(store.get("playbook_run", THEIRS), { status: "failed" });
  Object.assign(store.get("action_run", THEIRS), { name: "block_url", status: "failed" });
  for (const message of ["block_url() called", "globex"])
    store.add("playbook_run_log", { playbook_run: THEIRS, message, message_type: Number(message !== "globex") });
}

function samples(id: number): Record<string, unknown> {
  const playbookIds = ["playbook_id", "playbook_ref", "old_id", "new_id", "before_id", "after_id"];
  return {
    ...Object.fromEntries(["container_id", "artifact_id", "run_id", "playbook_run_id"].map((field) => [field, id])),
    ...Object.fromEntries(playbookIds.map((field) => [field, 6])),
    ...Object.fromEntries(
      [
        "app_ref",
        "asset_ref",
        "asset",
        "function_ref",
        "custom_function_id",
        "list_ref",
        "user_ref",
        "workbook_ref",
        "producer_app_id",
        "consumer_app_id",
      ].map((field) => [field, 1]),
    ),
    ...Object.fromEntries(
      ["name", "title", "content", "comment", "confirm_name", "expected_revision"].map((field) => [field, "sample"]),
    ),
    ...Object.fromEntries(
      ["action", "action_name", "producer_action", "consumer_action"].map((field) => [field, "whois ip"]),
    ),
    consumer_parameter: "ip",
    role_ref: 5,
    repo_ref: 3,
    scm_id: 2,
    label: "email",
    section: "email",
    row: ["a"],
    rows: [],
    row_index: 0,
    path: `container/${id}`,
    payload: {},
    node_positions: { 2: { x: 0, y: 0 } },
    archive_b64: ARCHIVE,
    include_parameters: true,
    timeout: 0,
    approval_id: "none",
  };
}

/** With only what is required, and then with all that there is a sample for. Writes come last. */
async function sweep({ soarTools, call }: Awaited<ReturnType<typeof startSession>>, id: number): Promise<string[]> {
  const tools = (await soarTools()).filter(({ annotations }) => annotations.openWorldHint);
  expect(tools.length).toBeGreaterThan(50);
  const [known, answers] = [samples(id), []];
  for (const { name, inputSchema } of tools.toSorted(
    (a, b) => +b.annotations.readOnlyHint - +a.annotations.readOnlyHint,
  )) {
    const { required = [], properties } = inputSchema;
    expect([name, required.filter((field) => !(field in known))]).toEqual([name, []]);
    for (const fields of new Set([required, Object.keys(properties).filter((field) => field in known)].map(String))) {
      const input = Object.fromEntries(Object.entries(known).filter(([field]) => fields.split(",").includes(field)));
      for (const form of [{}, { as_json: true }])
        answers.push(`${name} ${fields}: ${(await call(name, { ...input, ...form })).text}`);
    }
  }
  return answers;
}

const leaking = (answers: string[]) =>
  answers
    .filter((answer) => LEAK.test(answer))
    .map((answer) => `${answer.slice(0, 60)} … ${answer.match(new RegExp(`.{0,60}(${LEAK.source})`, "i"))[0]}`);

const RAW_READS = (id: number) => [
  ...SCOPED_TYPES.flatMap((type) => [
    `${type}?page_size=0&pretty&include_expensive`,
    `${type}/${id}`,
    `${type}?_filter_id=${id}`,
  ]),
  ...["artifacts", "notes", "comments", "actions", "playbook_runs", "name"].map((below) => `container/${id}/${below}`),
  ...[`playbook_run/${id}/log`, `action_run/${id}/app_runs?include_expensive`, 'container?_filter_label__in=["x"]'],
  ..."asset asset/1 asset/1/token scm system_settings decided_list/1 decided_list/1/formatted_content custom_function/1 playbook/6 playbook/6/export ingestion_status container_options search audit".split(
    " ",
  ),
];

test.each([
  ["label", { SOAR_MCP_ALLOWED_LABELS: "email,test" }, { label: "globex" }],
  ["severity", { SOARCTL_MIN_SEVERITY: "medium" }, { label: "email", severity: "low" }],
])(
  "no tool leaks a secret, or a tenant kept out by %s",
  async (_by, scope, container) => {
    const session = await startSession(EVERYTHING, scope);
    const { store, call, client, data, fail, asked } = session;
    await session.playSeeds();
    plantSecrets(store);
    plantTenant(store, container);
    if ("SOAR_MCP_ALLOWED_LABELS" in scope) store.add("ingestion_status", { container_label: "globex" });
    const theirs = () =>
      JSON.stringify(
        SCOPED_TYPES.map((type) => store.where(type, type === "container" ? { id: THEIRS } : { container: THEIRS })),
      );
    const before = theirs();
    const raw = (id: number) =>
      Promise.all(RAW_READS(id).map(async (path) => `${path}: ${(await call("soar_rest_get", { path })).text}`));

    expect((await data("soar_list_containers")).count).toBe(2);
    const summary = (await client.readResource({ uri: "soar://instance/summary" })).contents[0].text;
    expect(summary).toContain("containers: 2");
    const answers = [...(await raw(OURS)), ...(await raw(THEIRS)), ...(await sweep(session, OURS))];
    expect(answers.filter((answer) => answer.includes("«redacted»")).length).toBeGreaterThan(30);

    const [outside, missing] = [await sweep(session, THEIRS), await sweep(session, MISSING)];
    const naming = (list: string[], id: number) =>
      list
        .filter((answer) => /^\S+ \S*(container|artifact|run)_id|^soar_rest/.test(answer))
        .map((answer) => answer.replaceAll(String(id), "ID"));
    expect(naming(outside, THEIRS)).toEqual(naming(missing, MISSING));
    expect(theirs()).toBe(before);

    const echo = {
      failed: true,
      message: `Bad request with ${SANDBOX_CREDENTIALS.soarctl} and {"api_key": "Pl4nted9f8e7d6c"}`,
    };
    fail(/./, { response: { status: 400, json: echo }, times: Number.POSITIVE_INFINITY });
    const errors = await sweep(session, OURS);
    expect(errors.filter((answer) => answer.includes("Bad request")).length).toBeGreaterThan(150);
    expect(leaking([...answers, ...outside, ...errors, ...asked])).toEqual([]);
  },
  SLOW,
);

test(
  "in readonly, every tool says that it only reads, and SOAR gets nothing but GET",
  async () => {
    const session = await startSession(["--toolsets", "all"]);
    await session.playSeeds();
    plantSecrets(session.store);
    expect((await session.client.listTools()).tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);
    await sweep(session, OURS);
    expect(await session.error("soar_add_comment", { container_id: 1, comment: "x" })).toContain("--mode standard");
    expect(session.requests.length).toBeGreaterThan(200);
    expect(session.writes()).toEqual([]);
  },
  SLOW,
);

test("a raw path cannot leave /rest", async () => {
  const { error, data, requests, url } = await startSession();
  const climbs = [
    "../coa/playbooks/1",
    "container/../../coa",
    "container/%2e%2e/%2E%2E/coa",
    "container/%252e%252e/x",
    "container/..%2f..%2fcoa",
    "container\\..\\..\\coa",
    "container/..;/x",
    "container/.\t./.\n./coa",
    "container/%c0%ae%c0%ae",
    "container//1",
    "container/1#x",
    "/rest/../coa",
    `${url}/coa/playbooks/1`,
    url.replace("http:", ""),
    "/",
    "?a=1",
  ];
  for (const path of climbs) {
    for (const [tool, more] of [["soar_rest_get"], ["soar_rest_delete"], ["soar_rest_post", { payload: {} }]] as const)
      expect(await error(tool, { path, ...more })).toContain("not a plain path under /rest");
  }
  expect(await error("soar_rest_get", { path: 'asset?_filter_configuration__api_key__startswith="s"' })).toContain(
    "may hold a secret",
  );
  expect(requests).toEqual([]);
  for (const path of ["/rest/container/", "container", "/container"])
    expect(
      (
        await data("soar_rest_get", {
          path,
          params: { _filter_label__in: ["email"], _filter_in_case: false, pretty: false },
        })
      ).count,
    ).toBe(2);
});

test("under a scope, another tenant's records can be neither probed nor changed from the side", async () => {
  const { error, data, writes } = await startSession(EVERYTHING, { SOAR_MCP_ALLOWED_LABELS: "email" });
  const attempts: [string, object?][] = [
    ['playbook?_filter_playbookrun__container__name__contains="M"'],
    ["container/1", { label: "endpoint" }],
    ["container", { name: "x", label: "endpoint" }],
    ["artifact/1", { container_id: 2 }],
    ["artifact", { container: 2 }],
    ["artifact", { container_id: [1, 2] }],
    ["note", { container_id: 1, artifact_id: 3 }],
    ["container", { ids: [2], label: "email" }],
    ["container_merge", { container_id: 1 }],
  ];
  for (const [path, payload] of attempts)
    expect(await error(payload ? "soar_rest_post" : "soar_rest_get", { path, payload })).toMatch(
      /outside this caller's|There is no container 2/,
    );
  expect(await error("soar_activate_playbook", { playbook_ref: "Incident_Summary" })).toContain(
    "outside this caller's",
  );
  expect(await error("soar_deactivate_playbook", { playbook_ref: 4, cancel_runs: true })).toContain(
    "outside this caller's",
  );
  expect(writes()).toEqual([]);
  expect((await data("soar_rest_post", { path: "artifact", payload: { container_id: 1 } })).answer.success).toBe(true);
});
