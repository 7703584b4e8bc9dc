// The search expression. Unlike `eval`, it binds parentheses, NOT, OR, AND and then XOR, in that order.
import { literalOf, runAt, spanOf } from "./tokens.ts";
import { type Comparison, type Expression, SplSyntaxError, type Token } from "./tree.ts";

const KEYWORDS = ["AND", "OR", "NOT", "XOR"];
const TERM: Expression = { kind: "term" };

/** `search` knows its keywords only in upper case. With `anyCase`, `or` is one too. */
export function parseExpression(tokens: Token[], anyCase = false): Expression {
  return new ExpressionParser(tokens, anyCase).parse();
}

class ExpressionParser {
  private at = 0;

  constructor(
    private readonly tokens: Token[],
    private readonly anyCase: boolean,
  ) {}

  parse(): Expression {
    if (!this.peek()) return TERM;
    // XOR matches no more than OR does, and that is all that anyone asks of this tree.
    const children = [this.conjunction()];
    while (this.take("XOR")) children.push(this.conjunction());
    return joined("or", children);
  }

  private conjunction(): Expression {
    const children = [this.disjunction()];
    while (this.take("AND") || (this.peek() && this.keywordOf(this.peek()) !== "XOR")) {
      children.push(this.disjunction());
    }
    return joined("and", children);
  }

  private disjunction(): Expression {
    const children = [this.negation()];
    while (this.take("OR")) children.push(this.negation());
    return joined("or", children);
  }

  private negation(): Expression {
    let negated = false;
    while (this.take("NOT")) negated = true;
    // One node stands for a chain of them, since nothing under a NOT is relied on.
    return negated ? { kind: "not", child: this.term() } : this.term();
  }

  private term(): Expression {
    const first = this.operand(this.peek());
    if (first.kind === "group") {
      const before = this.tokens[this.at - 1];
      this.at += 1;
      const inner = parseExpression(first.tokens, this.anyCase);
      // In `a=f(index=main)` the parentheses may be part of the value.
      return first.glued && literalOf(before) !== undefined && !this.keywordOf(before) ? TERM : inner;
    }
    const left = this.run((token) => token.kind === "operator" && first.kind !== "operator");
    const field = left.length === 1 ? literalOf(first) : undefined;
    const [next, after] = [this.tokens[this.at], this.tokens[this.at + 1]];
    const compared = (operator: string, values: (string | undefined)[]): Expression => {
      const { end } = this.tokens[this.at - 1] as Token;
      return field === undefined ? TERM : { kind: "comparison", field, operator, values, start: first.start, end };
    };

    if (next?.kind === "operator") {
      this.at += 1;
      this.operand(this.tokens[this.at]);
      const value = this.run(({ kind }) => kind === "group" || kind === "brackets");
      if (value.at(-1)?.kind === "comma") value.pop();
      return compared(next.text, [value.length === 1 ? literalOf(value[0]) : undefined]);
    }
    if (this.spelling(next) === "IN" && after?.kind === "group") {
      this.at += 2;
      return compared("=", membersOf(after.tokens));
    }
    const [, name, value] = (first.kind === "word" && /^(\w+)::(.+)$/.exec(field ?? "")) || [];
    return name ? { kind: "comparison", field: name, operator: "=", values: [value], ...spanOf(left) } : TERM;
  }

  private operand(token: Token | undefined): Token {
    if (token && !this.keywordOf(token)) return token;
    throw new SplSyntaxError(
      token ?? (this.tokens.at(-1) as Token),
      `A term is missing ${token ? "before" : "after"} this operator.`,
      "Add the term or remove the operator. To search for the word itself, put it in double quotes.",
    );
  }

  private run(stops?: (token: Token) => boolean): Token[] {
    const run = runAt(this.tokens, this.at, (token) => this.keywordOf(token) !== undefined || !!stops?.(token));
    this.at += run.length;
    return run;
  }

  /** A comma between terms counts for nothing. */
  private peek(): Token | undefined {
    while (this.tokens[this.at]?.kind === "comma") this.at += 1;
    return this.tokens[this.at];
  }

  private take(keyword: string): boolean {
    const found = this.keywordOf(this.peek()) === keyword;
    if (found) this.at += 1;
    return found;
  }

  private keywordOf(token: Token | undefined): string | undefined {
    const word = this.spelling(token);
    return KEYWORDS.find((keyword) => keyword === word);
  }

  private spelling(token: Token | undefined): string | undefined {
    if (token?.kind !== "word") return undefined;
    return this.anyCase ? token.text.toUpperCase() : token.text;
  }
}

function joined(kind: "and" | "or", children: Expression[]): Expression {
  return children.length === 1 ? (children[0] as Expression) : { kind, children };
}

function membersOf(tokens: Token[]): (string | undefined)[] {
  const members = tokens.flatMap((token, at) => {
    if (token.kind === "comma") return [];
    return [at > 0 && token.glued && tokens[at - 1]?.kind !== "comma" ? undefined : literalOf(token)];
  });
  return members.length > 0 ? members : [undefined];
}

/** Whether every event that an expression matches must satisfy a comparison that `holds`. */
export function implies(expression: Expression, holds: (comparison: Comparison) => boolean): boolean {
  switch (expression.kind) {
    case "and":
      return expression.children.some((child) => implies(child, holds));
    case "or":
      return expression.children.every((child) => implies(child, holds));
    case "comparison":
      return holds(expression);
    default:
      return false;
  }
}

/** The comparisons on one field, apart from those under a NOT unless `negated` asks for those alone. */
export function comparisonsOn(field: string, expression: Expression, negated = false): Comparison[] {
  const found: Comparison[] = [];
  const visit = (node: Expression, underNot: boolean) => {
    if (node.kind === "not") visit(node.child, true);
    else if (node.kind === "comparison") node.field === field && underNot === negated && found.push(node);
    else if (node.kind !== "term") for (const child of node.children) visit(child, underNot);
  };
  visit(expression, false);
  return found;
}
