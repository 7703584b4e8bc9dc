import { expect } from "vitest";
import { save } from "../../src/sandbox/soar/content.ts";
import type { startSandbox } from "./sandbox.ts";

type Sandbox = Awaited<ReturnType<typeof startSandbox>>;

/** Builds playbooks in the scratch folder, and imports them whatever `check` makes of them. */
export async function importSpecs({ scratch, run, store }: Sandbox, specs: Record<string, object>): Promise<void> {
  for (const [name, spec] of Object.entries(specs)) {
    scratch.write(`specs/${name}.yaml`, JSON.stringify(spec));
    expect(await run(["new", `specs/${name}.yaml`, "--out", "."])).toMatchObject({ code: 0 });
    const [json, python] = [scratch.read(`${name}.json`), scratch.read(`${name}.py`)];
    save(store, store.named("scm", "local"), { kind: "playbook", name, json, python });
  }
}

/** Gives the record of the run, once it has ended. */
export async function runOn({ json, store }: Sandbox, playbook: string, container: number, ...more: string[]) {
  const start = ["soar", "playbook", "run", playbook, "--container-id", `${container}`, "--wait", "50", "--yes"];
  return store.get("playbook_run", (await json([...start, ...more])).result.id);
}
