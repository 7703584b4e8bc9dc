import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod";
import { shellOf } from "../../src/cli/shell.ts";
import { Governance } from "../../src/gate/governance.ts";
import { defineOperation } from "../../src/gate/operation.ts";
import { gateSettings } from "../../src/gate/settings.ts";
import { Service } from "../../src/mcp/server.ts";
import { Workspace } from "../../src/platform/workspace.ts";
import { Scratch } from "../support/cli.ts";
import { auditRecords } from "../support/gate.ts";

const common = { description: "", toolset: "test", text: () => "done" };
const run = defineOperation({
  ...common,
  name: "run",
  effect: "run-code",
  input: z.object({}),
  run: (_, context) => context.runSettings(),
});
const check = defineOperation({
  ...common,
  name: "check",
  effect: "read-files",
  input: z.object({ run: z.boolean().optional() }),
  runningFields: ["run"],
  run: async () => ({}),
});

function freshHome(): Scratch {
  const home = new Scratch();
  vi.stubEnv("SOARCTL_HOME", home.root);
  onTestFinished(() => void vi.unstubAllEnvs());
  return home;
}

async function serve(channel: "stdio" | "http", runsCodeOverHttp?: boolean) {
  const home = freshHome();
  const [near, far] = InMemoryTransport.createLinkedPair();
  await new Service({
    operations: [run, check],
    permissions: { mode: "readonly", files: "write", runsCodeOverHttp },
    governance: new Governance({ settings: gateSettings({}), warn() {} }),
    workspace: Workspace.unconfined(home.root),
  })
    .createServer({ channel, id: "assistant" })
    .connect(far);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(near);
  const call = (name: string, input = {}) => client.callTool({ name, arguments: input });
  return { home, call, tools: (await client.listTools()).tools };
}

test("on stdio, running code is read-only and audited, and a plain check is not audited", async () => {
  const { home, call, tools } = await serve("stdio");
  expect(tools.map(({ annotations }) => annotations?.readOnlyHint)).toEqual([true, true]);
  await call("check", { run: false });
  await call("run");
  await call("check", { run: true });
  await expect
    .poll(() => auditRecords(home.root).map((record) => [record.tool, record.arguments]))
    .toEqual([
      ["run", {}],
      ["check", { run: true }],
    ]);
});

test.each([false, true])("over HTTP, with the setting %s, tool and field exist only if it is on", async (isOn) => {
  const { call, tools } = await serve("http", isOn);
  expect(tools.map(({ name }) => name)).toEqual(isOn ? ["run", "check"] : ["check"]);
  expect("run" in (tools.at(-1)?.inputSchema.properties ?? {})).toBe(isOn);
  expect((await call("run")).isError).toBe(!isOn);
  expect((await call("check", { run: true })).isError).toBe(!isOn);
  expect((await call("check")).isError).toBe(false);
});

test("at a shell it needs no config and leaves no record, and a repository names only its own packages", async () => {
  const [home, repository, before] = [freshHome(), new Scratch(), process.cwd()];
  process.chdir(repository.root);
  onTestFinished(() => process.chdir(before));
  const packagesWith = async (folder?: string) => {
    if (folder) repository.write("soarctl.yaml", `run: { packages: ${folder} }`);
    const { gate, frontend } = shellOf({});
    return ((await gate.call(run, {}, frontend)).result as any).packages;
  };
  symlinkSync(home.root, "link");
  expect(await packagesWith()).toBeUndefined();
  expect(await packagesWith("vendor")).toBe(join(process.cwd(), "vendor"));
  for (const outside of [home.root, "..", "link", "."]) expect(await packagesWith(outside)).toBeUndefined();
  home.write("config.yaml", "run: { packages: site }");
  expect(await packagesWith("vendor")).toBe(join(home.root, "site"));
  expect(existsSync(join(home.root, "audit.jsonl"))).toBe(false);
});
