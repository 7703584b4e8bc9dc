// Where a function that was taken over does something else than the canvas shows.
import { readPython } from "../languages/python/read.ts";
import { stringValue } from "../languages/python/strings.ts";
import { elementsOf, type Node } from "../languages/python/tree.ts";
import { once } from "../platform/once.ts";
import { functionName } from "../playbook/blocks.ts";
import type { Graph } from "../playbook/graph.ts";
import { entryFunction } from "../playbook/joins.ts";
import type { Block } from "../playbook/schema.ts";
import { reachedFrom } from "../playbook/walks.ts";
import {
  bodyOf,
  calleeName,
  counterpartsIn,
  descendantsOf,
  entriesOf,
  expressionOf,
  handedTo,
  isAlike,
  isLiteral,
  outerNames,
  statementsOf,
} from "./statements.ts";
import { functionsIn, type TakenOver, withoutUserCode } from "./taken-over.ts";

export interface Mismatch {
  /** Says what the code does, without a subject: "never calls `ask`, although an edge leads there". */
  message: string;
  /** The same without the values, which may be secrets. */
  withoutValues?: string;
  /** In the function's text. */
  offset: number;
}

export function mismatchesIn(own: TakenOver, graph: Graph): Mismatch[] {
  const { role, name, text } = own;
  // A whole file may do without the functions between its blocks.
  if (role !== "block" && (role !== "join" || text === "")) return [];
  const [drawn] = withoutUserCode(own.drawn);
  if (!text.includes(`def ${name}`)) return [{ message: `does not define \`${name}\``, offset: 0 }];
  const missing = linesMissing(drawn, text);
  const isFlowInDoubt = mayLeadElsewhere(drawn, text, missing, graph);
  const areValuesInDoubt = missing.some((line) => /["\d]|phantom\./.test(line) && !NOT_COMPARED.test(line));
  if (!isFlowInDoubt && !areValuesInDoubt) return [];
  const [generated, written] = [drawn, text].map((code) => bodyOf(readPython(code), name));
  if (!written) return [{ message: `does not define \`${name}\``, offset: 0 }];
  if (!generated) return [];
  return [
    ...(isFlowInDoubt ? inFlow(own, written, graph) : []),
    ...inCalls(generated, own, graph),
    ...inStatements(
      generated,
      written,
      readPython(text).names.map(({ name }) => name),
    ),
  ];
}

/** Lines that differ between editors, or that people rewrite without changing what the canvas says. */
const NOT_COMPARED = /^(phantom\.(debug|save_)|"context"|\w+ = (\[item|json\.loads|container\.get|phantom\.get_))/;

function linesMissing(drawn: string, text: string): string[] {
  const lines = new Set(text.split("\n").map((line) => line.trim()));
  return drawn
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && !lines.has(line) && !/^(#|@|def )/.test(line));
}

const MENTION = /^[^#\n]*?(?<![\w."'])(\w+) *\(|\b(?<=callback *= *)(\w+)/gm;

/** False is sure: the code has each generated line that hands over, in order and at its margin, and no other. */
function mayLeadElsewhere(drawn: string, text: string, missing: string[], graph: Graph): boolean {
  const mentions = (code: string) =>
    [...code.matchAll(MENTION)].flatMap(([line, callee, callback]) =>
      graph.ownerOf(callee ?? callback ?? "") ? line : [],
    );
  return (
    mentions(drawn).join() !== mentions(text).join() ||
    missing.some((line) => line.startsWith("if ")) ||
    /^ {4}return\b.*\n\s*^ {4}\w|("""|''')\s*$(?<=^\s*...\s*)/m.test(text)
  );
}

/** The functions that a block's code can reach without their being a block's own: global code, or the rest of a whole file. */
const helpersOf = once(({ playbook }: Graph) => {
  const { customCode, globalCustomCode } = playbook.coa.data;
  return functionsIn(customCode || globalCustomCode || "");
});

/** The function's text, and that of the helpers which it uses. */
function reachedCode({ text }: TakenOver, graph: Graph): string[] {
  const helpers = helpersOf(graph);
  const isHelper = (name: string) => !["block", "join"].includes(graph.ownerOf(name)?.role ?? "");
  return reachedFrom([text], (code) =>
    outerNames(readPython(code)).flatMap(({ text: name }) => (isHelper(name) && helpers.get(name)) || []),
  );
}

function* inFlow(own: TakenOver, body: Node, graph: Graph): Iterable<Mismatch> {
  const { block, role, text } = own;
  const end = statementsOf(body).find(({ type }) => type === "ReturnStatement")?.to ?? body.to;
  const isDead = ({ from }: Node) => from >= end && from < body.to;
  const following = (from: Block) => graph.successors(from).filter(({ type }) => type !== "end");
  const reached = new Map<Block, { names: Set<string>; offset: number }>();
  for (const code of reachedCode(own, graph)) {
    for (const node of outerNames(readPython(code))) {
      const owner = code === text && isDead(node) ? undefined : graph.ownerOf(node.text);
      if (!owner || node.next?.type === ".") continue;
      const isEntry = owner.role === "block" || owner.role === "join";
      // The editor still generates the functions between a block and the next, unless the whole file is hand-written.
      const between = owner.role === "dispatch" ? graph.dispatchers(owner.block) : following(owner.block);
      for (const target of isEntry ? [owner.block] : helpersOf(graph).has(node.text) ? [] : between) {
        const found = reached.get(target) ?? { names: new Set(), offset: code === text ? node.from : body.from };
        found.names.add(isEntry ? node.text : entryFunction(graph, target));
        reached.set(target, found);
      }
    }
  }
  const drawn = new Set(role === "join" ? [block] : [...following(block), ...graph.dispatchers(block)]);
  for (const target of drawn) {
    const [name, found] = [functionName(target), reached.get(target)];
    if (!found) yield { message: `never calls \`${name}\`, although the canvas leads there`, offset: body.from };
    else if (role === "block" && !found.names.has(entryFunction(graph, target)))
      yield {
        message: `calls \`${[...found.names][0]}\`, where the canvas leads to \`${entryFunction(graph, target)}\``,
        offset: found.offset,
      };
  }
  for (const [target, { offset }] of reached) {
    if (!drawn.has(target) && target !== block && target.type !== "end")
      yield { message: `calls \`${functionName(target)}\`, although no edge leads there`, offset };
  }
}

/** Calls that only fetch or shape data, which people may well replace with Python of their own. */
const DISPENSABLE = /^phantom\.(debug|collect2|format|condition|decision|completed|LoopState|(get|save)_\w+)$/;

function* inCalls(generated: Node, own: TakenOver, graph: Graph): Iterable<Mismatch> {
  const wanted = descendantsOf(generated).flatMap((node) => calleeName(node) ?? []);
  const made = reachedCode(own, graph).flatMap((code) => readPython(code).calls.map(({ name }) => name));
  const isMade = (name: string) => made.some((other) => other.replace(/2$/, "") === name.replace(/2$/, ""));
  for (const name of new Set(wanted)) {
    if (name.startsWith("phantom.") && !DISPENSABLE.test(name) && !isMade(name))
      yield { message: `never calls \`${name}\`, which is the block's work`, offset: 0 };
  }
}

/** `names` are all that the function mentions. */
function* inStatements(generated: Node, written: Node, names: string[]): Iterable<Mismatch> {
  const statements = statementsOf(generated);
  const find = counterpartsIn(written, statements);
  for (const statement of statements) {
    const [found, next] = [find(statement), handedTo(statement)];
    if (next && found.length === 0 && names.includes(next) && generated.parent?.type === "IfStatement")
      yield { message: `does not call \`${next}\` on the branch that the canvas shows`, offset: written.from };
    const differences = found.map((own) => {
      const [a, b] = [statement.child("Body"), own.child("Body")];
      if (a && b) return [...inValue(statement.children[1], own.children[1], ""), ...inStatements(a, b, names)];
      const name = statement.type === "AssignStatement" ? (statement.children[0]?.text ?? "") : "";
      return next ? [] : [...inValue(expressionOf(statement), expressionOf(own), name)];
    });
    // Of several such statements, one that agrees is enough.
    if (differences.every(({ length }) => length > 0)) yield* differences[0] ?? [];
  }
}

const IGNORED_CALLS = /^phantom\.(debug|save_)/;
const IGNORED_ARGUMENTS = ["conditions_dps", "context", "delimiter"];

/** Only fixed values are compared. What the code works out for itself may well come to the same. */
function* inValue(drawn: Node | undefined, own: Node | undefined, name: string): Iterable<Mismatch> {
  if (!drawn || !own || isAlike(drawn, own) || IGNORED_ARGUMENTS.includes(name)) return;
  const callee = calleeName(drawn);
  if (drawn.type === own.type && (callee || drawn.type === "DictionaryExpression")) {
    if (callee !== calleeName(own) || IGNORED_CALLS.test(callee ?? "")) return;
    const entries = entriesOf(own);
    for (const [key, { value }] of entriesOf(drawn)) {
      const written = entries.get(key)?.value;
      if (callee === "phantom.completed") yield* inWaits(value, own);
      else if (written || entries.has("*") || !callee || !REQUIRED.includes(key)) yield* inValue(value, written, key);
      else yield { message: `passes no \`${key}\`, where the canvas has ${shown(value)}`, offset: own.from };
    }
    return;
  }
  // A placeholder is there to be filled in by code, and a longer list of datapaths reads more beside the same.
  const isPlaceholder = [drawn, own].some(({ text }) => /^(None|\[\]|["']+)$/.test(text)) && name !== "assets";
  const isWider = name === "datapath" && elementsOf(drawn).length !== elementsOf(own).length;
  const isSameText = (stringValue(drawn) ?? drawn.text).trim() === (stringValue(own) ?? own.text).trim();
  if (isPlaceholder || isWider || isSameText || !isLiteral(drawn) || !isLiteral(own)) return;
  const [these, those] = [elementsOf(drawn), elementsOf(own)];
  if (these.length > 0 && these.length === those.length) {
    // Datapaths may be collected in any order.
    const unmatched = (list: Node[], others: Node[]) =>
      list.filter((item) => name !== "datapath" || !others.some((other) => isAlike(item, other)));
    const others = unmatched(those, these);
    for (const [at, item] of unmatched(these, those).entries()) yield* inValue(item, others[at], name);
    return;
  }
  yield {
    message: `has ${shown(own)} for \`${name}\`, where the canvas has ${shown(drawn)}`,
    withoutValues: `has another \`${name}\` than the canvas`,
    offset: own.from,
  };
}

/** The arguments without which a call does something else than the canvas shows. */
const REQUIRED = ["assets", "reviewer"];

function* inWaits(drawn: Node, own: Node): Iterable<Mismatch> {
  const lists = [...entriesOf(own).values()].map(({ value }) => value);
  if (!lists.every(isLiteral)) return;
  const awaited = lists.flatMap(elementsOf).map(stringValue);
  for (const name of elementsOf(drawn).map(stringValue)) {
    if (!awaited.includes(name))
      yield { message: `does not wait for \`${name}\`, although the canvas does`, offset: own.from };
  }
}

function shown(node: Node): string {
  return `\`${(stringValue(node) ?? node.text).replace(/\s+/g, " ").replaceAll("`", "'")}\``;
}
