// A spec and the pair of files that it stands for. A new spec is built at once, to see that it gives the same Python.
import { hash } from "node:crypto";
import { compile } from "../../compile/compile.ts";
import { compileLikeSaved } from "../../compile/editor-state.ts";
import { type PairText, sealedPair, whyNotWritable } from "../../compile/pair.ts";
import { soarJson } from "../../playbook/json.ts";
import type { Block, Playbook } from "../../playbook/schema.ts";
import { normalisePython } from "../../playbook/seal.ts";
import type { Draft } from "../draft.ts";
import { mistake } from "../mistakes.ts";
import { filled } from "../patch.ts";
import { buildPlaybook } from "./build.ts";
import { describePlaybook } from "./describe.ts";
import type { Spec } from "./schema.ts";

/** `rebuilt` is the graph that the spec gives. */
export function specOf(playbook: Playbook, python: string | undefined): { spec: Spec; rebuilt: Playbook } {
  const spec = describePlaybook(playbook, compileLikeSaved(playbook, python).state);
  const { playbook: rebuilt, state } = buildPlaybook(spec);
  const compiled = compile(rebuilt, state);
  const text = python === undefined ? undefined : normalisePython(python);
  if (text !== undefined && (whyNotWritable(compiled) || normalisePython(compiled.python) !== text))
    spec.saved_python = { of_spec: fingerprint(spec), ...filled({ seal: playbook.coa.data.hash ?? undefined }), text };
  return { spec, rebuilt };
}

/**
 * The blocks whose forms are to be looked up. A spec that records its schema came from a real playbook and must give that
 * back, so there it is only the actions that name no app, which no editor saves.
 */
export function toBeFilled({ schema, saved_python }: Spec, { unfilled }: Draft): Block[] {
  if (schema === undefined) return unfilled;
  return saved_python ? [] : unfilled.filter((block) => block.type === "action" && !block.data.connector);
}

function fingerprint({ saved_python: _saved, ...spec }: Spec): string {
  return hash("sha1", soarJson(spec)).slice(0, 12);
}

export function pairOf(spec: Spec, { playbook, state }: Draft, isRetargeted: boolean): PairText {
  const saved = spec.saved_python;
  if (!saved) {
    const compiled = compile(playbook, state);
    const refusal = whyNotWritable(compiled);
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
