// Moves what the scenarios have in common to the top of the file, so that each test shows only how it differs.
import type { JsonObject } from "../../platform/json.ts";
import type { Scenario } from "../../run/scenario.ts";
import type { Trial } from "./scenarios/trial.ts";

/** Those that a test lays over the file's by key. */
const MERGED = ["container", "inputs", "lists", "finding", "mocks"];
const FIELDS = ["container", "artifacts", "inputs", "lists", "finding", "tasks", "mocks", "http"] as const;

export function sharedGiven(trials: Trial[]): { shared: Scenario; own: Scenario[] } {
  const shared: JsonObject = {};
  const own = trials.map((): JsonObject => ({}));
  for (const field of FIELDS) {
    const keys = MERGED.includes(field)
      ? new Set(trials.flatMap(({ scenario }) => Object.keys(scenario[field] ?? {})))
      : [undefined];
    for (const key of keys) {
      const put = (into: JsonObject, value: unknown) => {
        into[field] = key === undefined ? value : { ...Object(into[field]), [key]: value };
      };
      const matters = trials.map(({ calls }) => field !== "mocks" || calls.has(key ?? ""));
      const texts = trials.map(({ scenario }) =>
        JSON.stringify(key === undefined ? scenario[field] : Object(scenario[field])[key]),
      );
      const needed = texts.filter((_, at) => matters[at]);
      const times = (text: string) => needed.filter((other) => other === text).length;
      const [usual] = needed.toSorted((a, b) => times(b) - times(a));
      // A test cannot take away what the file gives.
      const isShared =
        usual !== undefined &&
        times(usual) > 1 &&
        needed.every(Boolean) &&
        (field !== "http" || times(usual) === trials.length);
      if (isShared) put(shared, JSON.parse(usual));
      for (const [at, text] of texts.entries())
        if (text && matters[at] && !(isShared && text === usual)) put(own[at] as JsonObject, JSON.parse(text));
    }
  }
  return { shared, own };
}
