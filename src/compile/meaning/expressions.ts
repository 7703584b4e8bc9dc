// From Python's expressions to terms.
import { callOf } from "../../languages/python/read.ts";
import { isStringNode, literalOf, stringValue, unescaped } from "../../languages/python/strings.ts";
import { ERROR, itemsOf, type Node } from "../../languages/python/tree.ts";
import { PARAMETERS } from "../../playbook/phantom/functions.ts";
import { asLink, choice, comparison, type Reading } from "./reading.ts";
import {
  type Circumstances,
  indexed,
  itemsIn,
  joined,
  list,
  not,
  type Term,
  term,
  text,
  under,
  word,
} from "./terms.ts";

/** Code that no editor writes to read, loop or call. */
export class Foreign extends Error {
  constructor(readonly node: Node) {
    super(node.text);
  }
}

/** What an expression can see and do. */
export interface Scope {
  reading: Reading;
  lookUp(name: string): Term;
  assign(name: string, value: Term): void;
  /** Records a call that may do something, and gives its result. */
  perform(call: Term): Term;
}

const MAX_DEPTH = 100;
const MAX_UNROLLED = 10_000;
const MODULES = ["phantom", "json", "datetime"];
/** These pairs share one store. */
const SYNONYMS = new Map([
  ["phantom.get_block_result", "phantom.get_run_data"],
  ["phantom.save_block_result", "phantom.save_run_data"],
]);

export class Expressions {
  private depth = 0;
  private unrolled = 0;
  /** The variables of the comprehensions that are being read. */
  private readonly locals = new Map<string, Term>();

  constructor(private readonly scope: Scope) {}

  of(node: Node): Term {
    if (this.depth > MAX_DEPTH || node.child(ERROR)) throw new Foreign(node);
    this.depth += 1;
    const value = this.evaluate(node);
    this.depth -= 1;
    return value;
  }

  /** Visits what a loop's variable stands for: each item of a list that is written out, or else one item for all. */
  passes(node: Node, visit: (item: Term, loops: Circumstances) => void): void {
    const source = this.of(node);
    if (source.kind === "list" && itemsIn(source).every(({ kind }) => kind === "text")) {
      this.unrolled += source.parts.size;
      if (this.unrolled > MAX_UNROLLED) throw new Foreign(node);
      for (const item of itemsIn(source)) visit(item, []);
    } else {
      const { item, loop } = this.scope.reading.loopOver(source);
      visit(item, loop ? [loop] : []);
    }
  }

  private evaluate(node: Node): Term {
    const { type, children } = node;
    const [first, second, third, , fifth] = children as [Node, Node, Node, Node, Node];
    if (isStringNode(node) || type === "ContinuedString") return this.string(node);
    switch (type) {
      case "Number":
      case "Boolean":
      case "None":
        return word(node.text);
      case "VariableName":
        return this.locals.get(node.text) ?? this.scope.lookUp(node.text);
      case "ParenthesizedExpression":
        return this.of(second);
      case "ArrayExpression":
        return listOrComparison(itemsOf(node).map((item) => this.of(only(item, node))));
      case "ArrayComprehensionExpression":
      case "ComprehensionExpression":
        return this.comprehension(only(itemsOf(node), node));
      case "DictionaryExpression":
        return term(
          "dict",
          "",
          itemsOf(node).map((entry) => this.entry(entry, node)),
        );
      case "CallExpression":
        return this.call(node);
      case "MemberExpression":
        return this.member(this.of(first), node);
      case "NamedExpression": {
        const value = this.of(third);
        this.scope.assign(first.text, value);
        return value;
      }
      case "ConditionalExpression": {
        const condition = this.of(third);
        return choice(this.of(first), condition, this.of(fifth));
      }
      case "UnaryExpression":
        if (first.type === "not") return this.negated(second);
        if (second.type === "Number") return word(first.text + second.text);
        throw new Foreign(node);
      case "BinaryExpression":
        return this.binary(node, (left) => this.of(left));
      default:
        throw new Foreign(node);
    }
  }

  /** The parser lets `not` reach over `and` and `or`, where Python binds it to their first operand. */
  private negated(node: Node): Term {
    const isLogic = node.type === "BinaryExpression" && (node.child("and") ?? node.child("or"));
    return isLogic ? this.binary(node, (left) => this.negated(left)) : not(this.of(node));
  }

  private binary({ children }: Node, readLeft: (left: Node) => Term): Term {
    const operator = children
      .slice(1, -1)
      .map((part) => part.text)
      .join(" ");
    const [left, right] = [readLeft(children[0] as Node), this.of(children.at(-1) as Node)];
    if (operator === "and" || operator === "or") return joined(operator, [left, right]);
    if (operator === "+" && left.kind === "text" && right.kind === "text") return text(left.value + right.value);
    return comparison(left, operator, right);
  }

  private string(node: Node): Term {
    const value = stringValue(node);
    if (value !== undefined && !/^r?b/i.test(node.text)) return text(value);
    if (node.type !== "FormatString") throw new Foreign(node);
    const literal = literalOf(node);
    let [filled, done] = ["", literal.from];
    const plain = (to: number) => unescaped(node.text.slice(done - node.from, to - node.from));
    for (const field of node.children.filter((child) => child.type === "FormatReplacement")) {
      const part = this.of(only(only(itemsOf(field), node), node));
      if (part.kind !== "text") throw new Foreign(node);
      filled += plain(field.from) + part.value;
      done = field.to;
    }
    return text(filled + plain(literal.to));
  }

  private entry([key, colon, value, ...more]: Node[], whole: Node): [string, Term] {
    const name = stringValue(key);
    if (name === undefined || colon?.type !== ":" || !value || more.length > 0) throw new Foreign(whole);
    return [name, name === "context" ? asLink(this.of(value)) : this.of(value)];
  }

  private member(owner: Term, node: Node): Term {
    const [attribute, subscript] = [node.child("PropertyName"), node.child("Subscript")];
    if (attribute) return term("other", `.${attribute.text}`, [["of", owner]]);
    const index = this.of(only(only(subscript ? itemsOf(subscript) : [], node), node));
    const item = index.kind === "word" ? this.scope.reading.item(owner, index.value) : undefined;
    return item ?? term("other", "[]", Object.entries({ of: owner, index }));
  }

  private comprehension([element, ...clauses]: Node[]): Term {
    const items: Term[] = [];
    const follow = (remaining: Node[], circumstances: Circumstances): void => {
      const [keyword, target, , source, ...rest] = remaining;
      if (!keyword) {
        items.push(under(circumstances, this.of(element as Node)));
      } else if (keyword.type === "if" && target) {
        follow(remaining.slice(2), [...circumstances, this.of(target)]);
      } else if (keyword.type === "for" && target?.type === "VariableName" && source) {
        this.passes(source, (item, loops) => {
          this.locals.set(target.text, item);
          follow(rest, [...circumstances, ...loops]);
          this.locals.delete(target.text);
        });
      } else {
        throw new Foreign(keyword);
      }
    };
    follow(clauses, []);
    return list(items);
  }

  private call(node: Node): Term {
    const { callee, name, positional, keywords, isUnpacked } = callOf(node);
    const given = node.child("ArgList") as Node;
    if (isUnpacked || given.child(ERROR)) throw new Foreign(node);
    const [root = "", api = ""] = name.split(".");
    // A name that was assigned may stand for anything.
    const isFunction =
      name !== "" && this.scope.lookUp(root).key === word(root).key && (root === name || MODULES.includes(root));
    const method = callee.child("PropertyName");
    if (!isFunction && !method) throw new Foreign(node);

    const owner = isFunction ? [] : [["self", this.of(callee.children[0] as Node)] as const];
    const values = given.child("for")
      ? [this.comprehension(only(itemsOf(given), node))]
      : positional.map((value) => this.of(value));
    const parameters = (root === "phantom" && PARAMETERS.get(api)) || [];
    const call = term("call", isFunction ? (SYNONYMS.get(name) ?? name) : `.${method?.text}`, [
      ...owner,
      ...indexed(values).map(([at, value]) => [parameters[Number(at)] ?? at, value] as const),
      ...[...keywords].map(([keyword, value]) => [keyword, this.of(value)] as const),
    ]);
    if (call.value === "all" && call.parts.size === 1 && values[0]?.kind === "list")
      return joined("and", itemsIn(values[0]));
    return this.scope.reading.valueOf(call) ?? this.scope.perform(call);
  }
}

/** Some editors give a one-sided comparison a right side, which SOAR ignores. */
function listOrComparison(items: Term[]): Term {
  const isOneSided =
    items.length === 3 && items[1]?.kind === "text" && /^is (not )?(empty|None|True|False)$/i.test(items[1].value);
  return list(isOneSided ? items.slice(0, 2) : items);
}

function only<Item>(items: Item[], whole: Node): Item {
  if (items.length !== 1) throw new Foreign(whole);
  return items[0] as Item;
}
