// What the expressions of a classic block's function stand for: the literal or datapath that was typed into the editor.
import { callOf, type Name } from "../languages/python/read.ts";
import { stringValue } from "../languages/python/strings.ts";
import { ancestorsOf, elementsOf, itemsOf, type Node } from "../languages/python/tree.ts";
import { calleeName, entriesOf } from "./statements.ts";

/** Generated code is never more than a few assignments away from a value. */
const MAX_STEPS = 8;

export class ClassicValues {
  private readonly bindings = new Map<string, Name[]>();

  /** `names` are those of one function. */
  constructor(names: Name[]) {
    for (const one of names) {
      const binds = one.value || isLoopVariable(one.node);
      if (binds && !this.bindings.get(one.name)?.push(one)) this.bindings.set(one.name, [one]);
    }
  }

  /** What a variable was last given. Any other expression is itself. */
  resolved(node: Node | undefined): Node | undefined {
    return (node && this.bindingOf(node)?.value) ?? node;
  }

  /** An expression that is neither a literal nor a datapath is given as it is written. */
  text(node: Node | undefined): string {
    return this.meaningOf(node, MAX_STEPS) ?? (node && node.type !== "None" ? node.text : "");
  }

  texts(list: Node | undefined): string[] {
    return elementsOf(this.resolved(list)).map((element) => this.text(element));
  }

  /** The entries of a dictionary whose keys are written out. */
  table(dictionary: Node | undefined): Record<string, string> {
    const entries = dictionary?.type === "DictionaryExpression" ? [...entriesOf(dictionary)] : [];
    return Object.fromEntries(entries.flatMap(([key, { value }]) => (key === "*" ? [] : [[key, this.text(value)]])));
  }

  private bindingOf(node: Node): Name | undefined {
    const candidates = (node.type === "VariableName" && this.bindings.get(node.text)) || [];
    const comprehension = ancestorsOf(node).find(({ type }) => type === "ArrayComprehensionExpression");
    return (
      candidates.find((one) => one.node.parent === comprehension) ??
      candidates.findLast((one) => (one.value ?? one.node).to <= node.from)
    );
  }

  private meaningOf(node: Node | undefined, steps: number): string | undefined {
    if (!node || steps === 0) return undefined;
    const [first, second] = node.children;
    switch (node.type) {
      case "VariableName":
        return this.meaningOf(this.bindingOf(node)?.value, steps - 1);
      case "ArrayComprehensionExpression":
        return this.meaningOf(second, steps - 1);
      case "MemberExpression":
        return first && second?.type === "Subscript" ? this.cellOf(first, second, steps) : undefined;
      case "CallExpression":
        return this.fetchedBy(node, steps);
      case "None":
        return "";
      default:
        return stringValue(node);
    }
  }

  /** `row[1]`, in a loop over collected rows or over a table of literals. */
  private cellOf(row: Node, subscript: Node, steps: number): string | undefined {
    const variable = this.bindingOf(row)?.node;
    const rows = variable && isLoopVariable(variable) ? this.resolved(variable.next?.next) : undefined;
    if (!rows) return undefined;
    const isCollected = calleeName(rows) === "phantom.collect2";
    const columns = isCollected ? callOf(rows).keywords.get("datapath") : elementsOf(rows)[0];
    return this.meaningOf(elementsOf(columns)[Number(itemsOf(subscript)[0]?.[0]?.text)], steps - 1);
  }

  private fetchedBy(call: Node, steps: number): string | undefined {
    const { name, positional, keywords } = callOf(call);
    const argument = positional[0] ?? keywords.get("name") ?? keywords.get("key");
    const key = stringValue(argument);
    if (name === "json.loads") return this.meaningOf(argument, steps - 1);
    if (key === undefined) return undefined;
    if (name === "container.get") return `container:${key}`;
    if (name === "phantom.get_format_data") return key.replace(/^(.*?)(__as_list)?$/s, formattedData);
    return name === "phantom.get_run_data" && key.includes(":") ? key.replace(":", ":custom_function:") : undefined;
  }
}

const isLoopVariable = ({ next, parent }: Node) => next?.type === "in" && parent?.child("for") !== undefined;
const formattedData = (_: string, block: string, asList?: string) => `${block}:formatted_data${asList ? ".*" : ""}`;
