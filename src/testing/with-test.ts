// Puts one test into the text of a test file. The rest stays as its author typed it, comments included.
import { isDeepStrictEqual } from "node:util";
import { isCollection, isNode, isPair, isSeq, type Node, parseDocument } from "yaml";
import { writeYaml } from "../author/yaml.ts";
import { InputError } from "../platform/errors.ts";
import { readScenarioText } from "../run/scenario-text.ts";
import type { TestCase, TestFile } from "./schema.ts";

/** In place of the test of its name, or else at the end. */
export function withTest(text: string, test: TestCase, file: string): string {
  const before = readScenarioText(text, file).value as TestFile;
  const at = before.tests.findIndex((one) => String(one?.name) === test.name);
  const tests = at < 0 ? [...before.tests, test] : before.tests.with(at, test);
  const after = spliced(text, test, at);
  if (after !== undefined && readsAs({ ...before, tests }, after, file)) return after;
  throw new InputError(
    `${file}: "${test.name}" cannot be saved there without changing its other tests, which may share an anchor with it. Give it another name, or edit the file.`,
  );
}

function readsAs(wanted: TestFile, text: string, file: string): boolean {
  try {
    return isDeepStrictEqual(readScenarioText(text, file).value, JSON.parse(JSON.stringify(wanted)));
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function spliced(text: string, test: TestCase, at: number): string | undefined {
  const list = parseDocument(text, { uniqueKeys: false }).get("tests", true);
  if (!isSeq<Node>(list)) return undefined;
  const item = list.items.at(at) as Node;
  const [start, end] = [startOf(item), text.slice(0, endOf(item)).trimEnd().length];
  const put = (from: number, to: number, part: string) => text.slice(0, from) + part + text.slice(to);
  if (list.flow) return at < 0 ? put(end, end, `, ${JSON.stringify(test)}`) : put(start, end, JSON.stringify(test));

  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const marginAt = (offset: number) => " ".repeat(offset - text.lastIndexOf("\n", offset) - 1);
  const [, first, ...rest] = writeYaml({ tests: [test] }, { isCompact: true })
    .trimEnd()
    .split("\n")
    .map((line) => line.slice("  - ".length));
  const under = (margin: string) => [first, ...rest.map((line) => line && margin + line)].join(newline);
  if (at >= 0) return put(start, end, under(marginAt(start)));
  const margin = marginAt(startOf(list));
  const lineEnd = end + text.slice(end).search(/\r?\n|$/);
  return put(lineEnd, lineEnd, `${newline}${newline}${margin}- ${under(`${margin}  `)}`);
}

const startOf = ({ range }: Node) => range?.[0] ?? 0;

/** The parser's own end takes in the comments that follow, which may belong to the next test. */
function endOf(node: Node): number {
  const last = isCollection(node) && !node.flow ? node.items.at(-1) : undefined;
  const inner = isPair(last) ? last.value : last;
  return isNode(inner) ? endOf(inner) : (node.range?.[1] ?? 0);
}
