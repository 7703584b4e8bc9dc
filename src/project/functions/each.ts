// Commands on many playbooks that also take custom functions.
import { asBatch } from "../../platform/drafts.ts";
import type { SourceContext } from "../../sources/context.ts";
import { findPairs } from "../../sources/find.ts";
import type { Loaded, LoadedDocument, LoadedPlaybook, LoadedPython } from "../../sources/load.ts";
import type { Pair } from "../../sources/pair.ts";
import { type Batch, requirePlaybooks, visitPairs } from "../batch.ts";

interface Visits<Result> {
  playbook(loaded: LoadedPlaybook | LoadedPython): Result;
  /** Loaded on demand, since most calls have no function to visit. */
  function(): Promise<(loaded: LoadedDocument) => Result>;
  /** Told of the functions that merely lie among playbooks. */
  passedOver?(pairs: Pair[]): Promise<void>;
  load?(pair: Pair): Loaded | undefined;
}

/** A function is meant if it was named, or if there is no playbook. A folder of playbooks gives just its playbooks. */
export async function eachPlaybookOrFunction<Result extends { status: string }>(
  references: string[],
  context: SourceContext,
  visits: Visits<Result>,
): Promise<Batch<Result>> {
  const pairs = await findPairs(references, context);
  const places = new Map(pairs.map((pair, at) => [pair, at]));
  const visit = (loaded: Loaded) => {
    if (loaded.kind === "playbook" || loaded.kind === "python-only") return visits.playbook(loaded);
    return loaded.kind === "function" ? { status: loaded.kind, at: places.get(loaded.pair) } : { status: loaded.kind };
  };
  const { progress, share } = context;
  const all = await asBatch(() => visitPairs(pairs, visit, { load: visits.load, progress, share }));
  const functions = all.playbooks.flatMap((entry) => ("at" in entry ? (pairs[entry.at as number] ?? []) : []));
  const playbooks = all.playbooks.filter(({ status }) => status !== "function") as Batch<Result>["playbooks"];
  // Half of a function, or one that cannot be read, is listed as a playbook would be.
  const hasPlaybooks = playbooks.some(({ path }) => !/(^|[\\/:])custom_functions[\\/]/.test(path));
  const isMeant = ({ named }: Pair) => named || !hasPlaybooks;
  if (functions.some(isMeant)) {
    const visitFunction = await visits.function();
    const visitAs = (loaded: Loaded) => ({ kind: "function", ...visitFunction(loaded as LoadedDocument) });
    playbooks.push(...(await asBatch(() => visitPairs<Result>(functions.filter(isMeant), visitAs))).playbooks);
  }
  if (!functions.every(isMeant)) await visits.passedOver?.(functions.filter((pair) => !isMeant(pair)));
  return requirePlaybooks({ playbooks, passedOver: all.passedOver }, references, context);
}
