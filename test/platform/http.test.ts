import { createServer } from "node:http";
import { connect, createServer as createTcpServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { HttpClient, type HttpOptions } from "../../src/platform/http.ts";
import { proxyFor } from "../../src/platform/http-proxy.ts";
import { Scratch } from "../support/cli.ts";
import { selfSigned, startServer } from "../support/server.ts";

const client = (baseUrl: string, options?: Partial<HttpOptions>) =>
  new HttpClient({ name: "Test", baseUrl, headers: { token: "hunter2" }, ...options });
const ok = () => ({ json: { ok: true } });
const never = () => new Promise<never>(() => {});

test("a request carries its headers, query and JSON, and the log shows no header", async () => {
  const { url, requests } = await startServer(ok);
  const lines: string[] = [];
  const http = client(`${url}/api/`, { log: (line) => lines.push(line) });
  await http.request({ method: "POST", path: "a", query: { q: '"x y&z"', left: undefined }, json: { n: 1 } });
  expect(requests[0]).toMatchObject({ path: "/api/a", headers: { token: "hunter2" }, body: Buffer.from('{"n":1}') });
  expect([...requests[0].query]).toEqual([["q", '"x y&z"']]);
  expect(lines.join()).toMatch(/^POST \S+\/api\/a\?q=%22x%20y%26z%22 200 \d+ ms$/);
  await expect(http.request({ path: "%2e%2e/apix" })).rejects.toThrow("leads outside");
});

test.each(["soar.example.com", "ftp://soar.example.com", "https://me:hunter2@soar.example.com"])(
  "the URL %s is refused without being quoted",
  (url) => expect(() => client(url)).toThrow(/^The URL of Test (?!.*(example|hunter2))/),
);

describe.each([
  ["a dropped connection", "drop"],
  ["a 503", { status: 503, headers: { "retry-after": "0" } }],
] as const)("after %s", (_name, fault) => {
  test("a read is sent again", async () => {
    const { url, requests } = await startServer(() => (requests.length === 1 ? fault : ok()));
    expect((await client(url).request({ path: "a" })).status).toBe(200);
    expect(requests).toHaveLength(2);
  });

  test.each(["POST", "DELETE"] as const)("a %s is not", async (method) => {
    const { url, requests } = await startServer(() => fault);
    const outcome = await client(url)
      .request({ method, path: "a" })
      .then(({ status }) => status, String);
    expect(String(outcome)).toMatch(/^503$|may have been made/);
    expect(requests).toHaveLength(1);
  });
});

test("a write that times out is not sent again", async () => {
  const { url, requests } = await startServer(never);
  await expect(client(url, { timeoutMs: 500 }).request({ method: "POST", path: "a" })).rejects.toMatchObject({
    kind: "timeout",
    message: expect.stringContaining("may have been made"),
  });
  expect(requests).toHaveLength(1);
});

test("a long Retry-After is handed back, not waited for", async () => {
  const { url, requests } = await startServer(() => ({ status: 429, headers: { "retry-after": "3600" } }));
  expect((await client(url).request({ path: "a" })).status).toBe(429);
  expect(requests).toHaveLength(1);
});

test("a signal cancels a request", async () => {
  const controller = new AbortController();
  const { url } = await startServer(() => {
    controller.abort();
    return never();
  });
  await expect(client(url).request({ path: "a", signal: controller.signal })).rejects.toMatchObject({
    kind: "cancelled",
  });
});

test("only a read is redirected, and only within its own API", async () => {
  const other = await startServer(ok);
  const targets = {
    "/rest/away": `${other.url}/rest/a`,
    "/rest/out": "/login",
    "/rest/old": "/rest/new",
    "/rest/loop": "loop",
  };
  const { url } = await startServer(({ path }) =>
    targets[path] ? { status: 302, headers: { location: targets[path] } } : ok(),
  );
  expect((await client(url).request({ path: "rest/old" })).status).toBe(200);
  for (const request of [
    { path: "rest/away" },
    { path: "rest/out" },
    { path: "rest/loop" },
    { path: "rest/old", method: "POST" },
  ] as const)
    await expect(client(url).request(request)).rejects.toThrow("was not followed");
  expect(other.requests).toEqual([]);
});

test("size and concurrency are bounded", async () => {
  let [open, most] = [0, 0];
  const { url } = await startServer(async ({ path }) => {
    most = Math.max(most, ++open);
    await sleep(20);
    open -= 1;
    return { body: Buffer.alloc(path === "/big" ? 2 ** 21 : 1) };
  });
  const http = client(url, { concurrency: 3, maxResponseBytes: 2 ** 20 });
  await expect(http.request({ path: "big" })).rejects.toThrow("limit of 1 MiB");
  expect(await Promise.all(Array.from({ length: 12 }, () => http.request({ path: "a" })))).toHaveLength(12);
  expect(most).toBeLessThanOrEqual(3);
});

/** A proxy that tunnels to loopback, and notes to where. */
async function startProxy(authorization?: string) {
  const tunnels: string[] = [];
  const proxy = createServer().on("connect", ({ url = "", headers }, socket) => {
    if (headers["proxy-authorization"] !== authorization) return void socket.end("HTTP/1.1 407 No\r\n\r\n");
    tunnels.push(url);
    const upstream = connect(Number(url.split(":")[1]), "127.0.0.1", () => {
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket.pipe(upstream).pipe(socket);
    });
    for (const end of [socket, upstream]) end.on("error", () => end.destroy());
  });
  await new Promise<void>((resolve) => proxy.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void proxy.close());
  return { proxy: `http://127.0.0.1:${(proxy.address() as any).port}`, tunnels };
}

test.each(["directly", "through a proxy"])(
  "a self-signed server is reached %s only once it is trusted",
  async (way) => {
    const [own, other] = [selfSigned(), selfSigned()];
    const { url, requests } = await startServer(ok, { tls: own });
    const { proxy, tunnels } = await startProxy();
    const get = (tls: HttpOptions["tls"]) =>
      client(url, { tls, ...(way !== "directly" && { proxy }) }).request({ path: "a" });

    await expect(get({})).rejects.toThrow(/self-signed certificate.*Give the CA file/);
    await expect(get({ caFile: other.certFile, insecure: true })).rejects.toMatchObject({ kind: "tls" });
    await expect(get({ fingerprint: other.fingerprint, insecure: true })).rejects.toThrow(own.fingerprint);
    expect(requests).toEqual([]);
    for (const tls of [{ caFile: own.certFile }, { fingerprint: own.fingerprint.toLowerCase() }, { insecure: true }])
      expect((await get(tls)).status).toBe(200);
    expect(tunnels.length > 0).toBe(way !== "directly");
  },
);

test("a pin stands in for the host name, and a client certificate is shown", async () => {
  const [own, caller] = [selfSigned("DNS:phantom"), selfSigned()];
  const { url } = await startServer(ok, { tls: { ...own, requestCert: true, ca: caller.cert } });
  const get = (tls: HttpOptions["tls"]) => client(url, { tls, retries: 0 }).request({ path: "a" });
  const identity = { certFile: caller.certFile, keyFile: caller.keyFile };
  await expect(get({ caFile: own.certFile, ...identity })).rejects.toThrow("another host name");
  await expect(get({ fingerprint: own.fingerprint })).rejects.toThrow("Test at 127.0.0.1");
  expect((await get({ fingerprint: own.fingerprint, ...identity })).status).toBe(200);
});

test("a proxy gets its own credential, and its refusal is told apart from the server's", async () => {
  const { url, requests } = await startServer(ok);
  const { proxy, tunnels } = await startProxy(`Basic ${btoa("me:p@ss")}`);
  await expect(client(url, { proxy }).request({ path: "a" })).rejects.toThrow(/^The proxy at .* \(407\)/);
  const http = client(url, { proxy: proxy.replace("//", "//me:p%40ss@") });
  for (const path of ["a", "b"]) expect((await http.request({ path })).status).toBe(200);
  expect(tunnels).toHaveLength(1);
  expect(requests[0].headers).not.toHaveProperty("proxy-authorization");
});

test.each([
  ["https://soar.corp.example", "", "secure:1"],
  ["http://soar.corp.example", "", "plain:2"],
  ["https://127.0.0.1:8443", "", undefined],
  ["https://soar.corp.example", "*", undefined],
  ["https://soar.corp.example", "other, CORP.example", undefined],
  ["https://soar.corp.example", "*.corp.example", undefined],
  ["https://soar.corp.example", ".corp.example:443", undefined],
  ["https://soar.corp.example", "corp.example:8443,orp.example", "secure:1"],
])("%s with NO_PROXY=%s goes through %s", (url, NO_PROXY, host) => {
  const variables = { HTTPS_PROXY: "http://secure:1", http_proxy: "plain:2", NO_PROXY };
  expect(proxyFor(new URL(url), undefined, variables)?.url.host).toBe(host);
});

test("a CA file is read however it was saved, and a damaged one is named", async () => {
  const own = selfSigned();
  const { url } = await startServer(ok, { tls: own });
  const scratch = new Scratch();
  const get = (pem: string) => {
    scratch.write("ca.pem", pem);
    return client(url, { tls: { caFile: scratch.path("ca.pem") } }).request({ path: "a" });
  };
  for (const end of ["\r", "\r\n", "\n  ", " \n\n"])
    expect((await get(`\ufeff${own.cert.replaceAll("\n", end)}`)).status).toBe(200);
  await expect(get(own.cert.slice(0, 200))).rejects.toThrow("ca.pem: holds no whole certificate");
});

test.each([
  ["a handshake that stalls", "https", "", "did not answer within"],
  ["a body that stalls", "http", "HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nhalf", "did not answer within"],
  ["plain HTTP for TLS", "https", "HTTP/1.1 400 No\r\n\r\n", "does not speak TLS"],
  ["another protocol", "http", "SSH-2.0\r\n", "could not be read"],
])("%s is an error that says so", async (_name, scheme, answer, message) => {
  const server = createTcpServer((socket) => socket.on("error", () => {}).once("data", () => socket.write(answer)));
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const http = client(`${scheme}://127.0.0.1:${(server.address() as any).port}`, { timeoutMs: 1000 });
  await expect(http.request({ path: "a" })).rejects.toThrow(message);
});

test("a header that HTTP cannot carry is named as such, and not quoted", async () => {
  const { url, requests } = await startServer(ok);
  const http = client(url, { headers: { token: "hunter2\nx" } });
  await expect(http.request({ path: "a" })).rejects.toThrow(/^A credential or header(?!.*hunter2)/);
  expect(requests).toEqual([]);
});

test("a pin holds for every new connection", async () => {
  const own = selfSigned();
  const { url } = await startServer(() => ({ ...ok(), headers: { connection: "close" } }), { tls: own });
  const http = client(url, { tls: { fingerprint: own.fingerprint } });
  for (const path of ["a", "b", "c"]) expect((await http.request({ path })).status).toBe(200);
});

test("a proxy that hangs up gets the blame, and nothing goes round it", async () => {
  const { url, requests } = await startServer(ok);
  const proxy = createTcpServer((socket) => socket.once("data", () => socket.end()));
  await new Promise<void>((resolve) => proxy.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void proxy.close());
  const http = client(url, { proxy: `127.0.0.1:${(proxy.address() as any).port}` });
  await expect(http.request({ path: "a" })).rejects.toThrow(/^The proxy at/);
  expect(requests).toEqual([]);
});
