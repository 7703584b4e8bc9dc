// Custom code names blocks too: in calls, datapaths and run-data keys, and in the variables that the editor derives from them.
import { compile, type EditorState } from "../compile/compile.ts";
import { generatedVariables } from "../compile/function-text.ts";
import { type PythonFacts, readPython } from "../languages/python/read.ts";
import { type Replacement, rewritten } from "../languages/python/rewrite.ts";
import { elementsOf, type Node } from "../languages/python/tree.ts";
import { blocksOf, functionName } from "../playbook/blocks.ts";
import { mapCode } from "../playbook/custom-code.ts";
import { renameInDatapath } from "../playbook/datapath.ts";
import { calledKey, FUNCTION_ROLES, generatedName } from "../playbook/generated-names.ts";
import { phantomCallsIn } from "../playbook/phantom/calls.ts";
import { blockArgumentsOf } from "../playbook/phantom/functions.ts";
import type { Playbook } from "../playbook/schema.ts";

type Names = ReadonlyMap<string, string>;

/**
 * Rewrites the custom code of `renamed`, which is `original` with other names for some blocks.
 * `newIdOf` follows blocks that were renumbered too.
 */
export function followRenamesInCode(
  original: Playbook,
  renamed: Playbook,
  { newIdOf = (id: string) => id, state = {} as Partial<EditorState> } = {},
): void {
  const blocks = new Map<string, string>();
  for (const block of blocksOf(original)) {
    const [old, now] = [block, renamed.coa.data.nodes[newIdOf(block.id)] ?? block].map(functionName) as [
      string,
      string,
    ];
    if (old !== now) blocks.set(old, now);
  }
  if (blocks.size === 0) return;

  const [before, after] = [variablesByBlock(original, state), variablesByBlock(renamed, state)];
  const variables = new Map<string | undefined, Names>();
  for (const [id, names] of before) {
    const later = after.get(newIdOf(id)) ?? [];
    variables.set(
      newIdOf(id),
      new Map(names.flatMap((name, at) => (later[at] && later[at] !== name ? [[name, later[at]]] : []))),
    );
  }
  // A function that was taken over declares its own variables, so they stay as they are.
  mapCode(renamed, ({ block, field, text }) =>
    renameBlocksInCode(text, blocks, field === "userCode" ? variables.get(block?.id) : undefined),
  );
}

function variablesByBlock(playbook: Playbook, state: Partial<EditorState>): Map<string, string[]> {
  const { sections } = compile(playbook, state);
  return new Map(
    sections.flatMap(({ role, block, text }) =>
      role === "block" && block ? [[block.id, generatedVariables(text)]] : [],
    ),
  );
}

export function renameBlocksInCode(python: string, blocks: Names, variables: Names = new Map()): string {
  const code = readPython(
    python,
    [...blocks.keys(), ...variables.keys()].some((name) => python.includes(name)),
  );
  const functions = new Map(
    [...blocks].flatMap(([old, now]) =>
      FUNCTION_ROLES.map((role) => [generatedName(role, old), generatedName(role, now)] as const),
    ),
  );
  const inNodes = (nodes: Node[], names: Names) =>
    nodes.flatMap(({ from, to, text }) => (names.has(text) ? { from, to, text: names.get(text) as string } : []));
  return rewritten(python, [
    ...inNodes(functionMentions(code), functions),
    ...inNodes(
      code.names.map(({ node }) => node),
      variables,
    ),
    ...inStrings(code, blocks, functions),
  ]);
}

/** Where a word can only mean a function, and not a variable that happens to share a block's name. */
function functionMentions({ definitions, calls }: PythonFacts): Node[] {
  return [
    ...definitions.map(({ name }) => name),
    ...calls.flatMap(({ callee, keywords }) =>
      [callee, keywords.get("callback") ?? [], keywords.get("dispatch_callback") ?? []].flat(),
    ),
  ];
}

function inStrings(code: PythonFacts, blocks: Names, functions: Names): Replacement[] {
  const namingBlocks = new Set(
    phantomCallsIn(code)
      .flatMap((call) => blockArgumentsOf(call.api).flatMap((parameter) => call.arguments.get(parameter) ?? []))
      .flatMap((value) => [value, ...elementsOf(value)]),
  );
  const exact = new Map(
    [...functions].flatMap(([old, now]) => [
      [calledKey(old), calledKey(now)] as const,
      [`${old}() called`, `${now}() called`] as const,
    ]),
  );
  return code.strings.flatMap(({ node, from, to, text }) => {
    // A result is stored under the block's name, alone or with a suffix: `:OUTPUT`, `:condition_1`, `__as_list`.
    const [, head = "", suffix = ""] = /^(\w+?)((?:__as_list|(?:__inputs)?:\w.*)?)$/s.exec(text) ?? [];
    const isKey = blocks.has(head) && (namingBlocks.has(node) || /^:\w+$/.test(suffix));
    const changed = exact.get(text) ?? (isKey ? blocks.get(head) + suffix : renameInDatapath(text, blocks));
    return changed === text ? [] : { from, to, text: changed };
  });
}
