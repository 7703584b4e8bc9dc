// The one playbook that `show` or `graph` looks at, be it modern or classic.
import type { SourceContext } from "../sources/context.ts";
import { findPairs } from "../sources/find.ts";
import { type Loaded, type LoadedDocument, type LoadedPlaybook, loadPair, onlyPlaybook } from "../sources/load.ts";
import type { LoadedClassic } from "./classic.ts";

export async function loadOneGraph(reference: string, context: SourceContext): Promise<LoadedPlaybook | LoadedClassic> {
  return onlyGraph(reference, await loadAll(reference, context));
}

export async function loadAll(reference: string, context: SourceContext): Promise<Loaded[]> {
  return (await findPairs([reference], context)).flatMap((pair) => loadPair(pair) ?? []);
}

/** The custom function that a reference means, if it holds nothing else. */
export function onlyFunction([first, ...others]: Loaded[]): LoadedDocument | undefined {
  return first?.kind === "function" && others.length === 0 ? first : undefined;
}

/** A classic playbook is meant only where there is no modern one. */
export async function onlyGraph(reference: string, found: Loaded[]): Promise<LoadedPlaybook | LoadedClassic> {
  if (found.some(({ kind }) => kind === "playbook")) return onlyPlaybook(reference, found);
  const { withClassicGraph } = await import("./classic.ts");
  return onlyPlaybook(
    reference,
    found.map((loaded) => (loaded.kind === "classic" ? withClassicGraph(loaded) : loaded)),
  );
}
