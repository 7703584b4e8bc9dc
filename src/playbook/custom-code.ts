// The fields of a playbook that hold Python which people wrote.
import { descriptorOf } from "./block-types/index.ts";
import { blocksOf } from "./blocks.ts";
import type { Graph } from "./graph.ts";
import { hasJoin } from "./joins.ts";
import type { Block, Playbook } from "./schema.ts";

export interface CodeField {
  /** Absent for global code, and for a whole file. */
  block?: Block;
  /** `userCode` lies between a function's markers, and `customCode` replaces the function, or the file. */
  field: "userCode" | "customCode" | "joinCustomCode" | "globalCustomCode";
  text: string;
}

export function codeFieldsOf(playbook: Playbook): CodeField[] {
  const fields: CodeField[] = [];
  for (const field of ["globalCustomCode", "customCode"] as const) {
    const text = playbook.coa.data[field];
    if (text) fields.push({ field, text });
  }
  for (const block of blocksOf(playbook)) {
    for (const field of ["joinCustomCode", "userCode", "customCode"] as const) {
      const text = block[field];
      if (text) fields.push({ block, field, text });
    }
  }
  return fields;
}

/** Passes each field through `change`, in place. */
export function mapCode(playbook: Playbook, change: (code: CodeField) => string): void {
  for (const code of codeFieldsOf(playbook))
    Object.assign(code.block ?? playbook.coa.data, { [code.field]: change(code) });
}

/** The editor also keeps code that no longer reaches the Python. */
export function isInUse({ block, field }: CodeField, graph: Graph): boolean {
  if (graph.playbook.coa.data.customCode) return !block && field === "customCode";
  if (!block || field === "customCode") return true;
  return field === "userCode" ? !block.customCode && descriptorOf(block).hasUserCode : hasJoin(graph, block);
}
