import { sentinelOneStandIn } from "../../src/sandbox/sentinelone/index.ts";
import type { SandboxRequest, SandboxResponse, ServeOptions } from "../../src/sandbox/server.ts";
import { Scratch } from "./cli.ts";
import { connect } from "./mcp.ts";
import { runCli } from "./sandbox.ts";
import { startServer } from "./server.ts";

export const ALERT = "aaaaaaaa-0000-4000-8000-000000000001";
export const VULNERABILITY = "bbbbbbbb-0000-4000-8000-000000000001";
export const MISCONFIGURATION = "cccccccc-0000-4000-8000-000000000001";

export const NEVER = new Promise<never>(() => {});

export function lastDay() {
  return { start_datetime: new Date(Date.now() - 86_400_000).toISOString(), end_datetime: new Date().toISOString() };
}

type Answer = SandboxResponse | undefined;
/** Answers in the stand-in's place, or returns nothing to let it answer. */
type Interference = (request: SandboxRequest, standIn: (request: SandboxRequest) => any) => Answer | Promise<Answer>;

/** A tool's JSON answer, with `isError` and the text that came beside it. */
export function answerOf({ content: [first, ...others], isError }: any) {
  const beside = others.map(({ text }) => text).join("\n");
  return { json: JSON.parse(first.text), size: first.text.length, isError: isError === true, beside };
}

/** The stand-in on loopback. `env` points every service at it, so that no test reaches for a real one. */
export async function startConsole(options?: ServeOptions) {
  const standIn = sentinelOneStandIn();
  let interference: Interference | undefined;
  const { url, requests } = await startServer(
    async (request) => (await interference?.(request, standIn.handle)) ?? standIn.handle(request),
    options,
  );
  const scratch = new Scratch();
  const neverTheUsers = { PURPLEMCP_CONSOLE_BASE_URL: "", PURPLEMCP_CONSOLE_TOKEN: "" };
  const env: Record<string, string> = {
    ...neverTheUsers,
    ...standIn.environment(url),
    SOARCTL_HOME: scratch.path("home"),
  };
  return {
    url,
    env,
    scratch,
    requests,
    /** Also forgets the requests so far. */
    interfere(next?: Interference) {
      interference = next;
      requests.length = 0;
    },
    lastBody: () => JSON.parse(String(requests.at(-1)?.body)),
    run: (args: string[], more?: object) => runCli(["s1", ...args], { cwd: scratch.root, env: { ...env, ...more } }),
    async mcp(more?: object) {
      const { client } = await connect(scratch.root, ["--toolsets", "sentinelone"], { ...env, ...more });
      const call = async (name: string, input = {}) => answerOf(await client.callTool({ name, arguments: input }));
      return { client, call };
    },
  };
}
