import type { PairText } from "../compile/pair.ts";
import { soarJson } from "../playbook/json.ts";
import { normalisePython, sealOf } from "../playbook/seal.ts";
import type { LoadedDocument, LoadedPlaybook } from "./load.ts";

/** A pair as SOAR wrote it, without what git or an editor did to its spelling. The seal is left alone. */
export function cleanText(loaded: LoadedPlaybook | LoadedDocument, python: string): PairText {
  const isSealedAsIs = loaded.kind === "playbook" && loaded.playbook.coa.data.hash === sealOf(python);
  return {
    json: soarJson(loaded.kind === "playbook" ? loaded.playbook : loaded.document, loaded.json),
    python: isSealedAsIs
      ? python
      : loaded.kind === "playbook"
        ? normalisePython(python)
        : python.replaceAll("\r\n", "\n"),
  };
}
