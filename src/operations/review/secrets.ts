import type { Context } from "../../gate/operation.ts";
import type { Loaded } from "../../sources/load.ts";

/** A diff or a picture can show a value apart from the name that marks it as a secret, so the gate learns them first. */
export function concealSecretsIn(versions: (Loaded | undefined)[], context: Context): void {
  for (const loaded of versions) {
    const json = loaded && ("playbook" in loaded ? loaded.playbook : "document" in loaded && loaded.document);
    context.conceal([json, loaded?.python]);
  }
}
