import { existsSync, readdirSync } from "node:fs";
import { vi } from "vitest";
import { governanceOf } from "../../src/cli/host.ts";
import { compile } from "../../src/compile/compile.ts";
import { sealedPair } from "../../src/compile/pair.ts";
import { SHELL_PERMISSIONS } from "../../src/gate/access.ts";
import { Gate } from "../../src/gate/gate.ts";
import type { Operation } from "../../src/gate/operation.ts";
import { Workspace } from "../../src/platform/workspace.ts";
import { pairOf, save } from "../../src/sandbox/soar/content.ts";
import { Scratch } from "./cli.ts";
import { code, playbook } from "./graphs.ts";
import { runCli, startSandbox } from "./sandbox.ts";

export const FIELDS = ["one", "two", "three"];

/** A playbook with one block for each field, which holds its value. */
function pairWith(values: Record<string, string>) {
  const blocks = FIELDS.map((field) => code(field, [], [], `    phantom.debug("${field}=${values[field] ?? ""};")\n`));
  return sealedPair(compile({ ...playbook(blocks), labels: ["events"] }));
}

export function valuesIn(text: string): Record<string, string> {
  return Object.fromEntries([...text.matchAll(/"(one|two|three)=([^;]*);/g)].map(([, field, value]) => [field, value]));
}

/** An instance with one playbook, P, that several people work on. */
export async function sharedInstance(options: Parameters<typeof startSandbox>[0] = {}) {
  const sandbox = await startSandbox({ content: [{ kind: "playbook", name: "P", ...pairWith({}) }], ...options });
  const { store } = sandbox;
  const revisions = () => store.where("playbook", { name: "P" });
  const values = () => valuesIn(String(revisions().at(-1).python));
  const saveAs = (pair) => save(store, store.named("scm", "local"), { kind: "playbook", name: "P", ...pair });
  return {
    ...sandbox,
    revisions,
    values,
    edit: (field: string, value: string) => saveAs(pairWith({ ...values(), [field]: value })),
    rollBack: () => saveAs(pairOf(store, revisions().at(-2))),
    /** Gives the way to restore it, after which ids are used again. */
    backUp() {
      const last = revisions().at(-1);
      return () => {
        for (const row of revisions()) if (row.id > last.id) store.remove("playbook", row);
        last.disabled = false;
        (store as any).lastIds.set("playbook", last.id);
      };
    },
  };
}

/** Somebody with a folder of their own. */
export function person(instance: Awaited<ReturnType<typeof sharedInstance>>) {
  const scratch = new Scratch();
  let said = "";
  const values = () => valuesIn(scratch.read("P.py"));
  return {
    scratch,
    values,
    git: (...args: string[]) => scratch.git(...args),
    commit: () => scratch.commit(),
    /** Gives the status of the first playbook. */
    async run(...args: string[]): Promise<string> {
      const { stdout, stderr } = await runCli([...args, "--json"], { cwd: scratch.root, env: instance.env });
      if (stdout === "") throw new Error(`soarctl ${args.join(" ")} printed nothing: ${stderr}`);
      const result = JSON.parse(stdout);
      const first = result.playbooks?.[0] ?? result;
      said = first.message ?? "";
      return first.status;
    },
    /** As `run`, through the gate in this process, which is several times as fast. */
    async call(operation: Operation, input: object = {}, { yes = true } = {}): Promise<string> {
      for (const [name, value] of Object.entries(instance.env)) vi.stubEnv(name, value);
      const gate = new Gate(SHELL_PERMISSIONS, { channel: "shell", id: "shell" }, () => governanceOf({}));
      const { result } = await gate.call(
        operation,
        { ...input },
        {
          workspace: Workspace.unconfined(scratch.root),
          signal: new AbortController().signal,
          readStdin: async () => Buffer.alloc(0),
          remark() {},
          progress() {},
          ask: async () => yes || undefined,
        },
      );
      const [first] = (result as any).playbooks;
      said = first.message ?? "";
      return first.status;
    },
    said: () => said,
    /** The command that the last refusal named. */
    advisedMerge: () => /`soarctl (merge .*?)`/.exec(said)?.[1].split(" "),
    edit(field: string, value: string) {
      const { json, python } = pairWith({ ...values(), [field]: value });
      scratch.write("P.json", json);
      scratch.write("P.py", python);
    },
    copies: () =>
      (existsSync(scratch.path(".soarctl/replaced")) ? readdirSync(scratch.path(".soarctl/replaced")) : []).map(
        (name) => scratch.read(`.soarctl/replaced/${name}`),
      ),
    clone(...options: string[]) {
      const other = person(instance);
      other.git("clone", "--quiet", ...options, `file://${scratch.root}`, ".");
      return other;
    },
  };
}
