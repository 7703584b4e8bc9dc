import { isObject } from "../../platform/json.ts";
import { checked, mistake } from "../mistakes.ts";
import type { Release } from "../releases.ts";
import type { Typed } from "../yaml.ts";
import { buildPlaybook } from "./build.ts";
import { pairOf } from "./pair.ts";
import { specSchema } from "./schema.ts";

export function buildPair({ value, byLine }: Typed, release: Release | undefined) {
  return byLine(() => {
    if (isObject(value) && "coa" in value)
      throw mistake("This is a playbook, not a spec. `soarctl spec` writes its spec.");
    const spec = checked(specSchema, value);
    return pairOf(spec, buildPlaybook(spec, release), release !== undefined);
  });
}
