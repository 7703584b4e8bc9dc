// Where Python names an asset, action, child, custom function, list or label. Only the statements that can are parsed.
import { type LogicalLine, standingAlone } from "../languages/python/logical-lines.ts";
import { type PythonFacts, readPython } from "../languages/python/read.ts";
import { stringValue } from "../languages/python/strings.ts";
import { elementsOf, itemsOf, Node, operatorOf } from "../languages/python/tree.ts";
import { parseDatapath } from "../playbook/datapath.ts";
import { aliasesIn, phantomCallsIn } from "../playbook/phantom/calls.ts";
import { isIdle } from "./idle-uses.ts";
import { entriesOf } from "./statements.ts";
import { isCollection, type Spot, statementsIn, type Variable, Variables } from "./variables.ts";

export const KINDS = ["assets", "apps", "actions", "playbooks", "functions", "lists", "labels"] as const;
export type Kind = (typeof KINDS)[number];

export interface Mention {
  kind: Kind;
  /** Undefined if the code works it out as it runs. A child or function has its repository's prefix. */
  name?: string;
  /** The expression. Its offsets count from `offset`. */
  node: Node;
  offset: number;
  /** Which of the texts holds it. */
  text: number;
  /** The top-level function around it, or nothing. */
  owner: string;
  /** The arguments and other places that it reaches, each by its text and its offset there. */
  places: { text: number; from: number }[];
  /** A variable that holds it and is also read for something else, which a new name would change too. */
  sharedAs(): string | undefined;
}

type Place = [Kind, Node | undefined];

/** The words without which a statement names nothing of a kind. */
const SIGNS: Record<Kind, string> = {
  assets: String.raw`\bassets\s*=|\.\s*act\b`,
  apps: String.raw`\.\s*act\b`,
  actions: String.raw`\.\s*act\b`,
  playbooks: String.raw`\.\s*playbook\s*\(`,
  functions: String.raw`\.\s*custom_function\s*\(`,
  lists: String.raw`_list\s*\(|custom_list:|decided_list|\.\s*datastore_`,
  labels: String.raw`set_label\s*\(|create_container|container:label|label_value|container(\[|\.get\()\s*["']label|phantom\.update`,
};
const LIST_API = /^((get|add|set|remove|check|delete_from)_list|datastore_\w+)$/;
const LABEL_READ = /^(["']container:label["']|label_value|container(\[|\.get\()\s*["']label["'][^()[\]]*[)\]])$/;
/** How many assignments a name is followed through. */
const MAX_STEPS = 4;

const OTHER_IMPORT = /\bfrom\s+phantom(\.rules)?\s+import\b|\bimport\b.*\bphantom\.rules\b(?! as phantom\b)/;

/** The other names under which some texts import the API. */
export function aliasesOf(texts: string[]): Map<string, string> {
  const statements = texts.filter((text) => OTHER_IMPORT.test(text)).flatMap(statementsIn);
  return aliasesIn(statements.flatMap((statement) => readPython(standingAlone(statement), OTHER_IMPORT).imports));
}

/** `texts` are a file, or the pieces of code in one graph. A variable stands for the values that it is given. */
export function mentionsIn(texts: string[], kinds: readonly Kind[] = KINDS): Mention[] {
  const aliases = aliasesOf(texts);
  const words = [...aliases.keys()].map((alias) => String.raw`\b${alias.replace(/\W/g, ".")}\b`);
  const signs = new RegExp([...new Set(kinds.map((kind) => SIGNS[kind])), ...words].join("|"));
  if (!texts.some((text) => signs.test(text))) return [];
  const statements = texts.flatMap(statementsIn);
  const trail = new Trail(new Variables(statements));
  for (const statement of statements) {
    if (statement.text.startsWith("def ") || !signs.test(statement.text)) continue;
    for (const [kind, node] of generatedPlaces(statement) ?? placesIn(readPython(standingAlone(statement)), aliases))
      if (node && kinds.includes(kind)) trail.followFrom(kind, { node, statement });
  }
  return [...trail.mentions.values()];
}

const keyOf = (kind: Kind, { node, statement }: Spot) =>
  `${kind} ${statement.source} ${statement.from + node.from} ${node.to}`;

/** The way from each place that takes a name, back through variables, to where the name is written. */
class Trail {
  readonly mentions = new Map<string, Mention>();
  /** For each expression on the way, the variables that take its value and pass it on. */
  private readonly takers = new Map<string, Set<Variable>>();

  constructor(private readonly variables: Variables) {}

  followFrom(kind: Kind, start: Spot): void {
    const { owner, source, from } = start.statement;
    const seen = new Set<string>();
    const follow = (spot: Spot, steps: number, taker?: Variable): void => {
      const { node, statement } = spot;
      const key = keyOf(kind, spot);
      const takers = this.takers.get(key) ?? new Set();
      this.takers.set(key, taker ? takers.add(taker) : takers);
      if (node.type === "None" || seen.size === seen.add(key).size) return;
      const parts = alternativesIn(node);
      const variable = node.type === "VariableName" && steps > 0 ? this.variables.of(node.text, statement) : undefined;
      for (const part of parts ?? []) follow({ node: part, statement }, steps, taker);
      for (const value of variable?.values ?? []) follow(value, steps - 1, variable);
      const name = nameIn(node, kind);
      if (parts || variable?.isOpen === false || name === "") return;
      const mention = this.mentions.get(`${key} ${owner}`) ?? {
        ...{ kind, name, node, offset: statement.from, text: statement.source, owner },
        places: [],
        sharedAs: () => this.sharedAs(kind, takers),
      };
      mention.places.push({ text: source, from: from + start.node.from });
      this.mentions.set(`${key} ${owner}`, mention);
    };
    follow(start, MAX_STEPS);
  }

  private sharedAs(kind: Kind, first: Set<Variable>): string | undefined {
    const holders = new Set(first);
    for (const { reads } of holders)
      for (const read of reads) {
        const takers = this.takers.get(keyOf(kind, read));
        if (!takers && !isIdle(read.node)) return read.node.text;
        for (const taker of takers ?? []) holders.add(taker);
      }
    return undefined;
  }
}

/** The expressions that one stands for, if it is a list of names or a choice between some. */
function alternativesIn(node: Node): Node[] | undefined {
  const { type, children } = node;
  const operator = operatorOf(node);
  if (type === "ConditionalExpression" || operator === "or" || (operator === "+" && children.some(isCollection)))
    return [children[0], children.at(-1)] as Node[];
  if (type === "ParenthesizedExpression") return children.slice(1, -1);
  return /^(Array|Tuple|Set)Expression$/.test(type) ? itemsOf(node).map((item) => item.at(-1) as Node) : undefined;
}

function nameIn(node: Node, kind: Kind): string | undefined {
  const value = stringValue(node);
  const datapath = kind === "lists" || kind === "labels" ? parseDatapath(value) : undefined;
  return datapath ? (datapath.kind === "custom_list" && kind === "lists" ? datapath.path : undefined) : value;
}

const LITERAL = /"[^"\\\n]*"|'[^'\\\n]*'/g;
const TEXT = `(?:${LITERAL.source})`;
const PLAIN = String.raw`(?:, (?!assets=)\w+=(?:\w+|${TEXT}))*`;
const AS_GENERATED = new RegExp(
  String.raw`^(?:playbook_run_id = )?phantom\.(act|playbook|custom_function)\((?:action=|playbook=|custom_function=)?(${TEXT})${PLAIN}(?:, assets=\[(${TEXT}(?:, ?${TEXT})*)\]${PLAIN})?\)\s*$`,
  "d",
);
const STARTED: Record<string, Kind> = { act: "actions", playbook: "playbooks", custom_function: "functions" };

/** Nearly all calls are spelled as an editor writes them, and need no parser. */
function generatedPlaces({ text }: LogicalLine): Place[] | undefined {
  const match = text.includes("custom_list:") ? null : AS_GENERATED.exec(text);
  if (!match?.indices) return undefined;
  const literals = (kind: Kind, group: number) =>
    [...(match[group] ?? "").matchAll(LITERAL)].map(({ 0: literal, index }): Place => {
      const from = (match.indices?.[group]?.[0] ?? 0) + index;
      return [kind, new Node("String", from, from + literal.length, undefined, text)];
    });
  return [...literals(STARTED[match[1] as string] as Kind, 2), ...literals("assets", 3)];
}

function placesIn(code: PythonFacts, aliases: Map<string, string>): Place[] {
  const entry = (table: Node | undefined, key: string) =>
    table?.type === "DictionaryExpression" ? entriesOf(table).get(key)?.value : undefined;
  return [
    // A list of assets is often passed through a helper.
    ...code.names.flatMap(({ name, value }): Place[] =>
      name === "assets" && value?.type === "ArrayExpression" ? [["assets", value]] : [],
    ),
    ...code.calls.map(({ keywords }): Place => ["assets", keywords.get("assets")]),
    ...code.strings.flatMap(({ node, text }): Place[] => (text.startsWith("custom_list:") ? [["lists", node]] : [])),
    ...code.nodes.flatMap(labelTestedBy),
    ...phantomCallsIn(code, aliases).flatMap(({ api, arguments: given, positional, node, isUnpacked }): Place[] => {
      const [first, second] = positional;
      const callee = given.get(api) ?? (isUnpacked ? node : undefined);
      if (api === "playbook") return [["playbooks", callee]];
      if (api === "custom_function") return [["functions", callee]];
      if (api === "set_label" || api === "create_container") return [["labels", given.get("label") ?? second]];
      if (api === "update") return [["labels", entry(second, "label")]];
      if (LIST_API.test(api)) return [["lists", given.get("list_name") ?? first]];
      if (api === "build_phantom_rest_url") return stringValue(first) === "decided_list" ? [["lists", second]] : [];
      if (api !== "act") return [];
      return [
        ["actions", given.get("action")],
        ["assets", given.get("assets")],
        ["apps", entry(given.get("app"), "name")],
      ];
    }),
  ];
}

/** What a comparison, in Python or in the conditions of a decision or filter, holds the container's label against. */
function labelTestedBy(node: Node): Place[] {
  if (node.type !== "ArrayExpression" && node.type !== "BinaryExpression") return [];
  const parts = node.type === "ArrayExpression" ? elementsOf(node) : node.children;
  const [left, operator, right] = [parts[0], parts.at(-2), parts.at(-1)];
  if (!left || !right || !operator || parts.length < 3) return [];
  const isAmong = operator.type === "in" && elementsOf(right).length > 0;
  if (!isAmong && !/^["']?[=!]=["']?$/.test(operator.text)) return [];
  return LABEL_READ.test(left.text) ? [["labels", right]] : LABEL_READ.test(right.text) ? [["labels", left]] : [];
}
