// Custom code names blocks too: in calls, datapaths and run-data keys, and in the variables that the editor derives from them.
import { boundNames, outerNames } from "../analysis/statements.ts";
import { Canvas } from "../analysis/taken-over.ts";
import type { EditorState, Section } from "../compile/compile.ts";
import { generatedVariables } from "../compile/function-text.ts";
import { topLevelStatements } from "../languages/python/outline.ts";
import { type PythonFacts, readPython } from "../languages/python/read.ts";
import { type Replacement, rewritten } from "../languages/python/rewrite.ts";
import { stringValue } from "../languages/python/strings.ts";
import { elementsOf, type Node } from "../languages/python/tree.ts";
import { once } from "../platform/once.ts";
import { blocksOf, functionName } from "../playbook/blocks.ts";
import { type CodeField, codeFieldsOf, isInUse, mapCode } from "../playbook/custom-code.ts";
import { renameInDatapath } from "../playbook/datapath.ts";
import { calledKey, FUNCTION_ROLES, generatedName } from "../playbook/generated-names.ts";
import { Graph } from "../playbook/graph.ts";
import { phantomCallsIn } from "../playbook/phantom/calls.ts";
import { blockArgumentsOf } from "../playbook/phantom/functions.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { clashIn, variablesByPlace, withVariables } from "./variables.ts";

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

  respellCode(original, renamed, { newIdOf, state }, (text, given) => renameBlocksInCode(text, blocks, given));
}

/**
 * Passes the code of `respelt` through `change`, and renames the editor's variables in it. `respelt` is `original` with
 * other words for the same things. `change` is also given the variables that the code gets from the function around it.
 */
export function respellCode(
  original: Playbook,
  respelt: Playbook,
  { newIdOf = (id: string) => id, state = {} as Partial<EditorState> },
  change: (text: string, given: string[], code: CodeField) => string,
): void {
  const [before, after] = [new Canvas(original, state), new Canvas(respelt, state)];
  const oldIds = new Map(blocksOf(original).map(({ id }) => [newIdOf(id), id]));
  const newVariables = (now: Section | undefined) => {
    const old = now && before.sectionOf(oldIds.get(now.block?.id ?? "") ?? "", now.role);
    return old ? variablesByPlace(old.text, now.text) : new Map<string, string>();
  };
  mapCode(respelt, (code) => {
    const { block, field, text } = code;
    const section = block && field !== "joinCustomCode" ? after.sectionOf(block.id, "block") : undefined;
    if (field === "userCode") {
      const own = withVariables(text, newVariables(section));
      return change(own, [...SIGNATURE, ...generatedVariables(section?.text ?? "")], code);
    }
    // A function that was taken over sets its own variables, so their names follow only to stay like the canvas's.
    const inFunction = (own: string, drawn: Section | undefined) => {
      const names = newVariables(drawn);
      return clashIn(own, names) ? own : withVariables(own, names);
    };
    const changed = change(text, [], code);
    if (block || field !== "customCode") return inFunction(changed, section);
    const sections = new Map(after.sections.map((drawn) => [drawn.name, drawn]));
    const pieces = topLevelStatements(changed).map((piece) => inFunction(piece.text, sections.get(piece.name)));
    return pieces.join("");
  });
}

/** Why `followRenamesInCode` could not make the code right for one renamed block, if it could not. */
export function obstacleToRename(
  original: Playbook,
  renamed: Playbook,
  id: string,
  state: EditorState,
): string | undefined {
  const [old, now] = [original, renamed].map(({ coa }) => functionName(coa.data.nodes[id] as Block)) as [
    string,
    string,
  ];
  if (old === now) return undefined;
  const graph = new Graph(original);
  const canvases = [new Canvas(original, state), new Canvas(renamed, state)];
  for (const { block, field, text } of codeFieldsOf(original).filter((code) => isInUse(code, graph))) {
    const facts = readPython(text, text.includes(now) || text.includes(old));
    const callsIt = outerNames(facts).some((node) => node.text === old);
    const isGlobal = !block && facts.definitions.some(({ name }) => name.text === now);
    if (isGlobal || (boundNames(facts).has(now) && (callsIt || field === "globalCustomCode")))
      return `it has a \`${now}\` of its own`;
    const [was = "", is = ""] = canvases.map((canvas) =>
      field === "userCode" ? canvas.sectionOf(block?.id ?? "", "block")?.text : "",
    );
    const clash = clashIn(text, variablesByPlace(was, is));
    if (clash) return `it has a \`${clash}\` of its own`;
    const isComputed = (node: Node) => node.type !== "ArrayExpression" && stringValue(node) === undefined;
    const isKeptAside = facts.strings.some((string) => string.text === old && !blockArguments(facts).has(string.node));
    if (isKeptAside && [...blockArguments(facts)].some(isComputed))
      return `it works out a block's name as it runs, perhaps from "${old}"`;
  }
  return undefined;
}

/** The parameters of a generated function that could also be a block's name. */
const SIGNATURE = ["action", "success", "container", "results", "handle", "custom_function", "summary"];

/** `given` are variables from outside the text, which may share a block's name. */
export function renameBlocksInCode(python: string, blocks: Names, given: string[] = []): string {
  const code = readPython(
    python,
    [...blocks.keys()].some((name) => python.includes(name)),
  );
  const functions = new Map(
    [...blocks].flatMap(([old, now]) =>
      FUNCTION_ROLES.map((role) => [generatedName(role, old), generatedName(role, now)] as const),
    ),
  );
  const mentions = [
    ...code.definitions.map(({ name }) => name),
    ...outerNames(code, new Set([...boundNames(code), ...given])).filter(({ next }) => next?.type !== "."),
  ];
  return rewritten(python, [
    ...mentions.flatMap(({ from, to, text }) =>
      functions.has(text) ? { from, to, text: functions.get(text) as string } : [],
    ),
    ...inStrings(code, blocks, functions),
  ]);
}

/** The arguments that name a block, and the items of those that are lists. */
const blockArguments = once(
  (code: PythonFacts) =>
    new Set(
      phantomCallsIn(code)
        .flatMap((call) => blockArgumentsOf(call.api).flatMap((parameter) => call.arguments.get(parameter) ?? []))
        .flatMap((value) => [value, ...elementsOf(value)]),
    ),
);

function inStrings(code: PythonFacts, blocks: Names, functions: Names): Replacement[] {
  // A join that runs once records which block it let through.
  const recorded = phantomCallsIn(code).flatMap(({ arguments: given }) =>
    stringValue(given.get("key")) === calledKey(generatedName("join", stringValue(given.get("value")) ?? ""))
      ? (given.get("value") ?? [])
      : [],
  );
  const namingBlocks = new Set([...blockArguments(code), ...recorded]);
  const references = [...namingBlocks, ...code.calls.flatMap(({ keywords }) => keywords.get("datapath") ?? [])];
  const isInReference = ({ from, to }: Node) => references.some((outer) => outer.from <= from && to <= outer.to);
  const exact = new Map(
    [...functions].flatMap(([old, now]) => [
      [calledKey(old), calledKey(now)] as const,
      [`${old}() called`, `${now}() called`] as const,
    ]),
  );
  return code.strings.flatMap(({ node, from, to, text }) => {
    // The rest of a key or datapath may be put together at run time, as in `"score:" + name`.
    const [, start = ""] = /^(\w+):(?:$|[{%])/.exec(text) ?? [];
    if (blocks.has(start) && isInReference(node))
      return { from, to: from + start.length, text: blocks.get(start) as string };
    // A result is stored under the block's name, alone or with a suffix: `:OUTPUT`, `:condition_1`, `__as_list`.
    const [, head = "", suffix = ""] = /^(\w+?)((?:__as_list|(?:__inputs)?:\w.*)?)$/s.exec(text) ?? [];
    const isKey = blocks.has(head) && (namingBlocks.has(node) || /^:\w+$|^__as_list$/.test(suffix));
    // The editor records a code block's inputs under keys that end in their datapaths.
    const rest = suffix.replace(/(?<=^__inputs:\d+:).*/s, (datapath) => renameInDatapath(datapath, blocks));
    const inKey = (isKey ? blocks.get(head) : head) + rest;
    const isDatapath = renameInDatapath(text, blocks) !== text && !suffix.startsWith("__inputs:");
    const changed = exact.get(text) ?? (isDatapath ? renameInDatapath(text, blocks) : head ? inKey : text);
    return changed === text ? [] : { from, to, text: changed };
  });
}
