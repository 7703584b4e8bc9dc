// Every call of a child playbook or custom function, whether a block makes it or hand-written code.
import { type Call, callOf } from "../analysis/callees.ts";
import type { Code } from "../analysis/code.ts";
import { type PythonFacts, readPython } from "../languages/python/read.ts";
import { isStringNode, literalOf, stringValue } from "../languages/python/strings.ts";
import type { Node } from "../languages/python/tree.ts";
import { phantomCallsIn } from "../playbook/phantom/calls.ts";
import { blockPath } from "../playbook/references.ts";
import type { Block } from "../playbook/schema.ts";
import { isUnderstood } from "../playbook/shape.ts";
import { inCode } from "./reports.ts";
import type { CallSite } from "./rule.ts";

const KINDS = new Map<string, Call["kind"]>([
  ["playbook", "playbook"],
  ["custom_function", "function"],
]);
const CALL = /phantom\.(?:playbook|custom_function)\((?:(?:\w+=)?["']([^"'\n]*)["'])?/g;
const PREFIXED_STRING = /["'][\w .-]+\//;

export function callSitesOf(blocks: Block[], code: Code[]): CallSite[] {
  const sites: CallSite[] = [];
  for (const block of blocks) {
    const call = (block.type === "playbook" || block.type === "utility") && callOf(block);
    if (!call || !isUnderstood(block)) continue;
    const { kind, repository, name } = call;
    const field = kind === "playbook" ? ["playbookName"] : ["customFunction", "name"];
    sites.push({ kind, repository, name, isDrawn: true, block, at: { jsonPath: blockPath(block, "data", ...field) } });
  }
  const calling = code.flatMap(({ snippets }) => snippets.filter(({ text }) => text.search(CALL) >= 0));
  if (calling.length === 0) return sites;
  // A function that was taken over, and a saved `.py`, repeat the calls of the blocks.
  const drawn = new Set(sites.map(({ repository, name }) => `${repository}/${name}`));
  for (const snippet of calling) {
    const { text } = snippet;
    const hasOwnCall = [...text.matchAll(CALL)].some(([, callee = ""]) => !drawn.has(callee));
    const facts = readPython(text, hasOwnCall && PREFIXED_STRING.test(text));
    for (const { api, node, arguments: given } of phantomCallsIn(facts)) {
      const kind = KINDS.get(api);
      const callee = kind && calleeIn(given.get(api), facts);
      if (!callee || drawn.has(`${callee.repository}/${callee.name}`)) continue;
      const { block, at } = inCode(snippet, node.from, "");
      sites.push({ kind, ...callee, isDrawn: false, block, at });
    }
  }
  return sites;
}

/** Where the code works the name out, as in `"dev/" + name`, only the repository is known. */
function calleeIn(
  argument: Node | undefined,
  { names }: PythonFacts,
): Pick<CallSite, "repository" | "name"> | undefined {
  const assigned = names.filter(({ name, value }) => value && name === argument?.text);
  const value = assigned.length === 1 ? assigned[0]?.value : argument;
  let first = value;
  while (first && !isStringNode(first)) first = first.children[0];
  const whole = stringValue(value);
  const [, repository, name] = /^([\w .-]+)\/(.*)$/s.exec(whole ?? (first ? literalOf(first).text : "")) ?? [];
  return repository === undefined ? undefined : { repository, name: whole === undefined ? undefined : name };
}
