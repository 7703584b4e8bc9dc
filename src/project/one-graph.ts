// The one playbook that `show` or `graph` looks at, be it modern or classic.
import type { SourceContext } from "../sources/context.ts";
import { findPairs } from "../sources/find.ts";
import { type LoadedPlaybook, loadPair, onlyPlaybook } from "../sources/load.ts";
import type { LoadedClassic } from "./classic.ts";

/** A classic playbook is meant only where there is no modern one. */
export async function loadOneGraph(reference: string, context: SourceContext): Promise<LoadedPlaybook | LoadedClassic> {
  const found = (await findPairs([reference], context)).flatMap((pair) => loadPair(pair) ?? []);
  if (found.some(({ kind }) => kind === "playbook")) return onlyPlaybook(reference, found);
  const { withClassicGraph } = await import("./classic.ts");
  return onlyPlaybook(
    reference,
    found.map((loaded) => (loaded.kind === "classic" ? withClassicGraph(loaded) : loaded)),
  );
}
