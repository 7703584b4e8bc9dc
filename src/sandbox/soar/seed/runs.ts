// Runs that show each way in which a playbook goes wrong.
import type { Fields } from "../../../soar/client.ts";
import { asJsonTexts } from "../../../soar/run-values.ts";
import type { Play } from "../runs/play.ts";
import { settingOf } from "../runs/setting.ts";
import { playAll } from "../runs/start.ts";
import type { Store } from "../store.ts";

const LOCKED = 'The proxy answered 403: the category "phishing" is locked.';

/** In the order of their ids. */
const RUNS: [playbook: string, container: number, seed?: Play["seed"], inputs?: Fields][] = [
  ["Phishing_Triage", 1],
  ["Phishing_Triage", 1, { mocks: { block_url: { status: "failed", message: LOCKED } } }],
  [
    "Url_Reputation",
    1,
    { mocks: { wait_for_report: { data: [{ state: "done", score: "unknown" }] } } },
    { url: ["https://login-payroll.example/reset"] },
  ],
  ["Phishing_Triage", 3],
  ["Phishing_Triage", 1, { waitsAt: "ask_analyst" }],
  ["Host_Isolation", 2],
];

/** Gives the function that plays them. They find the stand-in as it is now, however much later that is called. */
export function seedRuns(store: Store): () => Promise<void> {
  const plays = RUNS.flatMap(([name, container, seed = {}, inputs = {}]) =>
    store.where("playbook", { name, disabled: false }).map(({ id: playbook }) => {
      const fields = { owner: 3, effective_user: 3, misc: { scope: "new" }, inputs: asJsonTexts(inputs) };
      const run = store.add("playbook_run", { ...fields, playbook, container });
      return { run, seed, setting: settingOf(store, run) };
    }),
  );
  return () => playAll(store, plays);
}
