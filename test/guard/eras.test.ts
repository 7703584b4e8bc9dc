// Clients of either era of the protocol, through the guard, to backends of either era.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { Approvals } from "../../src/gate/approval/approvals.ts";
import { approvalIn } from "../support/team.ts";
import { rig } from "./rig.ts";

const SAVED = { name: "errors", search: "index=main error", earliest_time: "-1h" };

async function overHttp({ command, args, env }) {
  const child = spawn(command, args, { env: { ...env, HTTP: "1" } });
  onTestFinished(() => void child.kill());
  return { url: `http://127.0.0.1:${Number(await once(child.stdout, "data"))}/mcp` };
}

test.each([
  ["legacy", "stdio", "modern", "stdio"],
  ["modern", "stdio", "legacy", "HTTP"],
  ["modern", "stdio", "modern", "HTTP"],
  ["legacy", "HTTP", "modern", "HTTP"],
  ["legacy", "HTTP", "legacy", "HTTP"],
  ["modern", "HTTP", "legacy", "stdio"],
] as const)("a %s client on %s reaches a %s backend on %s", async (era, front, backendEra, back) => {
  const changes = { approval: { timeout_seconds: 0.1 }, identity: { source: front === "HTTP" ? "header" : "env" } };
  const { backend, useBackend, connect, listen, calls, scratch } = await rig("engineer", changes);
  const server = { ...backend, env: { ...backend.env, ERA: backendEra } };
  useBackend(back === "HTTP" ? await overHttp(server) : server);
  const { names, call, search } =
    front === "HTTP"
      ? await (await listen({ GUARD_PROXY_SECRET: "s" }))(
          { "X-Guard-Principal": "dana", "X-Guard-Proxy-Secret": "s" },
          era,
        )
      : await connect({ era, answer: () => "approve" });

  expect(await names()).toContain("create_saved_search");
  const { content, structuredContent, _meta } = await search("index=main bare");
  expect(structuredContent.result).toMatchObject([{ api_key: "«redacted»" }]);
  expect(JSON.parse(content[0].text).result).toEqual(structuredContent.result);
  expect(JSON.stringify(_meta ?? {})).not.toContain("backend");

  const controller = new AbortController();
  await expect(
    search("index=main slow", { signal: controller.signal, onprogress: () => controller.abort() }),
  ).rejects.toThrow();
  await vi.waitUntil(() => calls().some(({ cancelled }) => cancelled), 20_000);

  if (front === "HTTP") {
    const { text } = await call("create_saved_search", SAVED);
    expect(text).not.toContain("soar_approve_action");
    const approvals = new Approvals(scratch.path("guard-approvals"));
    approvals.approve(approvals.get(approvalIn(text)), { person: "lee" });
  }
  expect((await call("create_saved_search", SAVED)).isError).toBeUndefined();
  expect(calls().filter(({ name }) => name === SAVED.name)).toEqual([SAVED]);

  // A call whose stream breaks must not wait for ever, with or without ping.
  expect((await search("index=main stream crash", { onprogress() {} })).text).toContain("gave no answer");
});
