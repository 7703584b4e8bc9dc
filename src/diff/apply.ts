import { blocksOf } from "../playbook/blocks.ts";
import type { Edge, Playbook } from "../playbook/schema.ts";
import type { Change } from "./change.ts";
import { type BlockIdentity, relabelled } from "./match.ts";
import { replaceEdges } from "./routes.ts";
import { setAt } from "./values.ts";

/** A copy of the playbook that the changes were taken from, with them made. Edges keep their order within each block. */
export function applyChanges(original: Playbook, changes: Change[]): Playbook {
  const identities = identitiesAfter(original, changes);
  const playbook = relabelled(original, identities);
  const { nodes } = playbook.coa.data;
  const edges = new Map<string, Edge[]>();
  for (const change of changes) {
    const id = change.id ?? "";
    if (change.kind === "removed") {
      const removed = identities.get(id)?.id ?? id;
      delete nodes[removed];
      if (!edges.has(removed)) edges.set(removed, []);
    } else if (change.kind === "moved") {
      for (const key of ["x", "y"] as const) setAt(nodes, [id, key], change[key]);
    } else if (change.kind === "field") {
      setAt(change.id === undefined ? playbook : nodes[id], change.path, change.after);
    } else if (change.kind === "added" || change.kind === "flow") {
      if (change.kind === "added") setAt(nodes, [id], change.node);
      edges.set(id, change.edges);
    }
  }
  replaceEdges(playbook, edges);
  return playbook;
}

function identitiesAfter(original: Playbook, changes: Change[]): Map<string, BlockIdentity> {
  const identities = new Map(blocksOf(original).map(({ id, data }) => [id, { id, name: data.functionName }]));
  const update = (id: string, fields: Partial<BlockIdentity>) => Object.assign(identities.get(id) ?? {}, fields);
  const earlierIds = new Map<string, string | undefined>();
  for (const change of changes) {
    if (change.kind === "renumbered") update(change.before, { id: change.after });
    if (change.kind === "renumbered" || change.kind === "added")
      earlierIds.set(change.id as string, change.kind === "added" ? undefined : change.before);
  }
  for (const { id = "", ...change } of changes) {
    if (change.kind === "renamed") update(earlierIds.get(id) ?? id, { name: change.after });
    // A removed block makes way for the one that takes its id.
    if (change.kind === "removed" && earlierIds.has(id)) update(id, { id: `removed ${id}` });
  }
  return identities;
}
