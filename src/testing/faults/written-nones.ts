// The word None that an author wrote on purpose, as in `", ".join(links) or "None"`.
import { callOf, readPython } from "../../languages/python/read.ts";
import { ancestorsOf, type Node } from "../../languages/python/tree.ts";
import type { Code } from "../../run/program.ts";
import type { Trial } from "../generate/scenarios/trial.ts";

const WORD = /(?<![A-Za-z\d])None(?![A-Za-z\d])/g;
/** Generated code has the word only in these places, so most files need not be parsed. */
const MAY_BE_QUOTED = /(?<!= ?|, |\bis (not )?)\bNone\b/;

export const wordsIn = (text: string) => text.split(WORD).length - 1;

/** How often the code of these blocks, and of helpers, may have written the word in this run. */
export function writtenNones(blocks: string[], { python, functions }: Code, { run }: Trial): number {
  const text = python.replace(/\r\n?/g, "\n");
  const ran = run.coverage[0]?.lines?.ran ?? [];
  const lineAt = (offset: number) => text.slice(0, offset).split("\n").length;
  let count = 0;
  for (const { node, text: quoted } of readPython(text, MAY_BE_QUOTED).strings) {
    // The fields of an f-string are code, and the strings in them are counted by themselves.
    const fields = node.children.filter(({ type }) => type === "FormatReplacement");
    const words = fields.reduce((left, field) => left - wordsIn(field.text), wordsIn(quoted));
    if (words <= 0 || !isPrinted(node) || !ran.includes(lineAt(node.from))) continue;
    const around = ancestorsOf(node);
    const name = around.findLast(({ type }) => type === "FunctionDefinition")?.child("VariableName")?.text;
    const block = name && Object.hasOwn(functions, name) ? functions[name]?.block : undefined;
    if (!name || (block && !blocks.includes(block))) continue;
    const repeats = !block || around.some((one) => one.child("for") || one.child("while"));
    count += repeats ? Number.POSITIVE_INFINITY : words;
  }
  return count;
}

/** Code also quotes the word to look for it, or to log it. */
function isPrinted(node: Node): boolean {
  const whole = /^(Array|Tuple|Set)Expression$/.test(node.parent?.type ?? "") ? (node.parent as Node) : node;
  const { parent } = whole;
  if (parent?.type === "ExpressionStatement" || parent?.child("CompareOp")) return false;
  if (parent?.type === "BinaryExpression" && (parent.child("in") || parent.child("is"))) return false;
  return !ancestorsOf(node).some((one) => {
    if (one.type !== "CallExpression") return false;
    const { name, callee, positional } = callOf(one);
    const looksFor = /^(replace|startswith|endswith|find|count|remove)$/.test(callee.child("PropertyName")?.text ?? "");
    return /^(phantom\.(debug|error)|print)$/.test(name) || (looksFor && positional[0] === whole);
  });
}
