import type { Call, Import, PythonFacts } from "../../languages/python/read.ts";
import type { Node } from "../../languages/python/tree.ts";
import { PARAMETERS } from "./functions.ts";

export interface PhantomCall extends Call {
  /** The function, without `phantom.`. */
  api: string;
  /** By the name of their parameter, however they were passed. */
  arguments: Map<string, Node>;
}

/** By each name that some imports give to the API or to one of its functions, the usual spelling of that. */
export function aliasesIn(imports: Import[]): Map<string, string> {
  return new Map(
    imports.flatMap(({ module, member, alias }): [string, string][] => {
      const whole = member ? `${module}.${member}` : module;
      const name = alias ?? member ?? module;
      return /^phantom\.rules(\.\w+)?$/.test(whole) && name !== "phantom" ? [[name, whole.replace(".rules", "")]] : [];
    }),
  );
}

export function phantomCallsIn({ calls }: PythonFacts, aliases?: Map<string, string>): PhantomCall[] {
  return calls.flatMap((call) => {
    const usual = aliases?.size
      ? call.name.replace(/^phantom\.rules|^\w+/, (head) => aliases.get(head) ?? head)
      : call.name;
    const [module, api, ...more] = usual.split(".");
    if (module !== "phantom" || api === undefined || more.length > 0) return [];
    const named = call.positional.map((value, at) => [PARAMETERS.get(api)?.[at] ?? String(at), value] as const);
    return { ...call, api, arguments: new Map([...named, ...call.keywords]) };
  });
}
