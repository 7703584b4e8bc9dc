// The calls in some Python that may reach the owner of an input or output.
import { aliasesOf, mentionsIn } from "../analysis/mentions.ts";
import { readPython } from "../languages/python/read.ts";
import type { Node } from "../languages/python/tree.ts";
import { type PhantomCall, phantomCallsIn } from "../playbook/phantom/calls.ts";
import { keysOf, scopeOf } from "./port-keys.ts";

export const CALLS = {
  playbooks: { api: "playbook", argument: "inputs", block: "playbook" },
  functions: { api: "custom_function", argument: "parameters", block: "utility" },
};

export interface PortCall {
  call: PhantomCall;
  /** What it passes as the inputs. */
  given: Node | undefined;
  /** A callee that a variable names may be the owner on some runs only. */
  reaches: "always" | "sometimes" | "never";
}

/** The calls in each of the texts, which are one file or the pieces of code in one graph. */
export function portCallsIn(
  texts: string[],
  of: keyof typeof CALLS,
  means: (reference: string) => boolean,
): PortCall[][] {
  const { api, argument } = CALLS[of];
  const [mentions, aliases] = [mentionsIn(texts, [of]), aliasesOf(texts)];
  return texts.map((own, at) =>
    phantomCallsIn(readPython(own), aliases)
      .filter((call) => call.api === api)
      .map((call) => {
        const start = call.arguments.get(api)?.from;
        const callees = mentions.filter(({ places }) => places.some(({ text, from }) => text === at && from === start));
        const meant = callees.filter(({ name }) => name !== undefined && means(name)).length;
        const reaches = meant === 0 ? "never" : meant === callees.length ? "always" : "sometimes";
        return { call, given: call.arguments.get(argument), reaches };
      }),
  );
}

/** Of a call that may reach the owner, the code that keeps us from knowing all the inputs that it passes. */
export function unknownInputsOf({ call, given, reaches }: PortCall, python: string): Node | undefined {
  if (reaches !== "always") return undefined;
  if (!given) return call.isUnpacked ? call.node.child("ArgList") : undefined;
  return keysOf([given], scopeOf(given), readPython(python)).unknown[0];
}
