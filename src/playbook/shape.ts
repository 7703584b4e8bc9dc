import { LIMITS } from "../platform/limits.ts";
import { BLOCK_TYPES, isKnownType } from "./block-types/index.ts";
import type { Fault } from "./checks.ts";
import { DOCUMENT, type Playbook } from "./schema.ts";

/** The first place where a document is not a playbook that the rest of soarctl can rely on. */
export function shapeFault(document: unknown): Fault | undefined {
  const outer = DOCUMENT(document);
  if (outer) return outer;
  const nodes = Object.entries((document as Playbook).coa.data.nodes);
  const path = ["coa", "data", "nodes"];
  if (nodes.length > LIMITS.blocks) return { path, expected: `no more than the limit of ${LIMITS.blocks} blocks` };
  for (const [key, { id, type, data }] of nodes) {
    if (id !== key) return { path: [...path, key, "id"], expected: `"${key}", the key that the block is stored under` };
    const fault = isKnownType(type) && BLOCK_TYPES[type].shape(data);
    if (fault) return { ...fault, path: [...path, key, "data", ...fault.path] };
  }
  return undefined;
}
