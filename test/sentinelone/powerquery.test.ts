import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test, vi } from "vitest";
import { BIN } from "../support/cli.ts";
import { lastDay, NEVER, startConsole } from "../support/sentinelone.ts";

const TAG = "x-dataset-query-forward-tag";
const QUERY = { query: "endpoint.name = 'fin-laptop-07' | columns timestamp, event.type", ...lastDay() };
const PATIENTLY = { timeout: 20_000 };

const methodsOf = ({ requests }: any) => requests.map(({ method }) => method).join(" ");
const step = (stepsCompleted: number, more: object = {}, headers: object = { [TAG]: "tag" }): any => ({
  headers,
  json: { id: "q1", stepsCompleted, stepsTotal: 2, ...more },
});
const data = (values: unknown[][], more: object = {}) => ({
  data: { columns: [{ name: "n", type: "NUMBER" }], values, ...more },
});

test("it polls with the forward tag, repeats no row, keeps nanoseconds exact and deletes the query", async () => {
  const s1 = await startConsole();
  const { json } = await (await s1.mcp()).call("powerquery", QUERY);
  expect(json).toMatchObject({ matchCount: 4, partial: false, warnings: [] });
  expect(json.rows.map(({ timestamp }) => timestamp)).toEqual(Array(4).fill(expect.stringMatching(/^\d{13}123457$/)));
  expect(methodsOf(s1)).toBe("POST GET GET GET DELETE");
  expect((await s1.run(["query", "run", QUERY.query, "--since", "2h"])).stdout).toMatch(
    /T[\d:]{8}\.\d{3}123457Z +DNS Resolved/,
  );
});

test("a console that sends only new rows loses none, and a new forward tag is adopted", async () => {
  const s1 = await startConsole();
  let done = 0;
  s1.interfere(({ method, query }) => {
    if (method !== "GET") return step(0);
    done = Math.min(2, done + 1);
    return step(done, data([[1], [2]].slice(Number(query.get("lastStepSeen")), done)), { [TAG]: "moved" });
  });
  expect((await (await s1.mcp()).call("powerquery", QUERY)).json.rows).toEqual([{ n: 1 }, { n: 2 }]);
  expect(s1.requests.map(({ headers }) => headers[TAG])).toEqual([undefined, "tag", "moved", "moved", "moved"]);
});

test("each way to be partial or to fail is reported, and the query is deleted", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  const partial = (text: string) => ({ partial: true, rows: [{ n: 1 }], warnings: [expect.stringContaining(text)] });
  const failed = (text: string) => ({ error: { message: expect.stringContaining(text) } });
  const rows: [submitted: object, polled: object | undefined, answer: object][] = [
    [step(2, data([[1]], { warnings: ["slow"] })), undefined, { ...partial("slow"), partial: false }],
    [step(2, data([[1]], { partialResultsDueToTimeLimit: true })), undefined, partial("time limit")],
    [step(2, data([[1]], { omittedEvents: 7 })), undefined, partial("7 events")],
    [step(2, data([[1]], { discardedArrayItems: 3 })), undefined, partial("3 array items")],
    [step(1, data([[1]])), step(2, { error: { message: "out of memory" } }), partial("out of memory")],
    [step(1, data([[1]])), step(2), partial("final rows")],
    [step(1, data([[1]])), { status: 500 }, partial("500")],
    [step(0), step(1, { error: { message: "unknown command" } }), failed("unknown command")],
    [step(0), { status: 500 }, failed("500")],
    [step(0, {}, {}), undefined, failed("forward tag")],
    [step(0, { stepsTotal: null }), undefined, failed("how far")],
  ];
  for (const [submitted, polled, answer] of rows) {
    s1.interfere(({ method }) => ({ POST: submitted, GET: polled })[method] ?? { status: 204 });
    expect((await call("powerquery", QUERY)).json).toMatchObject(answer);
    expect(methodsOf(s1)).toMatch(/^POST (GET )*DELETE$/);
  }
});

test("a query is submitted again only after a 429", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  for (const response of [{ status: 400 }, { status: 503 }, "drop"] as const) {
    s1.interfere(() => response);
    expect((await call("powerquery", QUERY)).isError).toBe(true);
    expect(methodsOf(s1)).toBe("POST");
  }
  s1.interfere(() => (s1.requests.length === 1 ? { status: 429, headers: { "retry-after": "0" } } : undefined));
  expect((await call("powerquery", QUERY)).json.matchCount).toBe(4);
  expect(methodsOf(s1)).toMatch(/^POST POST GET/);
});

test("a stalled query ends at the deadline with the rows so far, and is deleted", async () => {
  const s1 = await startConsole();
  const env = { SOARCTL_S1_TIMEOUT: "1" };
  s1.interfere(({ method }) => (method === "GET" ? NEVER : undefined));
  expect((await (await s1.mcp(env)).call("powerquery", QUERY)).json.error).toMatchObject({
    code: "upstream_error",
    retryable: true,
  });
  expect(methodsOf(s1)).toMatch(/DELETE$/);

  s1.interfere(() => step(1, data([[1]])));
  expect(await s1.run(["query", "run", "x"], env)).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/partial.*step 1 of 2/s),
  });
  expect(methodsOf(s1)).toMatch(/DELETE$/);
});

test.each(["POST", "GET"])("a query that is cancelled during its %s is deleted", async (during) => {
  const s1 = await startConsole();
  const { client } = await s1.mcp();
  const cancel = new AbortController();
  s1.interfere(async ({ method }) => {
    if (method !== during) return undefined;
    cancel.abort();
    // The server reads in order, so it has seen the cancellation once it answers this.
    await client.ping();
    return method === "GET" ? NEVER : undefined;
  });
  await expect(
    client.callTool({ name: "powerquery", arguments: QUERY }, undefined, { signal: cancel.signal }),
  ).rejects.toThrow();
  await vi.waitFor(() => expect(methodsOf(s1)).toMatch(/DELETE$/), PATIENTLY);
});

test.skipIf(process.platform === "win32")("a query is deleted when its client leaves", async () => {
  const s1 = await startConsole();
  const { client } = await s1.mcp();
  s1.interfere(({ method }) => (method === "GET" ? client.close().then(() => NEVER) : undefined));
  await expect(client.callTool({ name: "powerquery", arguments: QUERY })).rejects.toThrow();
  await vi.waitFor(() => expect(methodsOf(s1)).toBe("POST GET DELETE"), PATIENTLY);
});

test.skipIf(process.platform === "win32")("Ctrl-C deletes the query", async () => {
  const s1 = await startConsole();
  s1.interfere(({ method }) => (method === "GET" && child.kill("SIGINT") ? NEVER : undefined));
  const child = spawn(process.execPath, [BIN, "s1", "query", "run", QUERY.query], {
    cwd: s1.scratch.root,
    env: s1.env,
  });
  await once(child, "exit");
  expect(methodsOf(s1)).toBe("POST GET DELETE");
});
