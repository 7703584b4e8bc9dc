import type { Concealer } from "./context.ts";
import type { Loaded } from "./load.ts";

/** A diff or a picture can show a value apart from the name that marks it as a secret, so the gate learns them first. */
export function concealSecretsIn(versions: (Loaded | undefined)[], { conceal }: Concealer): boolean {
  const jsonOf = (loaded: Loaded) => ("playbook" in loaded ? loaded.playbook : "document" in loaded && loaded.document);
  return conceal(versions.map((loaded) => loaded && [jsonOf(loaded), loaded.python])) > 0;
}
