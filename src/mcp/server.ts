import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Gate } from "../gate/gate.ts";
import type { Context, Operation } from "../gate/operation.ts";
import { describeError, ExitCode, InputError } from "../platform/errors.ts";
import { PLAIN } from "../platform/terminal.ts";
import { didYouMean } from "../platform/text.ts";
import { VERSION } from "../platform/version.ts";
import type { Workspace } from "../platform/workspace.ts";
import { toolFor } from "./tool.ts";

export interface Service {
  operations: Operation[];
  gate: Gate;
  workspace: Workspace;
}

const INSTRUCTIONS =
  "Splunk SOAR playbooks as code. A playbook is NAME.json (the graph) and NAME.py (generated from it). " +
  "Change the graph, never the .py, then compile and check. Paths are relative to the workspace; REV:path reads from git.";

const MAX_RESULT_CHARACTERS = 60_000;

export function createServer(service: Service): Server {
  const { operations, gate } = service;
  const server = new Server(
    { name: "soarctl", version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: operations.filter((operation) => !gate.refusalOf(operation)).map((operation) => toolFor(operation, gate)),
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) =>
    callTool(service, params.name, params.arguments ?? {}).catch((error) => answer([describeError(error)], true)),
  );
  return server;
}

async function callTool(
  { operations, gate, workspace }: Service,
  name: string,
  given: Record<string, unknown>,
): Promise<CallToolResult> {
  const operation = operations.find((candidate) => candidate.name === name);
  if (!operation) {
    const listed = operations.filter((candidate) => !gate.refusalOf(candidate)).map((candidate) => candidate.name);
    throw new InputError(`There is no tool "${name}".${didYouMean(name, listed)}`);
  }
  const remarks: string[] = [];
  const context: Pick<Context, "workspace" | "readStdin" | "remark"> = {
    workspace,
    readStdin: () => Promise.reject(new InputError("-: a tool has no standard input. Name a file instead.")),
    remark: (text) => remarks.push(text),
  };
  const { as_json: asJson, ...input } = given;
  const outcome = await gate.call(operation, input, context);
  const text = asJson === true ? JSON.stringify(outcome.result) : outcome.text(PLAIN);
  if (text.length > MAX_RESULT_CHARACTERS) {
    remarks.push(
      `The result was cut at ${MAX_RESULT_CHARACTERS} of ${text.length} characters. Ask for less, such as one playbook or one block.`,
    );
  }
  const parts = [text.slice(0, MAX_RESULT_CHARACTERS), ...(remarks.length > 0 ? [remarks.join("\n")] : [])];
  // "No" is an answer, not a failure of the tool.
  return answer(parts, outcome.exitCode > ExitCode.no);
}

function answer(parts: string[], isError: boolean): CallToolResult {
  return { content: parts.map((text) => ({ type: "text", text })), isError };
}
