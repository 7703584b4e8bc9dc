import { InputError } from "../platform/errors.ts";
import { soarJson } from "../playbook/json.ts";
import { sealOf } from "../playbook/seal.ts";
import { unsafeTextIn, unsupportedIn } from "./blockers.ts";
import type { Compiled } from "./compile.ts";
import { isVouchedFor, lossesIn } from "./kept.ts";

export interface PairText {
  json: string;
  python: string;
}

/** Why the compiler's output must not be written, if it must not. */
export function whyNotWritable(compiled: Compiled): string | undefined {
  const blockers = [...unsupportedIn(compiled), ...unsafeTextIn(compiled)];
  const reasons = blockers.map(({ block, message }) => `block ${block.data.functionName}: ${message}`);
  return [...reasons, ...lossesIn(compiled)].join("; ") || undefined;
}

/** The two files of a compiled playbook. This is the only place that seals, because a good seal permits overwriting. */
export function sealedPair(compiled: Compiled, originalJson?: string): PairText {
  const refusal = whyNotWritable(compiled);
  if (refusal) throw new InputError(`Cannot compile: ${refusal}.`);
  const { playbook, python } = compiled;
  const hash = isVouchedFor(compiled) ? sealOf(python) : playbook.coa.data.hash;
  const sealed = { ...playbook, coa: { ...playbook.coa, data: { ...playbook.coa.data, hash } } };
  return { json: soarJson(sealed, originalJson), python };
}
