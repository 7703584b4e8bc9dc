// Changes keys and values in a YAML file, and keeps its comments, order and quotes.
import { isMap, isScalar, isSeq, parseDocument, type Scalar } from "yaml";
import { type Replacement, rewritten } from "../../languages/python/rewrite.ts";
import { InputError } from "../../platform/errors.ts";
import { lineAt } from "../../platform/text.ts";

export interface YamlText {
  text: string;
  isKey: boolean;
  /** The keys above it, joined by dots. Lists, and the `$` words of patterns, are left out. */
  place: string;
  keys: string[];
  /** What a mapping above it holds under a key, nearest first. */
  beside(key: string): unknown[];
  offset: number;
}

export function withTexts(yaml: string, path: string, change: (found: YamlText) => string | undefined): string {
  const document = parseDocument(yaml, { uniqueKeys: false, prettyErrors: false });
  const refusal = (offset: number, cause: string) => new InputError(`${path}:${lineAt(yaml, offset)}: ${cause}`);
  const [error] = document.errors;
  if (error) throw refusal(error.pos[0], "is not valid YAML, and may hold the name. Correct it first.");
  const replacements: Replacement[] = [];
  const walk = (node: unknown, keys: string[], above: unknown[], isKey = false): void => {
    if (isSeq(node)) for (const item of node.items) walk(item, keys, [node, ...above]);
    if (isMap(node))
      for (const { key, value } of node.items) {
        walk(key, keys, [node, ...above], true);
        walk(value, String(key).startsWith("$") || String(key) === "<<" ? keys : [...keys, String(key)], [
          node,
          ...above,
        ]);
      }
    if (!isScalar(node) || !node.range || node.value === null) return;
    const [from, to] = node.range;
    const isBlock = node.type === "BLOCK_FOLDED" || node.type === "BLOCK_LITERAL";
    const text = isBlock ? yaml.slice(from, to) : (node.source ?? String(node.value));
    const beside = (key: string) =>
      above.flatMap((holder) => (isMap(holder) && holder.has(key) ? [holder.get(key)] : []));
    const now = change({ text, isKey, place: keys.join("."), keys, beside, offset: from }) ?? text;
    if (now === text) return;
    const [holder] = above;
    if (isKey && isMap(holder) && holder.has(now))
      throw refusal(from, `has both "${text}" and "${now}". Remove one first.`);
    const isInFlow = above.some((one) => (isMap(one) || isSeq(one)) && one.flow);
    replacements.push({ from, to, text: isBlock ? now : spelled(now, node.type, isInFlow) });
  };
  walk(document.contents, [], []);
  return rewritten(yaml, replacements);
}

function spelled(text: string, type: Scalar["type"], isInFlow: boolean): string {
  if (type === "QUOTE_SINGLE") return `'${text.replaceAll("'", "''")}'`;
  const trial = parseDocument(isInFlow ? `[${text}]` : `- ${text}`, { version: "1.1" });
  const isPlain = type === "PLAIN" && trial.errors.length === 0 && trial.get(0) === text;
  return isPlain ? text : JSON.stringify(text);
}
