import { execFile } from "node:child_process";
import type { SandboxRequest, SandboxResponse, ServeOptions } from "../../src/sandbox/server.ts";
import { type SoarOptions, soarStandIn } from "../../src/sandbox/soar/index.ts";
import { BIN, Scratch } from "./cli.ts";
import { connect } from "./mcp.ts";
import { startServer } from "./server.ts";

/** Runs the built CLI without blocking, so that a server in this process can answer it. */
export function runCli(args: string[], { cwd, env, input = "" }: { cwd?: string; env?: object; input?: string } = {}) {
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) => {
    const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
    const child = execFile(process.execPath, [BIN, ...args], options, (_error, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr }),
    );
    child.stdin?.end(input);
  });
}

interface Fault {
  /** `"hang"` never answers. */
  response: SandboxResponse | "hang";
  /** The request takes effect first. */
  afterEffect?: boolean;
  /** Matching requests to let through before the first fault. */
  skip?: number;
  times?: number;
  /** Only requests whose query matches too. */
  query?: RegExp;
}

const lineOf = ({ method, path }: SandboxRequest) => `${method} ${path}`;

/** The stand-in SOAR in this process, and a scratch folder in which the CLI and the MCP server are pointed at it. */
export async function startSandbox({
  delayMs,
  tls,
  scratch = new Scratch(),
  ...options
}: SoarOptions & ServeOptions & { scratch?: Scratch } = {}) {
  const standIn = soarStandIn(options);
  const faults: (Fault & { pattern: RegExp; seen: number })[] = [];
  const { url, requests, close } = await startServer(
    async (request) => {
      const fault = faults
        .filter(({ pattern, query }) => pattern.test(lineOf(request)) && query?.test(String(request.query)) !== false)
        .find((fault) => ++fault.seen > (fault.skip ?? 0) && fault.seen <= (fault.skip ?? 0) + (fault.times ?? 1));
      const response = !fault || fault.afterEffect ? await standIn.handle(request) : "drop";
      return fault?.response === "hang" ? new Promise<never>(() => {}) : (fault?.response ?? response);
    },
    { delayMs, tls },
  );
  const home = new Scratch();
  const env: Record<string, string> = { ...standIn.environment(url), SOARCTL_HOME: home.root };
  const run = (args: string[], more?: object) => runCli(args, { cwd: scratch.root, env: { ...env, ...more } });
  return {
    url,
    env,
    home,
    scratch,
    store: standIn.store,
    playSeeds: standIn.playSeeds,
    requests,
    close,
    run,
    /** Every request so far that was not a GET, as `POST /rest/note`. */
    writes: () => requests.filter(({ method }) => method !== "GET").map(lineOf),
    /** Spoils requests whose line, such as `POST /rest/note`, matches. */
    fail: (pattern: RegExp, fault: Fault) => void faults.push({ ...fault, pattern, seen: 0 }),
    async json(args: string[], more?: object) {
      const { code, stdout, stderr } = await run([...args, "--json"], more);
      if (stdout === "") throw new Error(`soarctl ${args.join(" ")} printed nothing: ${stderr}`);
      return { code, stderr, result: JSON.parse(stdout) };
    },
    mcp: (args: string[] = [], more?: object) => connect(scratch.root, args, { ...env, ...more }),
  };
}
