import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod";
import { stdioCaller } from "../../src/gate/caller.ts";
import { Governance } from "../../src/gate/governance.ts";
import { EFFECTS, MODES } from "../../src/gate/operation.ts";
import { gateSettings } from "../../src/gate/settings.ts";
import { Service } from "../../src/mcp/server.ts";
import { loadOperations } from "../../src/operations/index.ts";
import { Workspace } from "../../src/platform/workspace.ts";
import { Scratch } from "../support/cli.ts";

/** One tool for each effect, and for each flag that bears on who gets it. */
const TOOLS: Record<string, object> = {
  ...Object.fromEntries(Object.keys(EFFECTS).map((effect) => [effect, { effect }])),
  pull: { effect: "read", writesFiles: true },
  create: { effect: "write", mode: "full" },
  approve: { effect: "write", forApprovers: true },
  hook: { effect: "compute", shellOnly: true },
  undeclared: {},
};

/** What each gets with a workspace: in readonly, and what standard and full add. */
const EXPECTED = {
  stdio: ["compute run-code read-files write-files read pull", "write", "act create"],
  caller: ["compute read-files write-files read pull", "write", "act create"],
  human: ["compute read-files write-files read pull", "write approve", "act create"],
  agent: ["compute write-files", "write", "act create"],
  broker: ["compute read-files read", "", ""],
};
const LOST_WITH = { write: [], read: ["write-files", "pull"], none: ["write-files", "pull", "read-files", "run-code"] };

async function serve(who: string, permissions: any, grant: object = {}) {
  const home = new Scratch();
  vi.stubEnv("SOARCTL_HOME", home.root);
  onTestFinished(() => void vi.unstubAllEnvs());
  const governance = new Governance({ settings: gateSettings({}), warn() {} });
  const ran: string[] = [];
  const operations: any[] = Object.entries(TOOLS).map(([name, traits]) => ({
    name,
    description: name,
    toolset: "test",
    input: z.object({}),
    resolve: async () => ({ acts: ["run-action"], kinds: ["investigate"] }),
    run: async () => ran.push(name),
    text: String,
    ...traits,
  }));
  const request: any = { name: who, principal: who, expires: "2999-01-01T00:00:00.000Z", ...grant };
  const caller =
    who === "stdio"
      ? stdioCaller()
      : who === "caller"
        ? { channel: "http", id: who }
        : governance.tokens.callerOf((await governance.tokens.create(request)).token);
  const [near, far] = InMemoryTransport.createLinkedPair();
  await new Service({ operations, permissions, governance, workspace: Workspace.unconfined(home.root) })
    .createServer(caller as any)
    .connect(far);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(near);
  for (const name of Object.keys(TOOLS))
    await client.callTool({ name, arguments: who === "broker" ? { broker_call_id: "c1" } : {} });
  return { listed: (await client.listTools()).tools.map(({ name }) => name).sort(), ran: ran.sort() };
}

const CASES = Object.keys(EXPECTED).flatMap((who) =>
  MODES.flatMap((mode) => Object.keys(LOST_WITH).map((files) => [who, mode, files] as const)),
);

test.each(CASES)("%s in %s with files: %s can call exactly what is listed", async (who, mode, files) => {
  const granted = EXPECTED[who]
    .slice(0, MODES.indexOf(mode) + 1)
    .join(" ")
    .split(" ");
  const expected = granted.filter((name) => name !== "" && !LOST_WITH[files].includes(name)).sort();
  expect(await serve(who, { mode, files })).toEqual({ listed: expected, ran: expected });
});

test("a token's list, a switch and an agent's exception narrow or widen both alike, within the mode", async () => {
  const both = (...names: string[]) => ({ listed: names, ran: names });
  expect(await serve("human", { mode: "standard", files: "none" }, { tools: ["read", "act"] })).toEqual(both("read"));
  expect(await serve("human", { mode: "readonly", files: "none", isChosen: ({ name }) => name !== "compute" })).toEqual(
    both("read"),
  );
  expect(await serve("agent", { mode: "readonly", files: "none", agentReads: ["read"] })).toEqual(
    both("compute", "read"),
  );
});

test("every operation declares an effect, and whatever acts says what it does", async () => {
  const operations = await loadOperations();
  expect(operations.length).toBeGreaterThan(50);
  expect(operations.filter(({ effect }) => !Object.hasOwn(EFFECTS, effect)).map(({ name }) => name)).toEqual([]);
  expect(operations.filter(({ effect, resolve }) => effect === "act" && !resolve).map(({ name }) => name)).toEqual([]);
});
