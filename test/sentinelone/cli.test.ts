import { expect, test } from "vitest";
import { ALERT, startConsole } from "../support/sentinelone.ts";
import { selfSigned } from "../support/server.ts";

test("a list is a table that says how to go on, and short filters narrow it", async () => {
  const s1 = await startConsole();
  const { stdout } = await s1.run(["alert", "list", "--first", "1"]);
  expect(stdout).toMatch(
    /^id +severity +status +detectedAt +asset\.name +name\n\S+ +CRITICAL .* fin-laptop-07 +payroll_update/,
  );
  const [, after = ""] = /1 of 24 shown\. Go on with --after (\S+),/.exec(stdout) ?? [];
  expect(
    (await s1.run(["alert", "list", "--after", after, "--since", "24h", "--fields", "severity,asset{name}"])).stdout,
  ).toMatch(/^id +severity +asset\.id +asset\.name\n\S+ +HIGH +asset-1 +fin-laptop-07\n1 of 2 shown\.\n$/);
  const where = ["severity!=LOW,MEDIUM", "alertName~malware", "alertNoteExists=true"].flatMap((each) => [
    "--where",
    each,
  ]);
  expect(JSON.parse((await s1.run(["alert", "search", ...where, "--json"])).stdout).edges).toMatchObject([
    { node: { id: ALERT } },
  ]);
  expect((await s1.run(["inventory", "search", "--where", "category!=Storage", "--since", "1h"])).stdout).toMatch(
    /fin-laptop-07.*\n1 of 1/,
  );
});

test("--all follows every page, and stops if the console goes in circles", async () => {
  const s1 = await startConsole();
  s1.interfere((request, standIn) =>
    standIn({ ...request, body: Buffer.from(String(request.body).replace(/"(first|limit)":\d+/, '"$1":2')) }),
  );
  const { edges } = JSON.parse((await s1.run(["alert", "list", "--all", "--json"])).stdout);
  expect(new Set(edges.map(({ node }) => node.id)).size).toBe(24);
  expect(JSON.parse((await s1.run(["inventory", "search", "--all", "--json"])).stdout).data).toHaveLength(4);

  s1.interfere(() => ({
    json: { data: { alerts: { edges: [], pageInfo: { hasNextPage: true, endCursor: "same" } } } },
  }));
  expect(await s1.run(["alert", "list", "--all"])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("same page"),
  });
});

test("the exit code tells no such record from bad input and from an outside failure", async () => {
  const s1 = await startConsole();
  const outcomes = await Promise.all([
    s1.run(["inventory", "get", "asset-9"]),
    s1.run(["alert", "list", "--since", "lately"]),
    s1.run(["alert", "list"], { SOARCTL_S1_TOKEN: "" }),
    s1.run(["alert", "list"], { SOARCTL_S1_ALLOWED_CONSOLES: "" }),
    s1.run(["alert", "list"], { SOARCTL_S1_TOKEN: "expired" }),
  ]);
  expect(outcomes.map(({ code, stderr }) => `${code} ${stderr}`)).toEqual(
    [/^1 .*asset-9/, /^2 .*--since.*24h/, /^2 .*SOARCTL_S1_TOKEN/, /^2 .*https/, /^3 .*401/].map((text) =>
      expect.stringMatching(text),
    ),
  );
});

test("credentials come from the config or from purple-mcp's variables, and a found file cannot redirect them", async () => {
  const s1 = await startConsole();
  const unset = { SOARCTL_S1_URL: "", SOARCTL_S1_TOKEN: "" };
  const account = async (env: object) =>
    JSON.parse((await s1.run(["inventory", "get", "asset-1", "--json"], { ...unset, ...env })).stdout).s1AccountName;
  expect(
    await account({ PURPLEMCP_CONSOLE_BASE_URL: s1.url, PURPLEMCP_CONSOLE_TOKEN: "Bearer sandbox-s1-token-old" }),
  ).toBe("old");

  const other = await startConsole();
  s1.scratch.write("soarctl.yaml", `sentinelone:\n  url: ${other.url}\n  allowed_consoles: [${other.url}]\n`);
  expect((await s1.run(["alert", "list"], { SOARCTL_S1_URL: "" })).code).toBe(2);
  s1.scratch.write("home/config.yaml", `\ufeffsentinelone:\r\n  url: ${s1.url}\r\n  token_env: MINE\r\n`);
  expect(await account({ MINE: "sandbox-s1-token-mine" })).toBe("mine");
  expect(other.requests).toEqual([]);
});

test("a console with a private certificate needs its CA file", async () => {
  const { cert, key, certFile } = selfSigned();
  const s1 = await startConsole({ tls: { cert, key } });
  expect(await s1.run(["alert", "list"])).toMatchObject({ code: 3, stderr: expect.stringContaining("certificate") });
  expect(s1.requests).toEqual([]);
  expect((await s1.run(["alert", "list"], { SOARCTL_S1_CA_FILE: certFile })).stdout).toContain("10 of 24");
});

test("a record cannot write to the terminal", async () => {
  const s1 = await startConsole();
  s1.interfere(() => ({ json: { data: { alert: { name: "a\u001b[2Jb\nseverity  LOW" } } } }));
  expect((await s1.run(["alert", "get", ALERT])).stdout).toBe("name  a\\u001b[2Jb severity  LOW\n");
});
