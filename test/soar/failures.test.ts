import { expect, test } from "vitest";
import { startSandbox } from "../support/sandbox.ts";
import { selfSigned } from "../support/server.ts";

const LIST = ["soar", "container", "list"];
const COMMENT = ["soar", "comment", "add", "1", "Once only."];
const html = (status: number) => ({
  status,
  headers: { "content-type": "text/html", "retry-after": "0" },
  body: "<html><h1>nginx</h1></html>",
});

test.each([
  ["an HTML error page", html(502), /HTML page \(502\).*Try again shortly/],
  ["a sign-in page", html(200), /HTML page \(200\).*no proxy or sign-in page/],
  [
    "a failure under 200",
    { json: { failed: true, message: "Bad filter" } },
    /refused GET container: Bad filter\. Correct/,
  ],
  ["JSON that is not SOAR's", { json: { hello: 1 } }, /is not a list\. Check that the URL/],
] as const)("%s gives its cause and a next step", async (_name, response, message) => {
  const { run, fail } = await startSandbox();
  fail(/container/, { response, times: 9 });
  expect(await run(LIST)).toEqual({ code: 3, stdout: "", stderr: expect.stringMatching(message) });
});

test("a wrong token, no token and no server each give a next step", async () => {
  const { run, json, close } = await startSandbox();
  expect(await run(LIST, { SPLUNK_SOAR_API: "wrong-token" })).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/401.*Check the token.*allowed IPs/),
  });
  expect(await run(LIST, { SPLUNK_SOAR_API: "" })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Set SPLUNK_SOAR_API"),
  });
  await close();
  expect((await json(["soar", "system", "info"])).result).toMatchObject({
    reachable: false,
    error: expect.stringContaining("Check the URL"),
  });
});

test("a self-signed certificate is refused until it is trusted", async () => {
  const tls = selfSigned();
  const { run, requests } = await startSandbox({ tls });
  expect(await run(LIST)).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/self-signed.*CA file.*SOAR_MCP_FINGERPRINT/),
  });
  expect(requests).toEqual([]);
  for (const trust of [
    { SOAR_MCP_CA_BUNDLE: tls.certFile },
    { SOAR_MCP_FINGERPRINT: tls.fingerprint },
    { SOAR_MCP_VERIFY_SSL: "false" },
  ])
    expect((await run(LIST, trust)).stdout).toContain("15 of 15 shown");
});

test.each(["drop", "hang", html(504)] as const)("a write that ends in %j is not repeated", async (response) => {
  const { run, fail, store, writes } = await startSandbox();
  fail(/POST/, { response, afterEffect: true });
  const timeout = response === "hang" ? { SOAR_MCP_TIMEOUT: "2" } : {};
  expect(await run(COMMENT, timeout)).toMatchObject({ code: 3, stderr: expect.stringContaining("may have been made") });
  expect([writes().length, store.where("container_comment", { comment: "Once only." }).length]).toEqual([1, 1]);
});

test("a change that cannot be read back is not taken for one that failed", async () => {
  const { run, fail } = await startSandbox();
  fail(/GET .*decided_list/, { response: html(500), skip: 1 });
  expect((await run(["soar", "custom-list", "append", "1", "x"])).stderr).toMatch(
    /accepted the change, so do not repeat/,
  );
});

test("Basic works, /rest may end the URL, and --verbose shows requests but no credential", async () => {
  const { run, url } = await startSandbox();
  const basic = {
    SPLUNK_SOAR_API: "",
    SPLUNK_SOAR_USERNAME: "soar_local_admin",
    SPLUNK_SOAR_PASSWORD: "sandbox-admin-password",
  };
  const { stdout, stderr } = await run([...LIST, "--verbose"], { ...basic, SPLUNK_SOAR_URL: `${url}/rest/` });
  expect(stdout).toContain("Malware on fin-laptop-07");
  expect(stderr).toMatch(/^GET \S+\/rest\/container\?\S+ 200 \d+ ms\n$/);
});

test("a long list is read to its end", async () => {
  const { json, store } = await startSandbox();
  for (let at = 0; at < 450; at += 1) store.add("cef", { name: `custom${at}` });
  const { result } = await json(["soar", "cef", "list"]);
  expect(new Set(result.data.map(({ name }) => name)).size).toBe(462);
});
