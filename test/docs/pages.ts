// Reads the manual. CONTRIBUTING.md explains the marks that a page can carry.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/cli.ts";
import { commandsIn } from "../support/usage.ts";

export const PAGES = [
  ...readdirSync(ROOT),
  ...readdirSync(join(ROOT, "docs"), { recursive: true }).map((name) => `docs/${String(name).replaceAll("\\", "/")}`),
].filter((name) => name.endsWith(".md"));

export const read = (page: string) => readFileSync(join(ROOT, page), "utf8").replaceAll("\r\n", "\n");

const FENCE = /^(?<ticks>`{3,})(?<info>.*)\n(?<body>[\s\S]*?)^\k<ticks>$/gm;
const FENCE_OR_SETUP = new RegExp(`${FENCE.source}|<!-- test:(?<setup>[\\s\\S]*?)-->`, "gm");

export const proseOf = (text: string) => text.replace(FENCE, "");

export interface ShellBlock {
  /** Continued lines are joined. */
  lines: string[];
  runs: boolean;
  /** What a `console` block shows as output. */
  output?: string[];
}

export function shellBlocks(text: string): ShellBlock[] {
  return [...text.matchAll(FENCE_OR_SETUP)].flatMap(({ groups }): ShellBlock[] => {
    const { info = "sh", body, setup } = groups as Record<string, string>;
    const [language, ...marks] = info.split(" ");
    const lines = (body ?? setup.trim()).replaceAll("\\\n", "").trimEnd().split("\n");
    const runs = !marks.includes("not-run");
    const file = marks.find((mark) => mark.startsWith("file="))?.slice("file=".length);
    if (file) return [{ lines: [`cat > ${file} <<'END_OF_FILE'`, ...lines, "END_OF_FILE"], runs }];
    if (language === "sh") return [{ lines, runs }];
    if (language !== "console") return [];
    const typed = lines.filter((line) => line.startsWith("$ ")).map((line) => line.slice(2));
    return [{ lines: typed, runs, output: lines.filter((line) => !line.startsWith("$ ") && line.trim() !== "...") }];
  });
}

/** The words after each `soarctl` that starts a command, in shell blocks and in code spans. */
export function commandsShown(text: string): string[][] {
  const spans = [...proseOf(text).matchAll(/`(soarctl [^`]+)`/g)].map(([, span]) => span);
  return [...shellBlocks(text).flatMap(({ lines }) => lines), ...spans].flatMap(commandsIn);
}
