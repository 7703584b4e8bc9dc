import type { Call, PythonFacts } from "../../languages/python/read.ts";
import type { Node } from "../../languages/python/tree.ts";
import { PARAMETERS } from "./functions.ts";

export interface PhantomCall extends Call {
  /** The function, without `phantom.`. */
  api: string;
  /** By the name of their parameter, however they were passed. */
  arguments: Map<string, Node>;
}

export function phantomCallsIn({ calls }: PythonFacts): PhantomCall[] {
  return calls.flatMap((call) => {
    const [module, api, ...more] = call.name.split(".");
    if (module !== "phantom" || api === undefined || more.length > 0) return [];
    const named = call.positional.map((value, at) => [PARAMETERS.get(api)?.[at] ?? String(at), value] as const);
    return { ...call, api, arguments: new Map([...named, ...call.keywords]) };
  });
}
