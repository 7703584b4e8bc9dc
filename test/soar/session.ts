import { attended } from "../support/gate.ts";
import { startSandbox } from "../support/sandbox.ts";

export const EVERYTHING = ["--mode", "full", "--toolsets", "all"];

/** A real MCP client on the sandbox, with a person at it who approves whatever is asked. */
export async function startSession(args = EVERYTHING, env: object = {}, options?: Parameters<typeof startSandbox>[0]) {
  const sandbox = await startSandbox(options);
  const { client, asked, call: callTool } = await attended(sandbox.scratch.root, args, { ...sandbox.env, ...env });

  const called = new Set<string>();
  async function call(name: string, input: object = {}) {
    called.add(name);
    return callTool(name, input);
  }
  async function answer(name: string, input: object, shouldFail: boolean) {
    const { data: first, isError } = await call(name, input);
    if (isError !== shouldFail) throw new Error(`${name} ${shouldFail ? "did not fail" : "failed"}: ${first}`);
    return first;
  }
  return {
    ...sandbox,
    client,
    asked,
    called,
    call,
    text: (name: string, input: object = {}) => answer(name, input, false),
    data: async (name: string, input: object = {}) =>
      JSON.parse(await answer(name, { ...input, as_json: true }, false)),
    error: (name: string, input: object = {}) => answer(name, input, true),
    soarTools: async () => (await client.listTools()).tools.filter(({ name }) => name.startsWith("soar_")),
  };
}
