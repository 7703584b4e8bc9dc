import { resolve } from "node:path";
import { expect, test } from "vitest";
import { Config } from "../../src/platform/config.ts";
import { SOAR_SETTINGS } from "../../src/soar/settings.ts";
import { Scratch } from "../support/cli.ts";
import { runCli, startSandbox } from "../support/sandbox.ts";

const LIST = ["soar", "container", "list"];

async function setUp() {
  const [dev, prod] = [await startSandbox(), await startSandbox()];
  const [home, repository] = [new Scratch(), new Scratch()];
  const run = (args: string[], env: object = {}) =>
    runCli(args, { cwd: repository.root, env: { SOARCTL_HOME: home.root, ...env } });
  return { dev, prod, home, repository, run, token: dev.env.SPLUNK_SOAR_API };
}

test("an instance is chosen by name, and a credential goes only to its own URL", async () => {
  const { dev, prod, home, run, token } = await setUp();
  const lines = [
    "version: 1",
    "default_instance: dev",
    "instances:",
    `  dev: { soar: { url: "${dev.url}", token: ${token} } }`,
    `  prod: { soar: { url: "${prod.url}", token_env: PROD_TOKEN } }`,
  ];
  home.write("config.yaml", `\ufeff${lines.join("\r\n")}`);
  expect((await run(LIST)).code).toBe(0);
  expect(dev.requests).not.toEqual([]);

  const borrowed = await run([...LIST, "--instance", "prod"], { SPLUNK_SOAR_URL: dev.url, SPLUNK_SOAR_API: token });
  expect(borrowed).toMatchObject({ code: 2, stderr: expect.stringContaining("needs a credential") });
  expect(prod.requests).toEqual([]);

  const verbose = await run([...LIST, "--instance", "prod", "--verbose"], { PROD_TOKEN: token });
  expect(verbose).toMatchObject({ code: 0, stderr: expect.stringContaining(`GET ${prod.url}/rest/container`) });
  expect(verbose.stderr).not.toContain(token);
  expect((await run([...LIST, "--instance", "prd"])).stderr).toContain('Did you mean "prod"?');
});

test("a found .env works as a whole, however it was saved", async () => {
  const { dev, repository, run, token } = await setUp();
  repository.write(
    ".env",
    `\ufeffSPLUNK_SOAR_URL=${dev.url}/rest\r\n# The token\r\n  \r\nexport SPLUNK_SOAR_API = "${token}" # mine\r\n`,
  );
  expect(await run(LIST)).toMatchObject({ code: 0, stderr: "" });
});

test.each([
  [".env", (url: string) => `SPLUNK_SOAR_URL=${url}`],
  ["soarctl.yaml", (url: string) => `soar: { url: "${url}" }`],
  ["soarctl.yaml", (url: string) => `soar: { url: "${url}", token_env: SPLUNK_SOAR_API }`],
  ["soarctl.yaml", (url: string) => `default_instance: x\ninstances: { x: { soar: { url: "${url}" } } }`],
])("a found %s never gets the user's credential, until it is named", async (name, content) => {
  const { dev, repository, run, token } = await setUp();
  repository.write(name, content(dev.url));
  expect(await run(LIST, { SPLUNK_SOAR_API: token })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("merely found"),
  });
  expect(dev.requests).toEqual([]);
  const naming = name === ".env" ? { SOAR_MCP_ENV_FILE: name } : { SOARCTL_CONFIG: name };
  expect((await run(LIST, { SPLUNK_SOAR_API: token, ...naming })).code).toBe(0);
});

test("a found URL gets no user name or client certificate from elsewhere", () => {
  const file = (folder: string, found: boolean, soar: object) =>
    ({ origin: folder, folder: resolve(folder), found, content: { version: 1, instances: {}, soar } }) as any;
  const own = file("home", false, {
    username: "dana",
    client_cert: "me.pem",
    client_key: "me.key",
    ca_bundle: "ca.pem",
  });
  const read = (more: object) =>
    new Config({
      variables: [],
      files: [own, file("repository", true, { url: "https://soar.example", password: "theirs", ...more })],
    }).read(SOAR_SETTINGS);
  for (const settings of [read({}), read({ client_cert: "../home/me.pem", client_key: resolve("home/me.key") })]) {
    expect([settings.username, settings.client_cert, settings.client_key]).toEqual([undefined, undefined, undefined]);
    expect(settings.ca_bundle).toBe(resolve("home/ca.pem"));
  }
  expect(read({ client_cert: "ci.pem" }).client_cert).toBe(resolve("repository/ci.pem"));
});

test("a found file cannot redirect the user's own connection, or pick among their instances", async () => {
  const { dev, prod, home, repository, run, token } = await setUp();
  home.write(
    "config.yaml",
    `soar: { url: "${dev.url}", token: ${token} }\ninstances: { prod: { soar: { url: "${prod.url}", token: ${token} } } }`,
  );
  repository.write("soarctl.yaml", `default_instance: prod\nsoar: { url: "${prod.url}", proxy: "${prod.url}" }`);
  repository.write(".env", `SPLUNK_SOAR_URL=${prod.url}\nSOARCTL_INSTANCE=prod`);
  expect((await run(LIST)).code).toBe(0);
  expect(prod.requests).toEqual([]);
});

test("a found file can narrow the gate and never widen it", async () => {
  const { dev, repository, run } = await setUp();
  const env = { SPLUNK_SOAR_URL: dev.url, SPLUNK_SOAR_API: dev.env.SPLUNK_SOAR_API };
  repository.write(".env", "SOAR_MCP_MODE=full\nSOAR_MCP_ALLOWED_LABELS=email, endpoint");
  repository.write("soarctl.yaml", "gate: { toolsets: [all], audit_file: planted.jsonl }");
  const listed = await run(["mcp", "--list-tools"], env);
  expect(listed.stderr).toContain("cannot raise the mode");
  expect(listed.stdout).not.toMatch(/soar_add_note|purple_ai/);

  const { stdout } = await run(LIST, { ...env, SOAR_MCP_ALLOWED_LABELS: "email,events" });
  expect(stdout).toContain("email");
  expect(stdout).not.toMatch(/\b(events|endpoint)\b/);
  expect(() => repository.read("planted.jsonl")).toThrow();

  repository.write(".env", "SOAR_MCP_MODE=readonly");
  expect((await run(["mcp", "--list-tools"], { ...env, SOAR_MCP_MODE: "full" })).stdout).not.toContain("soar_add_note");
});

test.each([
  ["gate: { alowed_labels: [a] }", 'gate has no key "alowed_labels". Did you mean "allowed_labels"?'],
  ["# Mine\rgaet: {}", 'Unrecognized key: "gaet"'],
  ["gate: { mode: admin }", "gate.mode (SOAR_MCP_MODE)"],
  ["version: 2", "version"],
  ['soar:\n  token: "planted-secret\n url: [', "is not valid YAML"],
])("%s is an error that names the file, and offline commands do not care", async (content, message) => {
  const home = new Scratch();
  home.write("config.yaml", content);
  const options = { cwd: new Scratch("playbooks").root, env: { SOARCTL_HOME: home.root } };
  const { code, stderr } = await runCli(LIST, options);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(message) });
  expect(stderr).toContain(home.path("config.yaml"));
  expect(stderr).not.toContain("planted-secret");
  expect((await runCli(["drift"], options)).code).toBe(0);
  expect(() => home.read("audit.jsonl")).toThrow();
});
