// What one generated function does, read from its statements: its calls in order, each with what feeds it and when it is made.
import { callOf, readPython } from "../../languages/python/read.ts";
import { docstringOf } from "../../languages/python/same-code.ts";
import { ERROR, itemsOf, type Node } from "../../languages/python/tree.ts";
import { Expressions, Foreign, type Scope } from "./expressions.ts";
import { choice, Reading } from "./reading.ts";
import { type Circumstances, itemsIn, joined, list, not, type Term, term, text, under, word } from "./terms.ts";

/** Stands in a function's text for the custom code, which is compared by itself. */
export const CUSTOM_CODE = "the_custom_code";

export interface Meaning {
  /** In order, with their defaults. `**kwargs` has its stars. */
  parameters: Map<string, Term | undefined>;
  steps: Term[];
  reading: Reading;
  /** Every value that was given a name, and those among them that only custom code can use. */
  assigned: Term[];
  unused: Term[];
  /** What custom code finds in the variables that it names. */
  given: Map<string, Term>;
}

export interface ReadingOptions {
  /** The variables that the custom code names. */
  named: Set<string>;
  /** Those of them whose later uses are marked as edited. */
  tracked: Set<string>;
  /** The datapaths to take for plain text. */
  asText: ReadonlySet<string>;
  isSaved: boolean;
}

/** Callbacks hand these on under their own names. Which of them do differs between editors, and no block depends on it. */
const FORWARDED = new Set(
  "action success results handle filtered_artifacts filtered_results custom_function".split(" "),
);
const DECORATOR = /^@phantom\.playbook_block\(\s*\)\s*(#.*\s*)*$/;

/** Throws `Foreign` at code that no editor writes. */
export function meaningOf(python: string, options: ReadingOptions): Meaning {
  const { nodes, definitions } = readPython(python);
  const [root] = nodes as [Node];
  const definition = definitions[0]?.node;
  const decorators = definition?.parent?.children.filter(({ type }) => type === "Decorator") ?? [];
  const stray =
    nodes.find(({ type }) => type === ERROR)?.parent ??
    root.children.find((node) => node !== definition && node !== definition?.parent) ??
    decorators.find((decorator) => !DECORATOR.test(decorator.text));
  if (stray || definition?.children[0]?.type !== "def") throw new Foreign(stray ?? root);
  return new FunctionReader(definitions[0]?.name.text ?? "", options).read(definition);
}

class FunctionReader implements Scope {
  readonly reading: Reading;
  private readonly expressions = new Expressions(this);
  private readonly steps: Term[] = [];
  private readonly assigned: Term[] = [];
  private readonly used = new Set<Term>();
  /** Lists whose items carry their own circumstances. */
  private readonly appended = new Set<Term>();
  private readonly given = new Map<string, Term>();
  private readonly callCounts = new Map<string, number>();
  private readonly variables = new Map<string, Term>();
  private circumstances: Circumstances = [];

  constructor(
    private readonly name: string,
    private readonly options: ReadingOptions,
  ) {
    this.reading = new Reading(options.asText);
  }

  read(definition: Node): Meaning {
    const parameters = new Map(
      itemsOf(definition.child("ParamList") as Node).map((parts) => {
        const name = parts.slice(0, parts.findIndex(({ type }) => type === "VariableName") + 1 || undefined);
        const fallback = parts.at(-2)?.type === "AssignOp" ? this.expressions.of(parts.at(-1) as Node) : undefined;
        return [name.map((part) => part.text).join(""), fallback] as const;
      }),
    );
    this.body(definition.child("Body") as Node, "return");
    const { steps, reading, assigned, given } = this;
    const unused = assigned.filter((value) => !this.used.has(value));
    return { parameters, steps, reading, assigned, unused, given };
  }

  lookUp(name: string): Term {
    const value = this.variables.get(name);
    if (value) this.used.add(value);
    return value ?? word(name);
  }

  assign(name: string, value: Term): void {
    // A copy, so that using the value under another name does not count as using this one.
    const own = { ...value };
    this.variables.set(name, own);
    if (value.kind !== "result") this.assigned.push(own);
  }

  perform(call: Term): Term {
    const isForwarded = ([name, { key }]: [string, Term]) => FORWARDED.has(name) && key === word(name).key;
    const parts = [...call.parts].filter((part) => call.value.includes(".") || !isForwarded(part));
    const isEntryLog =
      call.value === "phantom.debug" &&
      call.parts.size === 1 &&
      parts[0]?.[1].key === text(`${this.name}() called`).key;
    if (!isEntryLog) this.steps.push(under(this.circumstances, term("call", call.value, parts)));
    const count = (this.callCounts.get(call.value) ?? 0) + 1;
    this.callCounts.set(call.value, count);
    return term("result", call.value, [["number", word(String(count))]]);
  }

  /** Gives whether the body always ends in `exit`, the one statement that may cut it short. */
  private body(body: Node, exit: "return" | "continue"): boolean {
    const statements = body.children.slice(1);
    for (const [at, statement] of statements.entries()) {
      // The parser forgives a wrong margin, which Python does not.
      if (statement.lead !== statements[0]?.lead) throw new Foreign(statement);
      const exits = this.statement(statement, exit);
      if (exits && statements[at + 1] && statements[at + 1]?.text.trim() !== exit) throw new Foreign(statement);
      if (exits) return true;
    }
    return false;
  }

  private statement(node: Node, exit: "return" | "continue"): boolean {
    const { type, children } = node;
    if (type === "IfStatement") return this.branches(children, exit);
    if (type === "ForStatement") this.loop(node);
    else if (type === "AssignStatement") this.assignment(node);
    else if (type === "ExpressionStatement" && children[0]?.type === "CallExpression" && children.length === 1)
      this.callStatement(children[0]);
    else if (children[0]?.type === exit && children.slice(1).every((value) => value.type === "None")) return true;
    else if (type !== "PassStatement" && docstringOf(node) === undefined) throw new Foreign(node);
    return false;
  }

  /** `if`, `elif` or `else` with its body, and all that follow it. */
  private branches([keyword, ...rest]: Node[], exit: "return" | "continue"): boolean {
    if (!keyword) return false;
    if (keyword.type === "else") return this.body(rest[0] as Node, exit);
    const [written, body, ...others] = rest as [Node, Node, ...Node[]];
    const condition = this.expressions.of(written);
    const thenExits = this.within([condition], () => this.body(body, exit));
    const elseExits = this.within([not(condition)], () => this.branches(others, exit));
    // What follows an early exit runs only in the other case.
    if (thenExits !== elseExits) this.circumstances = [...this.circumstances, thenExits ? not(condition) : condition];
    return thenExits && elseExits;
  }

  private loop(node: Node): void {
    const [, written, keyword, source, body, ...more] = node.children;
    const target = written?.type === "ParenthesizedExpression" ? written.children[1] : written;
    if (target?.type !== "VariableName" || keyword?.type !== "in" || !source || !body || more.length > 0)
      throw new Foreign(node);
    this.expressions.passes(source, (item, loops) => {
      // A second loop over one source multiplies its rows. A graph cannot ask for that, so in our own text it is a slip.
      const isRepeat = (loop: Term) => this.options.isSaved && this.circumstances.some(({ key }) => key === loop.key);
      const distinct = loops.map((loop) =>
        isRepeat(loop) ? term("loop", `${loop.value} again`, [["within", loop]]) : loop,
      );
      const outer = this.circumstances;
      this.within(distinct, () => {
        this.variables.set(target.text, item);
        return this.body(body, "continue");
      });
      this.circumstances = outer;
    });
  }

  /** Afterwards, a variable that the work assigned holds its new value only in these circumstances. */
  private within(added: Circumstances, work: () => boolean): boolean {
    const [outer, before] = [this.circumstances, new Map(this.variables)];
    this.circumstances = [...outer, ...added];
    const exits = work();
    // An exit further in leaves its mark on what follows, out here too.
    const left = exits ? [] : this.circumstances.slice(outer.length + added.length);
    const condition = joined("and", added);
    this.circumstances =
      left.length > 0 ? [...outer, not(joined("and", [condition, not(joined("and", left))]))] : outer;
    for (const [name, value] of added.length > 0 ? this.variables : []) {
      const old = before.get(name);
      if (value !== old && !this.appended.has(value))
        this.variables.set(name, choice(this.lookUp(name), condition, old ?? word(name)));
    }
    return exits;
  }

  private assignment(node: Node): void {
    const [sign, source] = node.children.slice(-2) as [Node, Node];
    const targets = node.children.slice(0, -2).filter(({ type }) => type !== ",");
    const isUnpacking = node.child(",") !== undefined;
    if (sign.text !== "=" || targets.some(({ type }) => type !== "VariableName")) throw new Foreign(node);
    const value = this.expressions.of(source);
    if (isUnpacking && value.kind !== "result") throw new Foreign(node);
    for (const [at, { text: name }] of targets.entries())
      this.assign(
        name,
        isUnpacking ? term("result", value.value, [...value.parts, ["item", word(String(at))]]) : value,
      );
  }

  private callStatement(node: Node): void {
    const { name, positional, keywords } = callOf(node);
    const [owner = ""] = name.split(".");
    if (name === CUSTOM_CODE) {
      this.customCode();
    } else if (
      name === `${owner}.append` &&
      this.variables.get(owner)?.kind === "list" &&
      positional.length === 1 &&
      keywords.size === 0
    ) {
      const item = under(this.circumstances, this.expressions.of(positional[0] as Node));
      const longer = list([...itemsIn(this.lookUp(owner)), item]);
      this.appended.add(longer);
      this.variables.set(owner, longer);
    } else if (this.expressions.of(node).kind !== "result") {
      throw new Foreign(node);
    }
  }

  private customCode(): void {
    this.steps.push(under(this.circumstances, term("call", CUSTOM_CODE)));
    for (const [name, before] of this.variables) {
      if (this.options.named.has(name)) this.given.set(name, before);
      if (this.options.tracked.has(name))
        this.variables.set(name, term("edited", name, [["before", this.lookUp(name)]]));
    }
  }
}
