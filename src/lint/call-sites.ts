// Every call of a child playbook or custom function, whether a block makes it or hand-written code.
import { type Call, callOf } from "../analysis/callees.ts";
import type { Code } from "../analysis/code.ts";
import { type PythonFacts, readPython } from "../languages/python/read.ts";
import { isStringNode, literalOf, stringValue } from "../languages/python/strings.ts";
import type { Node } from "../languages/python/tree.ts";
import { phantomCallsIn } from "../playbook/phantom/calls.ts";
import { blockPath } from "../playbook/references.ts";
import type { Block } from "../playbook/schema.ts";
import { inCode } from "./reports.ts";
import type { CallSite } from "./rule.ts";

const KINDS = new Map<string, Call["kind"]>([
  ["playbook", "playbook"],
  ["custom_function", "function"],
]);
const CALL = /phantom\.(?:playbook|custom_function)\((?:(?:\w+=)?["']([^"'\n]*)["'])?/g;

export function callSitesOf(blocks: Block[], code: Code[]): CallSite[] {
  const sites: CallSite[] = [];
  for (const block of blocks) {
    const call = callOf(block);
    const field = call?.kind === "playbook" ? ["playbookName"] : ["customFunction", "name"];
    if (call) sites.push({ ...call, isDrawn: true, block, at: { jsonPath: blockPath(block, "data", ...field) } });
  }
  // A function that was taken over, and a saved `.py`, repeat the calls of the blocks.
  const drawn = new Set(sites.map(({ repository, name }) => `${repository}/${name}`));
  for (const snippet of code.flatMap(({ snippets }) => snippets)) {
    const { text } = snippet;
    if (!text.includes("phantom.playbook(") && !text.includes("phantom.custom_function(")) continue;
    const facts = readPython(
      text,
      [...text.matchAll(CALL)].some(([, callee = ""]) => !drawn.has(callee)),
    );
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
