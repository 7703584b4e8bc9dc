// When runs happen: one at a time, and each on the case as the one before left it.
import type { Row } from "../../../soar/client.ts";
import type { Store } from "../store.ts";
import type { Play } from "./play.ts";
import { settingOf } from "./setting.ts";

export async function playAll(store: Store, plays: Play[]): Promise<void> {
  if (plays.length > 0) await (await import("./play.ts")).play(store, plays);
}

export function startRun(store: Store, run: Row): void {
  store.later(run, async () => {
    if (!store.find("playbook_run", run.id)) return;
    const setting = settingOf(store, run);
    Object.assign(run, { status: "running", last_artifact: setting.scenario.artifacts?.at(-1)?.id ?? null });
    await playAll(store, [{ run, setting }]);
  });
}
