import { errorCode } from "../platform/errors.ts";
import { PLAIN, printable, type Style } from "../platform/terminal.ts";

/** A reader that leaves early, as `head` does, is no failure. Windows calls that EOF. */
export function survivePipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      if (!["EPIPE", "EOF"].includes(errorCode(error) ?? "")) throw error;
    });
  }
}

const BAR_WIDTH = 24;
const CLEAR_LINE = "\r\x1b[K";
let showsProgress = false;

export function showProgress(done: number, total?: number, message = ""): void {
  if (!process.stderr.isTTY) return;
  const filled = Math.round(BAR_WIDTH * Math.min(1, done / (total || 1)));
  const bar = total ? `[${"#".repeat(filled).padEnd(BAR_WIDTH)}] ${done}/${total} ` : "";
  const line = printable(bar + message).replace(/\s/g, " ");
  process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  showsProgress = true;
}

function clearProgress(): void {
  if (showsProgress) process.stderr.write(CLEAR_LINE);
  showsProgress = false;
}

export function print(text: string): void {
  clearProgress();
  if (text !== "") process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}

export function remark(text: string): void {
  clearProgress();
  process.stderr.write(`${printable(text)}\n`);
}

export async function stdoutStyle(): Promise<Style> {
  if (!process.stdout.isTTY || process.env.NO_COLOR) return PLAIN;
  const { default: chalk } = await import("chalk");
  return { good: chalk.green, bad: chalk.red, warn: chalk.yellow, dim: chalk.dim, bold: chalk.bold, name: chalk.cyan };
}
