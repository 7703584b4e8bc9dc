import { isObject } from "../platform/json.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import type { Concealer } from "./context.ts";
import type { Loaded } from "./load.ts";

/** A diff or a picture can show a value apart from the name that marks it as a secret, so the gate learns them first. */
export function concealSecretsIn(
  versions: (Loaded | undefined)[],
  { conceal }: Concealer,
  isQuoted = (_: Block) => true,
): boolean {
  const jsonOf = (loaded: Loaded) =>
    "playbook" in loaded ? typedIn(loaded.playbook, isQuoted) : "document" in loaded && loaded.document;
  return conceal(versions.map((loaded) => loaded && [jsonOf(loaded), loaded.python])) > 0;
}

/** What people typed. The rest is most of a graph, and holds names such as `reset_password` that mark no secret. */
function typedIn({ coa, ...settings }: Playbook, isQuoted: (block: Block) => boolean): unknown[] {
  const { nodes, edges: _, ...data } = coa.data;
  return [settings, { ...coa, data }, Object.values(nodes).filter(isQuoted).map(typedInBlock)];
}

function typedInBlock({ data, ...block }: Block): unknown[] {
  const { utilities, customDatapaths, requiredParameters, values, ...typed } = data as Record<string, unknown>;
  return [block, typed, isObject(values) ? Object.values(values) : values];
}
