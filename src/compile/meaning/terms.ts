// A term is a value or a call with its variables filled in, so that two spellings of one thing are equal.
import { hash } from "node:crypto";
import { withPythonNames } from "../../playbook/blocks.ts";
import { parseDatapath, printDatapath } from "../../playbook/datapath.ts";

/**
 * | Kind | `value` | `parts` |
 * | --- | --- | --- |
 * | `text` | A string's value | |
 * | `word` | A number, a constant, a parameter or a function | |
 * | `rows` | | What `collect2` returns: its `datapaths` and its options |
 * | `row` | `each` or `first` | Its `rows` |
 * | `cell`, `first` | A datapath, read in each row or in the first | Options, such as `scope` |
 * | `single` | A datapath that has one value | |
 * | `list`, `dict` | | The items, by index or key |
 * | `call` | The function | The arguments, by name |
 * | `result` | Which call gave it | |
 * | `test` | `and`, `or`, `not`, `is set` or `finished` | The operands, by their own keys |
 * | `each` | | A `value` that is added or called under loops and tests, which are the other parts |
 * | `loop` | The source whose rows it goes through | |
 * | `edited` | A variable that custom code names | What it was `before` |
 * | `other` | Any other operation | The operands |
 */
export type Kind =
  | "text"
  | "word"
  | "rows"
  | "row"
  | "cell"
  | "first"
  | "single"
  | "list"
  | "dict"
  | "call"
  | "result"
  | "test"
  | "each"
  | "loop"
  | "edited"
  | "other";

export interface Term {
  kind: Kind;
  value: string;
  parts: ReadonlyMap<string, Term>;
  /** Equal for equal terms. */
  key: string;
}

/** A variable may be used twice in its own new value, again and again, so long keys are hashed. */
const MAX_KEY = 400;

export function term(kind: Kind, value = "", given: Iterable<readonly [string, Term]> = []): Term {
  const parts = new Map(given);
  const inner = [...parts].map(([name, part]) => `${JSON.stringify(name)}=${part.key}`).sort();
  const key = `${kind} ${JSON.stringify(sameCase(value))}(${inner})`;
  return { kind, value, parts, key: key.length > MAX_KEY ? hash("sha1", key) : key };
}

/** Editors differ in whether they lower the case of a block's name in a datapath. */
export function sameCase(text: string): string {
  const datapath = parseDatapath(text);
  return datapath && /[A-Z]/.test(text) ? printDatapath(withPythonNames(datapath)) : text;
}

export const text = (value: string) => term("text", value);
export const word = (value: string) => term("word", value);
export const NONE = word("None");

export const indexed = (items: Term[]) => items.map((item, at) => [String(at), item] as const);
const unordered = (items: Term[]) => items.map((item) => [item.key, item] as const);
export const list = (items: Term[]) => term("list", "", indexed(items));

export function itemsIn(whole: Term | undefined): Term[] {
  return [...(whole?.parts.values() ?? [])];
}

export function isTest(candidate: Term, name: string): boolean {
  return candidate.kind === "test" && candidate.value === name;
}

export function test(name: string, ...operands: Term[]): Term {
  return term("test", name, unordered(operands));
}

/** `and` or `or`, however its operands are grouped, ordered or repeated. */
export function joined(name: "and" | "or", operands: Term[]): Term {
  const whole = test(name, ...operands.flatMap((operand) => (isTest(operand, name) ? itemsIn(operand) : operand)));
  return whole.parts.size === 1 ? (itemsIn(whole)[0] as Term) : whole;
}

export function not(operand: Term): Term {
  if (isTest(operand, "not")) return itemsIn(operand)[0] as Term;
  return isTest(operand, "or") ? joined("and", itemsIn(operand).map(not)) : test("not", operand);
}

/** The loops and tests that a statement stands under. Their order only shuffles the rows, so it does not count. */
export type Circumstances = Term[];

export function under(circumstances: Circumstances, value: Term): Term {
  const all = circumstances.flatMap((one) => (isTest(one, "and") ? itemsIn(one) : one));
  return all.length === 0 ? value : term("each", "", [["value", value], ...unordered(all)]);
}

/** The reverse of `under`. */
export function unwrapped(whole: Term): { value: Term; circumstances: Circumstances } {
  const [value = whole, ...circumstances] = whole.kind === "each" ? itemsIn(whole) : [];
  return { value, circumstances };
}
