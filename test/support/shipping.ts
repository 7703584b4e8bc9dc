import { pairOf, save } from "../../src/sandbox/soar/content.ts";
import { startSandbox } from "./sandbox.ts";

const withNotes = (json: string, notes: string) => json.replace(/"notes": ".*"/, `"notes": "${notes}"`);

/** A sandbox and a folder to keep in step with it. With `pulled`, the folder `pb` starts in step. */
export async function shipping({
  pulled = false,
  ...options
}: Parameters<typeof startSandbox>[0] & { pulled?: boolean } = {}) {
  const sandbox = await startSandbox(options);
  const { scratch, store } = sandbox;
  const current = (name: string) => store.where("playbook", { name, disabled: false }).at(-1);
  if (pulled) await sandbox.run(["pull", "--out", "pb"]);
  return {
    ...sandbox,
    /** The status of each playbook and function in a command's answer. */
    async statuses(...args: string[]): Promise<Record<string, string>> {
      const { result } = await sandbox.json(args);
      return Object.fromEntries(result.playbooks.map(({ name, status }) => [name, status]));
    },
    /** The files of a playbook as the instance has them now. */
    stored: (name: string) => pairOf(store, current(name)),
    editHere: (name: string, notes: string) =>
      scratch.write(`pb/${name}.json`, withNotes(scratch.read(`pb/${name}.json`), notes)),
    /** As a save in the editor does. */
    editThere(name: string, notes: string, savedAs = name) {
      const { json, python } = pairOf(store, current(name));
      save(store, store.named("scm", "local"), {
        kind: "playbook",
        name: savedAs,
        json: withNotes(json, notes),
        python,
      });
    },
  };
}
