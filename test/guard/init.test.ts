import { existsSync, readdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { rig } from "./rig.ts";

const INIT = ["guard", "init", "--client-config", "client.json"];
const OTHERS = {
  files: { command: "files" },
  soar: { command: "soarctl", env: { SPLUNK_SOAR_URL: "https://soar.example" } },
};

async function withClient() {
  const parts = await rig();
  const config = {
    theme: "dark",
    mcpServers: { ...OTHERS, logs: parts.backend, "Splunk dev": { url: "http://dev.example" } },
  };
  const before = `\ufeff${JSON.stringify(config, null, "\t").replaceAll("\n", "\r\n")}`;
  parts.scratch.write("client.json", before);
  return { ...parts, before, backups: () => readdirSync(parts.scratch.root).filter((name) => name.endsWith(".bak")) };
}

test("it leaves a working guard in the client's config, and the secret out of it", async () => {
  const { run, scratch, connect, env, before, backups } = await withClient();
  const { code, stderr } = await run([...INIT, "--index", "web", "--backend-from", "logs", "--remove", "logs"]);
  expect([code, stderr.match(/Warning: "[^"]+"/g)]).toEqual([0, ['Warning: "Splunk dev"']]);

  const text = scratch.read("client.json");
  const { theme, mcpServers } = JSON.parse(text);
  expect([theme, ...Object.keys(mcpServers)]).toEqual(["dark", "files", "soar", "Splunk dev", "splunk-guarded"]);
  expect(text).toMatch(/^\{\r\n\t"theme"/);
  expect(text + scratch.read("guard/backend.json")).not.toContain(env.GUARD_SPLUNK_TOKEN);
  expect(backups().map((name) => scratch.read(name))).toEqual([before]);
  for (const name of process.platform === "win32" ? [] : ["guard/credentials.json", "guard/backend.json", ...backups()])
    expect(statSync(scratch.path(name)).mode & 0o777, name).toBe(0o600);

  const unset = Object.fromEntries(
    Object.keys(env)
      .filter((name) => name.includes("SPLUNK"))
      .map((name) => [name, ""]),
  );
  const { search } = await connect({ args: mcpServers["splunk-guarded"].args, more: unset });
  expect([(await search("index=web")).isError, (await search("index=main")).isError]).toEqual([undefined, true]);
});

test("a second run changes nothing, and replaces a policy only by force", async () => {
  const { run, scratch, backups } = await withClient();
  await run([...INIT, "--index", "web", "--", "uvx", "mcp-for-splunk"]);
  const policy = scratch.read("guard/policy-strict.yaml");
  expect([(await run(INIT)).code, (await run([...INIT, "--index", "dns"])).code]).toEqual([0, 2]);
  expect([scratch.read("guard/policy-strict.yaml"), backups().length]).toEqual([policy, 1]);
  expect(JSON.parse(scratch.read("guard/backend.json")).mcpServers.splunk).toEqual({
    command: "uvx",
    args: ["mcp-for-splunk"],
  });
  await run([...INIT, "--index", "dns", "--force"]);
  expect(scratch.read("guard/policy-strict.yaml")).toBe(policy.replaceAll("- web\n", "- dns\n"));
});

test("it takes over splunk-mcp-guard's files, and moves the secret out of the client's config", async () => {
  const { run, scratch, env } = await rig();
  const { GUARD_SPLUNK_TOKEN } = env;
  const old = { command: "splunk-mcp-guard", env: { GUARD_SPLUNK_TOKEN, GUARD_PRINCIPAL: "dana" } };
  scratch.write("client.json", JSON.stringify({ mcpServers: { "splunk-guarded": old } }));
  const policy =
    "version: 1\nprofile: strict\naudit:\n  hec_url:\n  hec_verify_tls: no\nroles:\n  analyst:\n    indexes: [os]\n";
  scratch.write("guard/policy-strict.yaml", policy);
  scratch.write("guard/backend.json", scratch.read("backend.json"));
  expect((await run(INIT, { GUARD_SPLUNK_TOKEN: undefined })).code).toBe(0);
  expect(scratch.read("client.json")).not.toContain(GUARD_SPLUNK_TOKEN);
  expect(JSON.parse(scratch.read("guard/credentials.json")).env).toMatchObject({
    SPLUNK_TOKEN: GUARD_SPLUNK_TOKEN,
    GUARD_PRINCIPAL: "dana",
  });
  expect([scratch.read("guard/policy-strict.yaml"), scratch.read("guard/backend.json")]).toEqual([
    policy,
    scratch.read("backend.json"),
  ]);
});

test("an earlier guard's own policy and backend stay in force, wherever they are", async () => {
  const { run, scratch, connect, audit } = await rig();
  scratch.write(
    "team/mine.yaml",
    [
      "audit: { path: ~/logs/guard.jsonl }",
      'spl: { max_events: "500" }',
      "roles:",
      "  base: &base { tools: { inspect: [run_oneshot_search] } }",
      "  analyst: { <<: *base, indexes: [os] }",
    ].join("\n"),
  );
  const args = ["--policy", scratch.path("team/mine.yaml"), `--backend=${scratch.path("backend.json")}`];
  scratch.write("client.json", JSON.stringify({ mcpServers: { "splunk-guarded": { command: "old", args } } }));
  expect((await run(INIT)).code).toBe(0);

  const { search } = await connect({ args: JSON.parse(scratch.read("client.json")).mcpServers["splunk-guarded"].args });
  expect((await search("index=os")).isError).toBeUndefined();
  expect((await search("index=main")).text).toContain("out of scope");
  expect(audit("logs/guard.jsonl")).toHaveLength(3);
});

test("--print, a strong account and a broken config each change nothing", async () => {
  const { run, scratch, env, before, splunk } = await withClient();
  const printed = await run([...INIT, "--print", "--profile", "engineer"]);
  expect([printed.code, printed.stdout, splunk.requests]).toEqual([
    0,
    expect.stringMatching(/earliest_floor: -90d.*splunk-guarded/s),
    [],
  ]);
  expect(printed.stdout).not.toContain(env.GUARD_SPLUNK_TOKEN);
  expect((await run(INIT, { GUARD_SPLUNK_TOKEN: "sandbox-splunk-admin" })).code).toBe(3);
  expect(scratch.read("client.json")).toBe(before);
  scratch.write("client.json", "{ // mine\n}");
  expect(await run(INIT)).toMatchObject({ code: 2, stderr: expect.stringContaining("left alone") });
  expect(existsSync(scratch.path("guard"))).toBe(false);
});

test.runIf(process.platform === "linux")("it finds Claude Desktop's config, or else prints the entry", async () => {
  const { run, scratch } = await rig();
  expect(Object.keys(JSON.parse((await run(["guard", "init"])).stdout).mcpServers)).toEqual(["splunk-guarded"]);
  const config = ".config/Claude/claude_desktop_config.json";
  scratch.write(config, "{}");
  expect([(await run(["guard", "init"])).stdout, scratch.read(config)]).toEqual([
    "",
    expect.stringContaining("splunk-guarded"),
  ]);
});
