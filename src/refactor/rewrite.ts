// Puts pieces of generated code into a hand-written function, at its margins, and keeps every other byte.
import { descendantsOf, type Entry, statementsOf } from "../analysis/statements.ts";
import { INDENT } from "../compile/python-text.ts";
import { type Replacement, rewritten } from "../languages/python/rewrite.ts";
import { isStringNode } from "../languages/python/strings.ts";
import type { Node } from "../languages/python/tree.ts";

const lineStart = (text: string, at: number) => text.lastIndexOf("\n", at - 1) + 1;
const marginAt = (text: string, at: number) => /^[ \t]*/.exec(text.slice(lineStart(text, at), at))?.[0] ?? "";

/** A compound statement's own range takes in the blank lines and comments after it. */
function endOf(node: Node): number {
  const tokens = descendantsOf(node, (inner) => !isStringNode(inner));
  return (tokens.findLast((inner) => inner.to > inner.from && (isStringNode(inner) || !inner.children[0])) ?? node).to;
}

/** The line above a statement, if it is a remark on that statement. */
function commentAbove(text: string, { from }: Node): Replacement | undefined {
  const to = lineStart(text, from);
  const start = lineStart(text, to - 1);
  const line = text.slice(start, to).trim();
  return line.startsWith("# ") ? { from: start, to, text: line } : undefined;
}

export class Rewrite {
  private readonly replacements: Replacement[] = [];
  private readonly removed = new Set<Node>();
  private readonly refilled = new Set<Node | undefined>();

  /** Nodes that are put in come from `now`, and those that are compared from `old`. */
  constructor(
    private readonly own: string,
    private readonly now: string,
    private readonly old: string,
  ) {}

  result(): string {
    const isEmptied = (body: Node | undefined) =>
      !this.refilled.has(body) && statementsOf(body).every((statement) => this.removed.has(statement));
    const fillers = [...this.removed]
      .filter(({ parent, next }) => !next && isEmptied(parent))
      .map(({ from }) => this.at(lineStart(this.own, from), `${marginAt(this.own, from)}pass\n`));
    // What is inserted at an offset goes before what is replaced from there.
    const all = [...fillers, ...this.replacements].sort((a, b) => a.to - b.to);
    return rewritten(this.own, all);
  }

  isAlone(statement: Node): boolean {
    const [start, end] = [lineStart(this.own, statement.from), endOf(statement)];
    return (
      /^\s*$/.test(this.own.slice(start, statement.from)) && /^\s*(#|$)/.test(this.own.slice(end, this.lineEnd(end)))
    );
  }

  replace(own: Node, now: Node): void {
    this.replacements.push({ from: own.from, to: own.to, text: this.moved(now.from, now.to, own.from) });
  }

  followComment(old: Node, now: Node, own: Node): void {
    const [was, is, has] = [commentAbove(this.old, old), commentAbove(this.now, now), commentAbove(this.own, own)];
    if (is && has && has.text === was?.text && has.text !== is.text)
      this.replacements.push({ ...has, text: `${marginAt(this.own, own.from)}${is.text}\n` });
  }

  insertBefore(anchor: Node, statements: Node[]): void {
    const offset = commentAbove(this.own, anchor)?.from ?? lineStart(this.own, anchor.from);
    this.replacements.push(this.at(offset, this.linesOf(statements, anchor)));
    this.refilled.add(anchor.parent);
  }

  insertAfter(anchor: Node, statements: Node[]): void {
    const offset = this.lineEnd(endOf(anchor));
    this.replacements.push(
      this.at(offset, (this.own[offset - 1] === "\n" ? "" : "\n") + this.linesOf(statements, anchor)),
    );
    this.refilled.add(anchor.parent);
  }

  remove(statement: Node, generated: Node): void {
    const comment = commentAbove(this.own, statement);
    if (comment && comment.text === commentAbove(this.old, generated)?.text)
      this.replacements.push({ ...comment, text: "" });
    this.replacements.push({ from: lineStart(this.own, statement.from), to: this.lineEnd(endOf(statement)), text: "" });
    this.removed.add(statement);
  }

  /** At least one of `entries` must stay. */
  changeEntries(entries: Entry[], added: Entry[], removed: Entry[]): void {
    const inOrder = entries.toSorted((a, b) => a.first.from - b.first.from);
    const lastKept = inOrder.findLastIndex((entry) => !removed.includes(entry));
    const { first, last } = inOrder[lastKept] as Entry;
    const margin = this.own.slice(lineStart(this.own, first.from), first.from);
    const separator = margin.trim() === "" ? `,\n${margin}` : ", ";
    for (const entry of added)
      this.replacements.push(this.at(last.to, separator + this.moved(entry.first.from, entry.last.to, first.from)));
    for (const [at, entry] of inOrder.entries()) {
      if (!removed.includes(entry)) continue;
      const [from, to] =
        at < lastKept
          ? [entry.first.from, (inOrder[at + 1] as Entry).first.from]
          : [(inOrder[at - 1] as Entry).last.to, entry.last.to];
      this.replacements.push({ from, to, text: "" });
    }
  }

  private at(offset: number, text: string): Replacement {
    return { from: offset, to: offset, text };
  }

  private lineEnd(offset: number): number {
    return this.own.indexOf("\n", offset) + 1 || this.own.length;
  }

  private linesOf(statements: Node[], anchor: Node): string {
    const margin = marginAt(this.own, anchor.from);
    return statements
      .flatMap((node) =>
        [commentAbove(this.now, node)?.text ?? [], this.moved(node.from, endOf(node), anchor.from)].flat(),
      )
      .map((lines) => `${margin}${lines}\n`)
      .join("");
  }

  /** Generated strings never span lines, so each line can take the new margin. */
  private moved(from: number, to: number, place: number): string {
    const margin = marginAt(this.now, from) || INDENT;
    return this.now.slice(from, to).replaceAll(`\n${margin}`, `\n${marginAt(this.own, place)}`);
  }
}
