// Where Python names an asset, action, child, custom function, list or label. Only the statements that can are parsed.
import { type LogicalLine, logicalLines, standingAlone } from "../languages/python/logical-lines.ts";
import { type PythonFacts, readPython } from "../languages/python/read.ts";
import { stringValue } from "../languages/python/strings.ts";
import { elementsOf, Node } from "../languages/python/tree.ts";
import { parseDatapath } from "../playbook/datapath.ts";
import { phantomCallsIn } from "../playbook/phantom/calls.ts";
import { entriesOf } from "./statements.ts";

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
}

type Statement = LogicalLine & { source: number; owner: string; scope: string };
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

/** `texts` are a file, or the pieces of code in one graph. A variable stands for the values that it is given. */
export function mentionsIn(texts: string[], kinds: readonly Kind[] = KINDS): Mention[] {
  const signs = new RegExp([...new Set(kinds.map((kind) => SIGNS[kind]))].join("|"));
  if (!texts.some((text) => signs.test(text))) return [];
  const statements = texts.flatMap(statementsOf);
  const assignments = new Assignments(statements);
  const mentions = new Map<string, Mention>();
  const follow = (kind: Kind, node: Node, statement: Statement, steps: number): void => {
    const key = `${kind} ${statement.source} ${statement.from + node.from} ${node.to} ${statement.owner}`;
    if (node.type === "None" || mentions.has(key)) return;
    const parts = alternativesIn(node, kind);
    const values = node.type === "VariableName" && steps > 0 ? assignments.of(node.text, statement) : [];
    for (const part of parts ?? []) follow(kind, part, statement, steps);
    for (const [value, at] of values) follow(kind, value, { ...at, owner: statement.owner }, steps - 1);
    const name = nameIn(node, kind);
    if (parts || values.length > 0 || name === "") return;
    mentions.set(key, { kind, name, node, offset: statement.from, text: statement.source, owner: statement.owner });
  };
  for (const statement of statements) {
    if (statement.text.startsWith("def ") || !signs.test(statement.text)) continue;
    for (const [kind, node] of generatedPlaces(statement) ?? placesIn(readPython(standingAlone(statement))))
      if (node && kinds.includes(kind)) follow(kind, node, statement, MAX_STEPS);
  }
  return [...mentions.values()];
}

function statementsOf(code: string, source: number): Statement[] {
  let owner = "";
  // A block's custom code starts inside its function.
  let scope = String(source);
  return logicalLines(code).map(({ from, text, isIndented }) => {
    if (!isIndented) {
      owner = /^(?:def|class)\s+(\w+)/.exec(text)?.[1] ?? "";
      scope = owner && `${source} ${owner}`;
    }
    return { from, text, isIndented, source, owner, scope };
  });
}

class Assignments {
  private byName?: Map<string, Statement[]>;

  constructor(private readonly statements: Statement[]) {}

  /** Those in the same function or, if it has none, those at the top of the file. */
  of(name: string, { scope }: Statement): [Node, Statement][] {
    this.byName ??= this.index();
    const own = this.byName.get(`${scope}:${name}`) ?? this.byName.get(`:${name}`) ?? [];
    return own.flatMap((statement): [Node, Statement][] => {
      const { names, calls } = readPython(standingAlone(statement));
      const [variable] = names;
      const rows = variable?.node.next?.type === "in" ? variable.node.next.next : undefined;
      const values =
        elementsOf(rows).length > 0 ? elementsOf(rows) : [variable?.value ?? rows ?? calls[0]?.positional[0]];
      return values.flatMap((value) => (value ? [[value, statement]] : []));
    });
  }

  private index(): Map<string, Statement[]> {
    const byName = new Map<string, Statement[]>();
    for (const statement of this.statements) {
      const [, assigned, looped] = /^(\w+)(?:\s*=(?!=)|\.append\()|^for\s+(\w+)\s+in\b/.exec(statement.text) ?? [];
      const key = `${statement.scope}:${assigned ?? looped}`;
      if ((assigned ?? looped) && !byName.get(key)?.push(statement)) byName.set(key, [statement]);
    }
    return byName;
  }
}

/** The expressions that one stands for, if it is a list of names or a choice between some. */
function alternativesIn(node: Node, kind: Kind): Node[] | undefined {
  const { type, children } = node;
  if (type === "ConditionalExpression") return [children[0], children.at(-1)] as Node[];
  if (type === "ParenthesizedExpression") return children.slice(1, -1);
  return /^(Array|Tuple)Expression$/.test(type) && (kind === "assets" || kind === "labels")
    ? elementsOf(node)
    : undefined;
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

function placesIn(code: PythonFacts): Place[] {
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
    ...phantomCallsIn(code).flatMap(({ api, arguments: given, positional: [first, second] }): Place[] => {
      if (api === "playbook") return [["playbooks", given.get(api)]];
      if (api === "custom_function") return [["functions", given.get(api)]];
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
