// Clients of both eras of the protocol, on stdio and over HTTP.
import { describe, expect, test, vi } from "vitest";
import { attended } from "../support/gate.ts";
import { ERAS } from "../support/mcp.ts";
import { runCli } from "../support/sandbox.ts";
import { approvalIn, ISOLATE, startTeam } from "../support/team.ts";

const RUN = "soar_run_playbook";
const WAIT = "soar_wait_for_playbook_run";
const FULL = ["--mode", "full"];

/** Run 5 never ends. The wait is on record long before its time is up only if the server heard of the cancellation. */
async function expectListCallAndCancel({ tools, call, callTool }, team: Awaited<ReturnType<typeof startTeam>>) {
  expect(await tools()).toContain(RUN);
  expect(await call("soar_get_container", { container_id: 1 })).toMatchObject({ isError: false });
  for (const [earlier, options] of [{}, { onprogress() {} }].entries()) {
    const controller = new AbortController();
    const before = team.requests.length;
    const waiting = callTool(WAIT, { run_id: 5, timeout: 300 }, { ...options, signal: controller.signal });
    await vi.waitUntil(() => team.requests.length > before, 20_000);
    controller.abort();
    await expect(waiting).rejects.toThrow();
    await vi.waitUntil(() => team.audit().filter(({ tool }) => tool === WAIT).length > earlier, 20_000);
  }
}

describe.each(ERAS)("a %s client", (era) => {
  test("on stdio lists, calls, cancels, and asks its person", async () => {
    const team = await startTeam();
    const answers = ["cancel", "approve", "reject"];
    const client = await attended(team.scratch.root, FULL, team.env, () => answers.shift() as string, era);
    await expectListCallAndCancel(client, team);

    expect([(await client.call(RUN, ISOLATE)).text, team.runs()]).toEqual([expect.stringContaining("Held"), 0]);
    expect([(await client.call(RUN, ISOLATE)).isError, team.runs()]).toEqual([false, 1]);
    expect([(await client.call(RUN, ISOLATE)).text, team.runs()]).toEqual([expect.stringContaining("rejected"), 1]);
    expect(client.asked).toEqual(Array(3).fill(expect.stringContaining("Host_Isolation")));
    // A question is no denial, which would raise alerts.
    expect(team.audit().filter(({ decision }) => decision === "denied")).toHaveLength(1);
  });

  test("over HTTP lists, calls, cancels, and waits for other people", async () => {
    const team = await startTeam();
    const server = await team.http();
    const [ana, ...others] = await Promise.all(
      ["ana", "ben", "cai"].map(async (name) => server.connect(await team.token(name), era)),
    );
    await expectListCallAndCancel(ana, team);

    const approval_id = approvalIn((await ana.call(RUN, ISOLATE)).text);
    for (const [at, { client, callTool }] of others.entries()) {
      // Having listed the tools, a client checks each result against its output schema.
      const { tools } = await client.listTools();
      expect(tools.find(({ name }) => name === "soar_approve_action")?.outputSchema?.required).toContain("status");
      expect((await callTool("soar_list_approvals")).structuredContent).toMatchObject({
        approvals: [{ id: approval_id, tool: RUN }],
        remarks: [expect.stringContaining("untrusted")],
      });
      const { structuredContent } = await callTool("soar_approve_action", { approval_id });
      expect(structuredContent.status).toBe(at === 0 ? "pending" : "approved");
    }
    expect([(await ana.call(RUN, ISOLATE)).isError, team.runs()]).toEqual([false, 1]);
    expect([(await ana.call(RUN, ISOLATE)).text, team.runs()]).toEqual([expect.stringContaining("Held"), 1]);
  });
});

test("an answer counts once, for the call that it was asked about, in the server that asked", async () => {
  const team = await startTeam();
  const open = () => attended(team.scratch.root, FULL, team.env, undefined, "modern");
  const [own, other, shared] = await Promise.all([
    open(),
    open(),
    team.http().then(async (server) => server.connect(await team.token("ana"), "modern")),
  ]);
  const send = ({ client }, given: object, more: object = {}) =>
    client.request(
      { method: "tools/call", params: { name: RUN, arguments: given, ...more } },
      { allowInputRequired: true },
    );
  const inputResponses = { approval: { action: "accept", content: { decision: "approve" } } };
  const yes = async () => ({ inputResponses, requestState: (await send(own, ISOLATE)).requestState });
  const [ASKED, INVALID] = [{ resultType: "input_required" }, "Invalid or expired requestState"];

  expect(await send(own, ISOLATE, { inputResponses })).toMatchObject(ASKED);
  expect((await send(shared, ISOLATE, { inputResponses })).content[0].text).toContain("Held");
  await expect(send(own, ISOLATE, { inputResponses, requestState: crypto.randomUUID() })).rejects.toThrow(INVALID);
  expect(await send(own, { ...ISOLATE, container_id: 1 }, await yes())).toMatchObject(ASKED);
  for (const elsewhere of [other, shared]) await expect(send(elsewhere, ISOLATE, await yes())).rejects.toThrow(INVALID);
  expect(team.runs()).toBe(0);

  const answers = [await yes(), await yes()];
  await Promise.allSettled(Array.from({ length: 20 }, (_, at) => send(own, ISOLATE, answers[at % 2])));
  for (const answer of answers) await expect(send(own, ISOLATE, answer)).rejects.toThrow(INVALID);
  expect(team.runs()).toBe(1);
});

test("a script that pipes a request in gets its answer", async () => {
  const { env } = await startTeam();
  const params = { name: "soar_get_container", arguments: { container_id: 1 } };
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`;
  const { code, stdout } = await runCli(["mcp"], { env, input });
  expect([code, JSON.parse(stdout).result.isError]).toEqual([0, false]);
});
