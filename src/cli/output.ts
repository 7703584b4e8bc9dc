import { errorCode } from "../platform/errors.ts";
import { PLAIN, printable, type Style } from "../platform/terminal.ts";

/** A reader that leaves early, as `head` does, is no failure. */
export function survivePipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      if (errorCode(error) !== "EPIPE") throw error;
    });
  }
}

export function print(text: string): void {
  if (text !== "") process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}

export function remark(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export async function stdoutStyle(): Promise<Style> {
  if (!process.stdout.isTTY || process.env.NO_COLOR) return PLAIN;
  const { default: chalk } = await import("chalk");
  return { good: chalk.green, bad: chalk.red, warn: chalk.yellow, dim: chalk.dim, bold: chalk.bold, name: chalk.cyan };
}
