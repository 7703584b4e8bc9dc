// A spec and the pair of files that it stands for. A spec is made only if it is seen to give the same Python again.
import { hash } from "node:crypto";
import { compile } from "../../compile/compile.ts";
import { compileLikeSaved } from "../../compile/fit.ts";
import { type PairText, refusalOf, sealedPair } from "../../compile/pair.ts";
import { soarJson } from "../../playbook/json.ts";
import type { Playbook } from "../../playbook/schema.ts";
import { normalisePython } from "../../playbook/seal.ts";
import type { Draft } from "../draft.ts";
import { mistake } from "../mistakes.ts";
import { filled } from "../patch.ts";
import { buildPlaybook } from "./build.ts";
import { describePlaybook } from "./describe.ts";
import type { Spec } from "./schema.ts";

export function specOf(playbook: Playbook, python: string | undefined): Spec {
  const spec = describePlaybook(playbook, compileLikeSaved(playbook, python).state);
  const draft = buildPlaybook(spec);
  const compiled = compile(draft.playbook, draft.state);
  if (python === undefined || (!refusalOf(compiled) && normalisePython(compiled.python) === normalisePython(python)))
    return spec;
  const seal = playbook.coa.data.hash ?? undefined;
  return { ...spec, saved_python: { of_spec: fingerprint(spec), ...filled({ seal }), text: normalisePython(python) } };
}

function fingerprint({ saved_python: _saved, ...spec }: Spec): string {
  return hash("sha1", soarJson(spec)).slice(0, 12);
}

export function pairOf(spec: Spec, { playbook, state }: Draft, isRetargeted: boolean): PairText {
  const saved = spec.saved_python;
  if (!saved) {
    const compiled = compile(playbook, state);
    const refusal = refusalOf(compiled);
    if (refusal) throw mistake(`Cannot compile ${refusal}.`);
    return sealedPair(compiled);
  }
  if (isRetargeted || saved.of_spec !== fingerprint(spec)) {
    throw mistake(
      "This Python belongs to the playbook as it was exported, and would not have your changes. Move what you need from it into the blocks' code, then delete saved_python.",
      "saved_python",
    );
  }
  // The old seal goes with the old Python: a new one would vouch for text that the compiler did not write.
  const { coa } = playbook;
  return {
    json: soarJson({ ...playbook, coa: { ...coa, data: { ...coa.data, hash: saved.seal } } }),
    python: saved.text,
  };
}
