import { InputError } from "../platform/errors.ts";
import { soarJson } from "../playbook/json.ts";
import { sealOf } from "../playbook/seal.ts";
import { unsafeTextIn, unsupportedIn } from "./blockers.ts";
import type { Compiled } from "./compile.ts";

export interface PairText {
  json: string;
  python: string;
}

/** Why the compiler's output must not be written, if it must not. */
export function whyNotWritable(compiled: Compiled): string | undefined {
  const blockers = [...unsupportedIn(compiled.playbook), ...unsafeTextIn(compiled)];
  return blockers.map(({ block, message }) => `block ${block.data.functionName}: ${message}`).join("; ") || undefined;
}

/** The two files of a compiled playbook. This is the only place that seals, because a good seal permits overwriting. */
export function sealedPair(compiled: Compiled, originalJson?: string): PairText {
  const refusal = whyNotWritable(compiled);
  if (refusal) throw new InputError(`Cannot compile: ${refusal}.`);
  const { playbook, python } = compiled;
  const sealed = { ...playbook, coa: { ...playbook.coa, data: { ...playbook.coa.data, hash: sealOf(python) } } };
  return { json: soarJson(sealed, originalJson), python };
}
