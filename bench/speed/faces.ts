// Times one job through each face: a whole CLI process, or one call to a fresh MCP server.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { race, scratch, soarctl, withPeakMemory } from "../timing.ts";

export interface Job {
  /** The command's words and arguments. */
  args: string[];
  tool: string;
  input: Record<string, unknown>;
}

export interface Cost {
  milliseconds: number;
  megabytes: number;
}

export function throughCli({ args }: Job): Cost {
  const { command, megabytes } = withPeakMemory(soarctl(...args));
  return { milliseconds: race([command], 1)[0] as number, megabytes: megabytes() };
}

export async function throughMcp({ tool, input }: Job): Promise<Cost> {
  const server = withPeakMemory(soarctl("mcp", "--toolsets", "all", "--workspace", scratch));
  const [command, ...args] = server.command;
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, env: process.env as Record<string, string> }));
  const start = performance.now();
  const { isError, content } = await client.callTool({ name: tool, arguments: input }, undefined, { timeout: 600_000 });
  const milliseconds = performance.now() - start;
  await client.close();
  if (isError) throw new Error(`${tool} failed: ${JSON.stringify(content).slice(0, 500)}`);
  return { milliseconds, megabytes: server.megabytes() };
}

export const FACES = { CLI: throughCli, MCP: throughMcp };

export function costText({ milliseconds, megabytes }: Cost): string {
  return `${Math.round(milliseconds).toLocaleString("en")} / ${megabytes}`;
}

const SCALING_TARGET = 12;

/** How much longer ten times the input took. */
export function growthText(small?: Cost, large?: Cost): string {
  if (!small || !large) return "";
  const ratio = large.milliseconds / small.milliseconds;
  return `${ratio.toFixed(1)}${ratio > SCALING_TARGET ? " (missed)" : ""}`;
}
