// YAML in and out. JSON is YAML too, so one reader serves both.
import {
  Document,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  Scalar,
  visit,
} from "yaml";
import { InputError } from "../platform/errors.ts";
import { LIMITS } from "../platform/limits.ts";
import { keepSpelling, likelyCure, plainYaml } from "../platform/yaml-text.ts";
import type { JsonPath } from "../playbook/json.ts";
import { assertWhole } from "../playbook/parse.ts";
import { Mistakes, mistakeText } from "./mistakes.ts";

export interface Typed {
  value: unknown;
  /** The line of the value at a path, or of its nearest ancestor that exists. */
  lineOf(path: JsonPath): number;
  /** Runs work on the value, and reports its mistakes by file and line. */
  byLine<Result>(work: () => Result): Result;
}

/** A number that would be spelt in another way stays text, unless it matches `stillNumbers`. */
export function readTyped(text: string, file: string, stillNumbers?: RegExp): Typed {
  assertWhole(text, file);
  const lineCounter = new LineCounter();
  const plain = plainYaml(text);
  // The library's own check for repeated keys is quadratic.
  const document = parseDocument(plain, {
    lineCounter,
    prettyErrors: false,
    uniqueKeys: false,
    merge: true,
  });
  const lineAt = (offset = 0) => lineCounter.linePos(offset).line;
  const invalid = (offset: number | undefined, cause: string) => new InputError(`${file}:${lineAt(offset)}: ${cause}`);
  const [error] = [...document.errors, ...document.warnings];
  const tooDeep = `nests deeper than the limit of ${LIMITS.jsonDepth} levels.`;
  if (error?.code === "RESOURCE_EXHAUSTION") throw invalid(0, tooDeep);
  if (error) throw invalid(error.pos[0], `is not valid YAML (${error.message}). ${likelyCure(error.code, plain)}`);

  const assertShallow = (ancestors: readonly unknown[]) => {
    if (ancestors.filter(isCollection).length >= LIMITS.jsonDepth) throw invalid(0, tooDeep);
  };
  visit(document, {
    Map(_key, { items }, path) {
      assertShallow(path);
      const seen = new Set<unknown>();
      for (const { key, value } of items) {
        if (!isScalar(key))
          throw invalid(
            (key as Node | null)?.range?.[0],
            "a key must be text. Put a template that starts with { in quotes.",
          );
        if (value === null)
          throw invalid(
            key.range?.[0],
            `${JSON.stringify(key.value)} has no value. Inside { }, put text that holds a comma in quotes.`,
          );
        if (seen.size === seen.add(key.value).size)
          throw invalid(key.range?.[0], `${JSON.stringify(key.value)} is given twice. Rename or remove one.`);
      }
    },
    Seq: (_key, _node, path) => assertShallow(path),
    Scalar(_key, node) {
      if (!stillNumbers?.test(node.source ?? "")) keepSpelling(node);
    },
  });

  const lineOf = (path: JsonPath) => {
    let node: unknown = document.contents;
    let offset = 0;
    for (const step of path) {
      const pair = isMap(node)
        ? node.items.find(({ key }) => String((key as Scalar).value) === String(step))
        : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      const mark = pair?.key ?? node;
      if (isNode(mark)) offset = mark.range?.[0] ?? offset;
    }
    return lineAt(offset);
  };
  const byLine = <Result>(work: () => Result) => {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Mistakes)) throw error;
      throw new InputError(
        error.list.map((found) => `${file}:${lineOf(found.path)}: ${mistakeText(found)}`).join("\n"),
      );
    }
  };
  try {
    // An alias shares its value, which edits in place must not; the copy also refuses one that holds itself.
    return { value: JSON.parse(JSON.stringify(document.toJS())), lineOf, byLine };
  } catch (error) {
    throw invalid(
      0,
      `its aliases cannot be followed (${(error as Error).message.split("\n")[0]}). Put text that starts with * in quotes.`,
    );
  }
}

const LINE_WIDTH = 80;
/** The mappings that read better on one line. */
const INLINE_PARENTS = new Set(["required", "questions"]);
/** A block scalar cannot hold control characters, or only blanks. */
const NEEDS_QUOTES = /[^\n\t -~\u00a1-\u2027\u202f-\u2065\u2070-\ufefe]|^\s*$/;

/** `isCompact` puts any short mapping or list on one line, and a blank line between the items of a top-level list. */
export function writeYaml(value: unknown, { isCompact = false } = {}): string {
  const document = new Document(value, { aliasDuplicateObjects: false, compat: isCompact ? "yaml-1.1" : null });
  const isShort = (node: Node) => JSON.stringify(node).length <= LINE_WIDTH && !JSON.stringify(node).includes("\\n");
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value !== "string") return;
      if (NEEDS_QUOTES.test(node.value) || node.value === "<<") node.type = Scalar.QUOTE_DOUBLE;
      else if (node.value.includes("\n")) node.type = Scalar.BLOCK_LITERAL;
    },
    Map(_key, node, path) {
      if (isCompact) node.flow = path.length > 3 && isShort(node);
    },
    Seq(_key, node, path) {
      node.flow = (isCompact ? path.length > 3 : node.items.every(isScalar)) && isShort(node);
      if (isCompact && path.length === 3) for (const item of node.items.slice(1)) (item as Node).spaceBefore = true;
    },
    Pair(_key, { key, value }, path) {
      if (isSeq(value) && INLINE_PARENTS.has(String(key)))
        for (const item of value.items) if (isMap(item)) item.flow = isShort(item);
      const isTopLevel = path.length === 2;
      if (isTopLevel && isScalar(key) && key.value === "start") key.spaceBefore = true;
      if (isTopLevel && String(key) === "blocks" && isMap(value))
        for (const item of value.items.slice(1)) (item.key as Node).spaceBefore = true;
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true });
}
