// The types that an expression has whatever the data: those of literals, and those that Python or SOAR fixes.
import { callOf, type PythonFacts } from "../../languages/python/read.ts";
import { isStringNode, stringValue } from "../../languages/python/strings.ts";
import { ancestorsOf, dottedName, itemsOf, type Node, operatorOf } from "../../languages/python/tree.ts";

export interface Fixed {
  /** As Python names it. */
  type: string;
  /** Its whole value is written in the code. */
  isLiteral?: boolean;
  /** It is the container that SOAR hands to a block. */
  isContainer?: boolean;
}

const byName = (names: Record<string, string>) =>
  new Map(Object.entries(names).flatMap(([type, own]) => own.split(/\s+/).map((name) => [name, type] as const)));

const DISPLAYS = new Map(Object.entries({ Array: "list", Tuple: "tuple", Set: "set", Dictionary: "dict" }));
const RETURNED = byName({
  str: "str repr chr json.dumps phantom.get_base_url phantom.build_phantom_rest_url",
  int: "len int ord",
  float: "float time.time",
  bool: "bool any all isinstance",
  list: "list sorted re.findall re.split phantom.collect2",
  dict: "dict",
  set: "set",
  tuple: "tuple",
  bytes: "base64.b64encode base64.b64decode base64.urlsafe_b64encode base64.urlsafe_b64decode",
  datetime: "datetime.now datetime.utcnow datetime.datetime.now datetime.datetime.utcnow",
});
const RETURNED_BY_TEXT = byName({
  str: "format join lower upper strip lstrip rstrip replace title capitalize",
  int: "count find index",
  list: "split rsplit splitlines",
  bytes: "encode",
});
/** The fields that every container has, with a value. */
const OF_CONTAINER = byName({ int: "id", str: "name label status severity create_time", list: "tags" });
const IMMUTABLE = /^(str|bytes|int|float|bool|NoneType)$/;
const SCOPE = /^(FunctionDefinition|LambdaExpression|ClassDefinition|Script)$/;
/** It also ends a loop in which two variables are given each other. */
const MOST_STEPS = 500;

export const isScalar = ({ type }: Fixed) => IMMUTABLE.test(type);

const holds = (outer: Node, inner: Node) => outer.from <= inner.from && inner.to <= outer.to;

export class FixedTypes {
  private steps = 0;

  /** `invented` are the fields of the container that the scenario gives. */
  constructor(
    private readonly facts: PythonFacts,
    private readonly isBlock: (name: string) => boolean,
    private readonly invented: object,
  ) {}

  /** Undefined if data may decide it, or if we cannot tell. */
  of(node: Node | undefined): Fixed | undefined {
    if (!node || ++this.steps > MOST_STEPS) return undefined;
    const { type, text, children } = node;
    if (isStringNode(node) || type === "ContinuedString")
      return { type: /^r?b/i.test(text) ? "bytes" : "str", isLiteral: stringValue(node) !== undefined };
    if (type === "Number") return { type: /^[\d_]+$|^0[box]/i.test(text) ? "int" : "float", isLiteral: true };
    if (type === "Boolean") return { type: "bool", isLiteral: true };
    if (type === "None") return { type: "NoneType", isLiteral: true };
    if (type === "ParenthesizedExpression") return this.of(children[1]);
    if (type === "VariableName") return this.variable(node);
    if (type === "BinaryExpression") return this.result(children[0], operatorOf(node), children[2]);
    if (type === "MemberExpression") return this.field(children[0], node.child("Subscript")?.children[1]);
    if (type === "CallExpression") return this.returned(node);
    const display = DISPLAYS.get(type.replace(/(Comprehension)?Expression$/, ""));
    const isLiteral = () =>
      itemsOf(node).every((item) => item.every((one) => one.type === ":" || this.of(one)?.isLiteral));
    return display ? { type: display, isLiteral: isLiteral() } : undefined;
  }

  /** The name of a built-in or imported function, unless the file gives its first word another meaning. */
  libraryName(callee: Node): string | undefined {
    const name = dottedName(callee);
    const [word] = name?.split(".") ?? [];
    const { names, definitions, imports } = this.facts;
    const scopes = ancestorsOf(callee).filter(({ type }) => SCOPE.test(type));
    const isTaken =
      definitions.some((one) => one.name.text === word) ||
      names.some((one) => one.name === word && isBound(one.node) && scopes.includes(scopeOf(one.node))) ||
      imports.some(({ module, member, alias }) => (alias ?? member) === word && module.split(".")[0] !== word);
    return isTaken ? undefined : name;
  }

  private result(left: Node | undefined, operator: string | undefined, right: Node | undefined): Fixed | undefined {
    const [one, other] = [this.of(left)?.type, this.of(right)?.type];
    // Only text can be added to text.
    if (operator === "+" && (one === "str" || other === "str")) return { type: "str" };
    if (operator === "%" && one === "str") return { type: "str" };
    return one && one === other && /^[-+*]$/.test(operator ?? "") && /^(int|float|list)$/.test(one)
      ? { type: one }
      : undefined;
  }

  private field(owner: Node | undefined, key: Node | undefined): Fixed | undefined {
    const name = stringValue(key) ?? "";
    const type = OF_CONTAINER.get(name);
    return type && !Object.hasOwn(this.invented, name) && this.of(owner)?.isContainer && !this.isWritten(name)
      ? { type }
      : undefined;
  }

  /** Whether the code may put a field of its own in the container. */
  isWritten(field: string): boolean {
    return this.facts.names.some(
      ({ name, dotted, node: { parent } }) =>
        /^container\.(update|setdefault)$/.test(dotted) ||
        (name === "container" &&
          parent?.next?.type === "AssignOp" &&
          stringValue(parent.child("Subscript")?.children[1]) === field),
    );
  }

  private returned(node: Node): Fixed | undefined {
    const { callee, name, positional } = callOf(node);
    const known = RETURNED.get(name);
    if (known) return this.libraryName(callee) ? { type: known } : undefined;
    const [owner] = callee.children;
    const method = callee.child("PropertyName")?.text ?? "";
    if (method === "get") return this.field(owner, positional[0]);
    const type = RETURNED_BY_TEXT.get(method);
    return type && this.of(owner)?.type === "str" ? { type } : undefined;
  }

  /** From the last assignment that is sure to have run, and all that may have run since. */
  private variable(use: Node): Fixed | undefined {
    const scope = scopeOf(use);
    const uses = this.facts.names.flatMap(({ name, node }) => (name === use.text && holds(scope, node) ? node : []));
    if (uses.some(({ parent }) => parent?.type === "ScopeStatement")) return undefined;
    const bindings = uses.filter(isBound);
    const around = ancestorsOf(use);
    const sure = bindings.findLast(({ parent }) => {
      const body = parent?.type === "ParamList" ? parent.parent : parent?.parent;
      return (
        /^(AssignStatement|ParamList)$/.test(parent?.type ?? "") &&
        Number(parent?.to) <= use.from &&
        around.includes(body as Node)
      );
    });
    if (!sure || scopeOf(sure) !== scope) return undefined;
    const repeated = around.findLast((one) => !holds(one, sure) && (one.child("for") || one.child("while")));
    // An assignment takes effect after its value is worked out, but a `for` or `as` before its body runs.
    const isEarlier = ({ from, parent }: Node) =>
      /^(Assign|Update)Statement$/.test(parent?.type ?? "") ? Number(parent?.to) <= use.from : from < use.from;
    const since = bindings.filter(
      (one) => one.from > sure.from && (repeated ? one.from < repeated.to : isEarlier(one)),
    );
    const first = this.given(sure);
    const agrees = (binding: Node) => {
      if (binding.parent?.type !== "UpdateStatement") return this.given(binding)?.type === first?.type;
      // `+=` leaves text as text and a list as a list, but a float would change an int.
      return (
        /^(str|list)$/.test(first?.type ?? "") ||
        (binding.next?.text !== "/=" && this.of(binding.next?.next)?.type === first?.type)
      );
    };
    if (!first || !since.every(agrees)) return undefined;
    if (since.length > 0) return { type: first.type };
    return { ...first, isLiteral: first.isLiteral && isScalar(first) };
  }

  private given(binding: Node): Fixed | undefined {
    const { parent, text } = binding;
    if (parent?.type === "AssignStatement") return parent.child(",") ? undefined : this.of(parent.children.at(-1));
    const owner = parent?.type === "ParamList" && parent.parent?.child("VariableName")?.text;
    return text === "container" && owner && this.isBlock(owner) ? { type: "dict", isContainer: true } : undefined;
  }
}

function scopeOf(node: Node): Node {
  return ancestorsOf(node).find(({ type }) => SCOPE.test(type)) ?? node;
}

/** Whether a name is given a value here, in any way. */
function isBound(node: Node): boolean {
  const { parent, next } = node;
  if (!parent) return false;
  if (/^(Tuple|Array|Parenthesized)Expression$/.test(parent.type)) return isBound(parent);
  if (/^(ParamList|DeleteStatement|ScopeStatement)$|Pattern$/.test(parent.type)) return true;
  if (parent.type === "AssignStatement")
    return parent.children.some(({ type, from }) => type === "AssignOp" && from > node.from);
  if (/^(UpdateStatement|NamedExpression)$/.test(parent.type)) return !!next && node === parent.children[0];
  const word = parent.children.findLast(
    ({ type, to }) => to <= node.from && /^(for|in|as|with|except|Body)$/.test(type),
  );
  return word?.type === "for" || word?.type === "as";
}
