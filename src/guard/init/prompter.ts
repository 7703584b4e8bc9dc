import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { InputError } from "../../platform/errors.ts";
import { printable } from "../../platform/terminal.ts";
import type { Prompter } from "./answers.ts";

export function terminalPrompter(tell: (text: string) => void): Prompter {
  return {
    tell,
    ask: async (question, usual = "") => (await line(`${question}${usual && ` [${usual}]`}: `)).trim() || usual,
    askSecret: (question) => line(`${question}: `, { hidden: true }),
    confirm: async (question) => /^y(es)?$/i.test((await line(`${question} [y/N] `)).trim()),
  };
}

async function line(prompt: string, { hidden = false } = {}): Promise<string> {
  if (!process.stdin.isTTY) return "";
  const output = hidden ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  if (hidden) process.stderr.write(prompt);
  try {
    return await new Promise<string>((resolve, reject) => {
      const stop = () => reject(new InputError("Stopped. Nothing was written."));
      terminal.once("close", stop).question(printable(prompt)).then(resolve, stop);
    });
  } finally {
    terminal.close();
    if (hidden) process.stderr.write("\n");
  }
}
