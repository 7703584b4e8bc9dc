import { execFileSync, spawnSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { compile } from "../../src/compile/compile.ts";
import { sealedPair } from "../../src/compile/pair.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = join(ROOT, "bin", "soarctl.js");
const SHARED_HOME = process.env.SOARCTL_HOME as string;

export function fixture(path: string): string {
  return readFileSync(join(ROOT, "fixtures", path), "utf8");
}

/** Starting Python from nothing takes seconds, so a new home gets the snapshot that all tests share. */
export function sharePython(home: string): void {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  symlinkSync(join(SHARED_HOME, "cache"), join(home, "cache"), "junction");
}

/** A temporary folder in which a test runs the built CLI. It is removed when the test ends. */
export class Scratch {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "soarctl-")));

  /** `seed` is a folder under `fixtures/` to start from. */
  constructor(seed?: string) {
    if (seed) cpSync(join(ROOT, "fixtures", seed), this.root, { recursive: true });
    onTestFinished(() => rmSync(this.root, { recursive: true, force: true }));
  }

  path(name: string): string {
    return join(this.root, name);
  }

  read(name: string): string {
    return readFileSync(this.path(name), "utf8");
  }

  write(name: string, content: string | Uint8Array): void {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
  }

  /** Fails if the text is not there, so that no test passes on an edit that never happened. */
  replace(name: string, text: string | RegExp, replacement: string): void {
    const edited = this.read(name).replace(text, replacement);
    if (edited === this.read(name)) throw new Error(`${name} does not hold ${text}`);
    this.write(name, edited);
  }

  /** Writes a graph and its compiled Python. */
  add(stem: string, playbook: any): void {
    const { json, python } = sealedPair(compile(playbook));
    this.write(`${stem}.json`, json);
    this.write(`${stem}.py`, python);
  }

  run(args: string[], { input, env }: { input?: string | Uint8Array; env?: object } = {}) {
    const options = {
      cwd: this.root,
      input,
      env: { ...process.env, SOARCTL_HOME: this.path(".soarctl"), ...env },
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], options);
    return { code: status, stdout, stderr };
  }

  /** Runs with `--json`. `first` is the first entry of `playbooks`, and `statuses` maps each entry's name to its status. */
  json(args: string[], options?: Parameters<Scratch["run"]>[1]) {
    const { code, stdout, stderr } = this.run([...args, "--json"], options);
    if (stdout === "") throw new Error(`soarctl ${args.join(" ")} printed nothing: ${stderr}`);
    const result = JSON.parse(stdout);
    const statuses = Object.fromEntries((result.playbooks ?? []).map(({ name, status }) => [name, status]));
    return { code, stderr, result, first: result.playbooks?.[0], statuses };
  }

  git(...args: string[]): string {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    return execFileSync("git", [...identity, ...args], { cwd: this.root, encoding: "utf8", stdio: "pipe" });
  }

  commit(message = "save"): void {
    this.git("init", "--quiet", "--initial-branch=main");
    this.git("add", "--all");
    this.git("commit", "--quiet", "--message", message);
  }
}
