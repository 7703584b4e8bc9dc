// What release 0.1.0 stored opens whole. See fixtures/released.
import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { readBackend } from "../src/guard/backend-file.ts";
import { readCredentials } from "../src/guard/credentials.ts";
import { fixture, ROOT, Scratch } from "./support/cli.ts";
import { startHttp } from "./support/gate.ts";
import { startSandbox } from "./support/sandbox.ts";
import { must } from "./support/writers.ts";

const RELEASE = "released/0.1.0";
const FOLDER = join(ROOT, "fixtures", RELEASE);
const stored = (path: string) => fixture(`${RELEASE}/${path}`);
const project = () => new Scratch(`${RELEASE}/project`);

/** The sample's instance `prod`, on another port, and its home folder at the moment of the halt. */
async function instance() {
  const content = [
    {
      kind: "playbook" as const,
      name: "Lookup",
      json: stored("project/Lookup.json"),
      python: stored("project/Lookup.py"),
    },
  ];
  const sandbox = await startSandbox({ scratch: project(), content });
  const { home, scratch, url, env } = sandbox;
  cpSync(join(FOLDER, "home"), home.root, { recursive: true });
  home.replace("config.yaml", "http://127.0.0.1:18780", url);
  scratch.replace(".soarctl/sync.json", "http://127.0.0.1:18780", url);
  for (const hold of readdirSync(home.path("approvals")))
    home.replace(`approvals/${hold}/request.json`, "http://127.0.0.1:18780", url);
  Object.assign(env, {
    SOAR_PROD_TOKEN: env.SPLUNK_SOAR_API,
    SOARCTL_TOKEN_KEY: "a-sample-key-that-protects-nothing-at-all",
    CLOCK: JSON.parse(stored("home/halt.json")).since,
    NODE_OPTIONS: `--require "${join(ROOT, "test/support/set-clock.cjs")}"`,
  });
  for (const name of ["SPLUNK_SOAR_URL", "SPLUNK_SOAR_API"]) delete env[name];
  return { ...sandbox, result: async (...args: string[]) => (await sandbox.json(args)).result };
}

describe("a project", () => {
  test("its playbook is clean, its spec builds the same one, and `new` knows its own output", () => {
    const scratch = project();
    must(scratch, ["drift", "Lookup.json"], ["new", "Lookup.yaml", "--out", "again"]);
    expect(scratch.json(["diff", "Lookup.json", "again/Lookup.json"]).first.changes).toEqual([]);
    scratch.replace("Lookup.yaml", "Looks up a domain", "Rebuilt");
    must(scratch, ["new", "Lookup.yaml"]);
    expect(scratch.read("Lookup.json")).toContain("Rebuilt");
  });

  test("its rules config applies, and its baseline hides each finding that it lists", () => {
    const scratch = project();
    expect(scratch.json(["check"]).first.known).toBe(3);
    rmSync(scratch.path(".soarctl-baseline.json"));
    const rules = scratch.json(["check"]).first.findings.map(({ rule }) => rule);
    expect(rules).toEqual(expect.arrayContaining(["too-many-blocks", "no-whois", "undefined-name"]));
  });

  test("its catalogue knows the instance's assets", () => {
    const scratch = project();
    const messages = () => JSON.stringify(scratch.json(["check", "--catalogue", "catalogue.json"]).first.findings);
    const [asset] = JSON.parse(stored("project/catalogue.json")).assets;
    must(scratch, ["edit", "Lookup.json", `{op: set, name: lookup, block: {asset: ${asset.name}x}}`]);
    expect(messages()).toContain(`Did you mean \\"${asset.name}\\"`);
  });

  test("its sync state tells which side changed", async () => {
    const { scratch, result } = await instance();
    expect((await result("status")).playbooks).toMatchObject([{ name: "Lookup", status: "same" }]);
    scratch.replace("Lookup.json", "Looks up a domain", "Changed here");
    expect((await result("status")).playbooks).toMatchObject([{ status: "ahead" }]);
    rmSync(scratch.path(".soarctl/sync.json"));
    expect((await result("status")).playbooks).not.toMatchObject([{ status: "ahead" }]);
  });

  test("its config adds an instance to those of the home folder", async () => {
    const { run } = await instance();
    expect((await run(["status", "--instance", "none"])).stderr).toContain("dev, prod, staging");
  });

  test("its map renames an asset", async () => {
    const { home, url, run, env, scratch } = await instance();
    home.replace("config.yaml", "http://127.0.0.1:18781", url);
    scratch.replace("soarctl.map.yaml", "    repositories: { local: team }\n", "");
    const { stdout } = await run(["status", "--diff", "--instance", "dev"], { SOAR_DEV_TOKEN: env.SOAR_PROD_TOKEN });
    expect(stdout).toContain("whois_dev");
  });
});

describe("a home folder", () => {
  test("lists its tokens, held calls and halt with every stored field", async () => {
    const { result } = await instance();
    const { tokens } = JSON.parse(stored("home/tokens.json"));
    expect((await result("token", "list")).tokens).toMatchObject(
      tokens.map(({ hash, credential, ...shown }) => ({ ...shown, status: "active", has_credential: !!credential })),
    );
    const { approvals } = await result("approval", "list", "--all");
    expect(approvals.map(({ status, approvers, arguments: { title } }) => [title, status, approvers])).toEqual([
      ["rejected", "rejected", []],
      ["used", "used", ["approver"]],
      ["approved", "approved", ["approver"]],
      ["pending", "pending", []],
    ]);
    const { version, ...halt } = JSON.parse(stored("home/halt.json"));
    expect(await result("halt", "--status")).toEqual({ halted: true, ...halt });
  });

  test("its tokens, policy and held calls serve, and its audit log goes on", async () => {
    const { scratch, env, run, result } = await instance();
    expect(await result("audit", "verify")).toMatchObject({ status: "intact", records: 20 });
    const server = await startHttp(scratch.root, ["--mode", "full"], env);
    const bearers = JSON.parse(stored("bearers.json"));
    const [requester, approver] = await Promise.all([bearers.requester, bearers.approver].map(server.connect));
    expect((await server.post(bearers.reader)).body.result.tools).toMatchObject([{ name: "soar_list_containers" }]);
    // This call decrypts the token's own credential.
    expect((await requester.call("soar_list_containers", {})).isError).toBeFalsy();

    const comment = () => requester.call("soar_add_comment", { container_id: 1, comment: "Seen." });
    expect((await comment()).text).toContain("a drill");
    await run(["halt", "--lift"]);
    const [pending] = (await result("approval", "list", "--all")).approvals.slice(-1);
    expect((await approver.call("soar_approve_action", { approval_id: pending.id })).text).toContain("is approved");
    await comment();
    expect((await result("approval", "list")).approvals[0]).toMatchObject({ tool: "soar_add_comment", needed: 2 });
    const log = await result("audit", "verify");
    expect(log.status).toBe("intact");
    expect(log.records).toBeGreaterThan(20);
  });
});

test("the guard's policy, backend and credentials", async () => {
  const { stdout } = new Scratch(`${RELEASE}/guard`).run([
    "guard",
    "serve",
    "--policy",
    "policy.yaml",
    "--print-policy",
  ]);
  expect(parse(stdout)).toMatchObject(parse(stored("guard/policy.yaml")));
  const variables = await readCredentials(join(FOLDER, "guard/credentials.json"));
  expect(variables).toEqual(JSON.parse(stored("guard/credentials.json")).env);
  expect(await readBackend(join(FOLDER, "guard/backend.json"), variables)).toEqual({
    url: "https://splunk.example.com:8089/services/mcp",
    transport: "http",
    headers: { Authorization: "Bearer sample-token" },
  });
});
