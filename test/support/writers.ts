// Runs writers that overlap or are killed, and tells what they left.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { BIN, ROOT, Scratch } from "./cli.ts";

export const TWO_LOOKUPS = `start: one
blocks:
  one: {type: action, action: whois domain, asset: whois, parameters: {domain: a.example}, next: two}
  two: {type: action, action: whois domain, asset: whois, parameters: {domain: b.example}, next: end}
`;

export const domainEdit = (name: string, domain: string) => ({ op: "set", name, block: { parameters: { domain } } });
export const setDomain = (path: string, name: string, domain: string) => [
  "edit",
  path,
  JSON.stringify(domainEdit(name, domain)),
];

/** Fails if a command of a test's set-up does. */
export function must(scratch: Scratch, ...commands: string[][]): void {
  for (const args of commands) {
    const { code, stdout, stderr } = scratch.run(args);
    if (code !== 0) throw new Error(`soarctl ${args.join(" ")}: ${stdout}${stderr}`);
  }
}

/** A folder with `P.yaml`, built as `src/P`. */
export function withLookups(): Scratch {
  const scratch = new Scratch();
  scratch.write("P.yaml", TWO_LOOKUPS);
  must(scratch, ["new", "P.yaml", "--out", "src"]);
  return scratch;
}

export const killedAt = (step: number) => ({
  KILL_AT_STEP: String(step),
  NODE_OPTIONS: `--require "${join(ROOT, "test/support/kill-at-step.cjs")}"`,
});

/** Gives the exit code, or null for a process that was killed. */
export async function start(cwd: string, args: string[], env: object = {}, program = BIN): Promise<number | null> {
  const child = spawn(process.execPath, [program, ...args], { cwd, env: { ...process.env, ...env }, stdio: "ignore" });
  return (await once(child, "close"))[0];
}

/** Every file and its content, but for git's, the sync record and the time at which `new` ran. A folder of drafts counts too. */
export function contentsOf({ root }: Scratch): Record<string, string> {
  const entries = (readdirSync(root, { recursive: true }) as string[]).sort().flatMap((name) => {
    if (/(^|\/)\.(git|soarctl)(\/|$)/.test(name)) return [];
    if (statSync(join(root, name)).isDirectory()) return name.endsWith("drafts") ? [[name, ""]] : [];
    return [[name, readFileSync(join(root, name), "latin1").replace(/("create_time": ").{19}/, "$1")]];
  });
  return Object.fromEntries(entries);
}

/** Gives a function that puts the folder back as it is now. */
export function checkpoint({ root }: Scratch): () => void {
  const kept = new Scratch().root;
  cpSync(root, kept, { recursive: true });
  return () => {
    for (const name of readdirSync(root)) rmSync(join(root, name), { recursive: true });
    cpSync(kept, root, { recursive: true });
  };
}
