// Follows the variables of one Python function in the order of its text, and notes each use of the run's data.
import { type Call, callOf, type Definition } from "../../../languages/python/read.ts";
import { stringValue } from "../../../languages/python/strings.ts";
import { elementsOf, itemsOf, type Node } from "../../../languages/python/tree.ts";
import { parseDatapath, type Step } from "../../../playbook/datapath.ts";
import { MOST_ROWS } from "./paths.ts";
import { sampleFor } from "./samples.ts";
import { literalsOf, pieceOf, rowSourceOf, type Shape, type Source, sourceOf, type Whole, WORDS } from "./shapes.ts";

export interface Use {
  source: Source;
  /** What it must be. `time` gives the format of `strptime`. */
  needs?: "number" | "text" | "json" | "mapping" | { time: string };
  /** Values that may send the code another way. */
  tries?: unknown[];
  /** Lengths that may do so. With `countsRows`, they are of the list whose rows hold it. */
  lengths?: number[];
  countsRows?: boolean;
  /** The value that makes its comparison hold, and the offset of the whole test that this is part of. */
  passes?: { value: unknown; test: number };
}

const URL_PARTS: Record<string, Whole> = {
  scheme: (part) => `${part}://site.example/`,
  netloc: (part) => `https://${part}/`,
  hostname: (part) => `https://${part}/`,
  path: (part) => `https://site.example${part}`,
};
const KEEPS_TEXT = /^(lower|upper|strip|lstrip|rstrip|casefold|title|capitalize|replace|encode)$/;
const KEEPS_VALUE = /^(str|list|set|sorted|tuple|reversed|dict|json\.dumps|copy\.deepcopy)$/;
const ARITHMETIC = /^(-|\/\/?)$/;
/** For text that a pattern is matched against. */
const INDICATORS = ["ip", "url", "email", "domain", "sha256"].map((type) => sampleFor([type]));
const COMPARISON = /^(==|!=|<=?|>=?|in|not in|is|is not)$/;
/** For one block. It also ends recursion. */
const MOST_HELPER_CALLS = 20;
const TESTS_TRUTH = ["if", "elif", "while", "not"];

function wholeTestOf(node: Node): Node {
  return node.parent && /^(Binary|Parenthesized)Expression$/.test(node.parent.type) ? wholeTestOf(node.parent) : node;
}

export class CodeReader {
  readonly uses: Use[] = [];
  readonly operands: (Source | undefined)[][][] = [];
  variables = new Map<string, Shape>();
  private returned: Shape;
  private helpersRead = 0;
  /** A row of the `for` statement that is being read. */
  private row: Shape;

  /** `saved` is the run's data, through which a value passes from one block to the next. */
  constructor(
    private readonly saved: Map<unknown, Shape>,
    private readonly helpers: Map<string, Definition>,
  ) {}

  at(from: Source, ...steps: Step[]): Shape {
    const source = { ...from, steps: [...from.steps, ...steps] };
    this.uses.push({ source });
    return { source };
  }

  read(node: Node | undefined): Shape {
    if (!node) return undefined;
    const { type, children } = node;
    if (type === "VariableName") return this.variables.get(node.text);
    if (type === "Number") return { literals: [Number(node.text)].filter(Number.isFinite) };
    if (type === "Boolean") return { literals: [node.text === "True"] };
    if (type === "None") return { literals: [null] };
    if (stringValue(node) !== undefined) return { literals: [stringValue(node)] };
    if (type === "CallExpression") return this.call(callOf(node));
    if (type === "MemberExpression") return this.member(node);
    if (type === "BinaryExpression") return this.binary(node);
    if (type === "AssignStatement") return this.assign(children.slice(0, -2), this.read(children.at(-1)));
    if (type === "UpdateStatement" && this.row && /^\w+ *\+= *1$/.test(node.text))
      return this.assign(children.slice(0, 1), { lengthOf: { item: this.row } });
    if (type === "ReturnStatement") this.returned = this.read(children[1]) ?? this.returned;
    if (type === "ReturnStatement" || type === "FunctionDefinition") return undefined;
    if (node.child("for")) return this.loop(children);
    const shapes = children.map((child, at) => {
      const shape = this.read(child);
      if (TESTS_TRUTH.includes(children[at - 1]?.type ?? "")) this.note(shape, { tries: [null] });
      return shape;
    });
    if (type === "ParenthesizedExpression") return shapes[1];
    if (type === "ConditionalExpression") return shapes[0];
    if (type === "DictionaryExpression") return { literals: itemsOf(node).flatMap(([key]) => stringValue(key) ?? []) };
    if (!/^(Array|Tuple|Set)Expression$/.test(type)) return undefined;
    const literals = shapes.flatMap(literalsOf);
    return literals.length > 0 ? { literals } : { item: shapes.find(Boolean) };
  }

  private note(shape: Shape, use: Omit<Use, "source">): Shape {
    const source = sourceOf(shape);
    if (source) this.uses.push({ source, ...use });
    else if (typeof shape === "object" && "partOf" in shape) {
      const inWhole = (part: unknown) => (part === null || part === undefined ? [] : [shape.whole(String(part))]);
      const [value] = inWhole(use.passes?.value);
      const passes = use.passes && value !== undefined ? { ...use.passes, value } : undefined;
      this.note(shape.partOf, { tries: use.tries?.flatMap(inWhole), passes });
    } else if (typeof shape === "object" && "lengthOf" in shape)
      this.noteLengths(shape.lengthOf, use.tries?.filter((one): one is number => Number.isInteger(one)) ?? []);
    return shape;
  }

  /** Nothing, and one row, are tried anyway. */
  private noteLengths(shape: Shape, all: number[]): void {
    const lengths = all.filter((length) => length > 1);
    if (typeof shape !== "object" || lengths.length === 0) return;
    if ("split" in shape) {
      const text = (length: number) =>
        Array.from({ length }, (_, at) => WORDS[at % WORDS.length]).join(shape.separator);
      this.note(shape.split, { tries: lengths.filter((length) => length <= MOST_ROWS).map(text) });
    } else if ("item" in shape) {
      const source = rowSourceOf(shape);
      if (source) this.uses.push({ source, lengths, countsRows: true });
    } else if ("source" in shape) this.note(shape, { lengths });
  }

  private assign(targets: Node[], shape: Shape): undefined {
    const names = targets.flatMap((one) =>
      one.type === "TupleExpression" ? elementsOf(one) : one.type === "," ? [] : one,
    );
    for (const [at, { type, text }] of names.entries())
      if (type === "VariableName" && (text !== "container" || shape))
        this.variables.set(text, names.length === 1 ? shape : this.index(shape, at));
  }

  /** A `for` statement, or a comprehension, whose value stands before its loops. */
  private loop(parts: Node[]): Shape {
    const start = parts.findIndex(({ type }) => type === "for");
    const outer = this.row;
    for (let at = start, targets = start; at < parts.length; at += 1) {
      const type = parts[at]?.type;
      if (type === "for") targets = at + 1;
      else if (type === "in") {
        this.row = this.index(this.read(parts[at + 1]), "*");
        this.assign(parts.slice(targets, at++), this.row);
      } else if (type === "if") this.note(this.read(parts[++at]), { tries: [null] });
      else if (type === "Body") this.read(parts[at]);
    }
    const { row } = this;
    this.row = outer;
    const item = parts
      .slice(0, start)
      .map((part) => this.read(part))
      .at(-1);
    // `sum(1 for …)` counts the rows.
    return String(literalsOf(item)) === "1" ? { lengthOf: { item: row } } : { item };
  }

  private index(shape: Shape, step: Step): Shape {
    if (typeof shape !== "object") return undefined;
    if ("item" in shape)
      return typeof step === "number" || step === "*" ? shape.item : step === "data" ? shape : undefined;
    if ("cells" in shape) return shape.cells[step === "*" ? 0 : (step as number)];
    if ("split" in shape) return pieceOf(shape.split, shape.separator, typeof step === "number" ? step : 0);
    return "source" in shape ? this.at(shape.source, step) : "literals" in shape ? shape : undefined;
  }

  private member({ children: [owner, subscript, property] }: Node): Shape {
    const shape = this.read(owner);
    if (typeof shape === "object" && "url" in shape && Object.hasOwn(URL_PARTS, property?.text ?? ""))
      return { partOf: shape.url, whole: URL_PARTS[property?.text ?? ""] as Whole };
    if (subscript?.type !== "Subscript") return undefined;
    return subscript.child("Slice") ? shape : this.lookUp(shape, subscript.children[1]);
  }

  private lookUp(shape: Shape, key: Node | undefined): Shape {
    const index = this.read(key);
    const [step] = literalsOf(index);
    if (typeof shape === "object" && "split" in shape) return this.index(shape, Number(key?.text) || 0);
    if (literalsOf(shape).length > 0) return void this.note(index, { tries: literalsOf(shape) });
    if (typeof step === "string" || typeof step === "number") return this.index(shape, step);
    return sourceOf(shape) ? undefined : this.index(shape, 0);
  }

  private binary(node: Node): Shape {
    const { children } = node;
    const operator = children
      .slice(1, -1)
      .map(({ text }) => text)
      .join(" ");
    const [left, right] = [this.read(children[0]), this.read(children.at(-1))];
    if (operator === "and" || operator === "or") {
      for (const side of [left, right]) this.note(side, { tries: [null] });
      return operator === "or" ? left : right;
    }
    for (const [side, other] of [
      [left, right],
      [right, left],
    ]) {
      const literals = literalsOf(other);
      const [first] = literals;
      const isSum = operator === "+" && sourceOf(other) && !/(?<!\[)["'](?!\])/.test(wholeTestOf(node).text);
      if (isSum || ARITHMETIC.test(operator) || (typeof first === "number" && (operator !== "*" || side === left)))
        this.note(side, { needs: "number" });
      else if (operator === "+" && typeof first === "string") this.note(side, { needs: "text" });
      if (!COMPARISON.test(operator)) continue;
      const near = typeof first === "number" ? [first + 1, first - 1] : [];
      const isAbove = operator.startsWith(">") === (side === left);
      const value = /^[<>]$/.test(operator) ? near[isAbove ? 0 : 1] : /!|not/.test(operator) ? undefined : first;
      const passes = value === undefined ? undefined : { value, test: wholeTestOf(node).from };
      this.note(side, { tries: [...literals, ...near], passes });
    }
    // A sum passes on that it is a number, to whatever is added next.
    return operator === "+" && sourceOf(left) && sourceOf(right) ? right : undefined;
  }

  private call(call: Call): Shape {
    const { name, callee, positional, keywords, node } = call;
    const list = node.child("ArgList");
    const given = list?.child("for") ? [this.loop(list.children)] : positional.map((one) => this.read(one));
    const named = new Map([...keywords].map(([key, value]) => [key, this.read(value)]));
    const [first, second] = given;
    const argument = (key: string) => literalsOf(named.get(key) ?? first)[0];

    if (name === "phantom.decision" || name === "phantom.condition")
      this.operands.push(
        elementsOf(keywords.get("conditions")).map((one) => elementsOf(one).map((side) => this.operand(side))),
      );
    if (name === "phantom.collect2") {
      const datapaths = literalsOf(named.get("datapath"));
      return { item: { cells: datapaths.map((datapath) => ({ source: { datapath: String(datapath), steps: [] } })) } };
    }
    if (/^(phantom\.)?requests\.\w+$/.test(name)) return "response";
    if (/^phantom\.save_(run_data|block_result)$/.test(name)) this.saved.set(argument("key"), named.get("value"));
    if (/^phantom\.get_(run_data|block_result)$/.test(name)) return { item: this.saved.get(argument("key")) };
    if (name === "phantom.get_container") return { source: { steps: ["container"] } };
    if (name === "phantom.get_tasks") return { item: { item: { source: { steps: ["tasks", "*"] } } } };
    if (name === "phantom.get_list" && given.length + named.size === 1) {
      const known = argument("list_name");
      const source: Source = known ? { steps: ["lists", String(known)] } : { isList: true, steps: [] };
      return { cells: [undefined, undefined, { source }] };
    }
    if (this.helpers.has(name)) return this.helper(name, given, named);
    // The addresses that are kept for examples count as private.
    if (/(ip_address|ip_network|IPv4Address)$/.test(name)) this.note(first, { tries: ["8.8.8.8", "10.0.0.1"] });
    if (name === "json.loads") return sourceOf(first) ? void this.note(first, { needs: "json" }) : this.index(first, 0);
    if (name === "int" || name === "float") return this.note(first, { needs: "number" });
    if (name === "len") return { lengthOf: first };
    if (name === "sum" && typeof first === "object" && "lengthOf" in first) return first;
    if (/(^|\.)url(parse|split)$/.test(name)) return { url: first };
    if (/(^|\.)splitext$/.test(name))
      return { cells: [pieceOf(first, ".", 0), { partOf: first, whole: (ending) => `one${ending}` }] };
    if (name === "zip") return { item: { cells: given.map((one) => this.index(one, "*")) } };
    if (name === "enumerate") return { item: { cells: [undefined, this.index(first, "*")] } };
    if (name.endsWith("strptime")) this.note(first, { needs: { time: String(literalsOf(second)[0]) } });
    if (name.startsWith("re.")) this.note(given[name === "re.sub" ? 2 : 1], { needs: "text", tries: INDICATORS });
    if (KEEPS_VALUE.test(name)) return first;
    return callee.type === "MemberExpression" ? this.method(call, first) : undefined;
  }

  private helper(name: string, given: Shape[], named: Map<string, Shape>): Shape {
    const { node, parameters } = this.helpers.get(name) as Definition;
    if (++this.helpersRead > MOST_HELPER_CALLS) return undefined;
    const { variables, returned } = this;
    const bound = parameters.map((parameter, at) => [parameter, given[at] ?? named.get(parameter)] as const);
    this.variables = new Map([...variables, ...bound]);
    this.returned = undefined;
    this.read(node.child("Body"));
    const result = this.returned;
    Object.assign(this, { variables, returned });
    return result;
  }

  /** A code block's output is followed back to what the block saved. */
  private operand(node: Node): Source | undefined {
    const datapath = parseDatapath(stringValue(node));
    const shape =
      datapath?.kind === "code_output" ? this.saved.get(`${datapath.block}:${datapath.path}`) : this.read(node);
    const list = typeof shape === "object" && "item" in shape ? shape.item : undefined;
    return sourceOf(shape) ?? sourceOf(list);
  }

  private method({ callee, positional }: Call, first: Shape): Shape {
    const [owner] = callee.children;
    const method = callee.child("PropertyName")?.text ?? "";
    const shape = this.read(owner);
    if (shape === "response") return method === "json" ? { source: { isResponse: true, steps: [] } } : undefined;
    if (/^(match|fullmatch|search|findall)$/.test(method) && owner?.text !== "re")
      this.note(first, { needs: "text", tries: INDICATORS });
    if (method === "get") return this.lookUp(shape, positional[0]);
    if (method === "append" && first && owner) return this.assign([owner], { item: first });
    if (method === "join") this.note(sourceOf(first) ? undefined : this.index(first, "*"), { needs: "text" });
    else if (/^(items|keys|values|update)$/.test(method)) this.note(shape, { needs: "mapping" });
    else if (/^(starts|ends)with$/.test(method)) this.note(shape, { needs: "text", tries: literalsOf(first) });
    else if (/^r?split$/.test(method)) {
      const [separator = " "] = literalsOf(first);
      this.note(shape, { needs: "text", tries: [WORDS.join(String(separator))] });
      return { split: shape, separator: String(separator) };
    } else if (/^r?partition$/.test(method)) {
      const separator = String(literalsOf(first)[0] ?? " ");
      this.note(shape, { needs: "text" });
      return { cells: [pieceOf(shape, separator, 0), undefined, pieceOf(shape, separator, 1)] };
    } else if (KEEPS_TEXT.test(method)) return this.note(shape, { needs: "text" });
    return undefined;
  }
}
