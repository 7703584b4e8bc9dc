import { parseDatapath, printDatapath } from "../../playbook/datapath.ts";
import { calledKey } from "../../playbook/generated-names.ts";
import { rowSourceOf } from "../variables.ts";
import { itemsIn, joined, NONE, type Term, term, test, text, word } from "./terms.ts";

/** What editors collect unasked, to tie a result to its artifact. */
const ARTIFACT_LINK = /(?:(?:^|:)artifact:[^.]*\.|\.parameter\.context\.artifact_)(id|external_id)$/;
export const LINK = word("the link to its artifact");

/** Calls that give a value and do nothing else. */
const PURE = new Set(
  `json.loads json.dumps datetime.now timedelta phantom.concatenate phantom.get_run_data phantom.LoopState .to_json .get`.split(
    " ",
  ),
);

export class Reading {
  /** In the order of the code, without the links. */
  readonly datapaths = new Set<string>();

  constructor(private readonly asText: ReadonlySet<string>) {}

  /** Undefined for a call that may do something. */
  valueOf(call: Term): Term | undefined {
    const { value: name, parts } = call;
    if (name === "phantom.collect2") return this.rows(parts);
    if (name === "phantom.completed") return finished(parts) ?? call;
    if (name === "phantom.format" && !parts.has("name")) return call;
    const datapath =
      name === "phantom.get_format_data" ? formatOf(parts) : name === "json.loads" ? outputOf(parts) : undefined;
    if (datapath) return this.read("single", datapath);
    return this.containerField(call) ?? (PURE.has(name) || name === "phantom.get_format_data" ? call : undefined);
  }

  /** `rows[0]` or `row[N]`. */
  item(owner: Term, index: string): Term | undefined {
    if (owner.kind === "rows") return index === "0" ? term("row", "first", [["rows", owner]]) : undefined;
    const rows = owner.kind === "row" ? owner.parts.get("rows") : undefined;
    const datapath = rows?.parts.get("datapaths")?.parts.get(index)?.value;
    if (!rows || datapath === undefined) return undefined;
    const options = [...rows.parts].filter(([name]) => name !== "datapaths");
    const isOnlyRow = owner.value === "first" || hasOneRow(rows);
    return this.asText.has(datapath) ? text(datapath) : term(isOnlyRow ? "first" : "cell", datapath, options);
  }

  /** What a loop over some value gives its variable, and the loop itself unless there is just one pass. */
  loopOver(source: Term): { item: Term; loop?: Term } {
    if (source.kind === "single" && source.value.endsWith(":formatted_data.*"))
      return { item: term("cell", source.value), loop: term("loop", source.value) };
    if (source.kind !== "rows")
      return { item: term("other", "item", [["of", source]]), loop: term("loop", "", [["over", source]]) };
    const item = term("row", "each", [["rows", source]]);
    const all = datapathsOf(source);
    const wanted = all.filter((datapath) => !ARTIFACT_LINK.test(datapath));
    if (hasOneRow(source) || (wanted.length > 0 && wanted.every((datapath) => this.asText.has(datapath))))
      return { item };
    const first = parseDatapath(all[0]);
    return { item, loop: term("loop", first ? rowSourceOf(first) : all[0]) };
  }

  private rows(given: Term["parts"]): Term | undefined {
    const { datapath: datapaths, container, action_results: results, ...options } = Object.fromEntries(given);
    const isPlain = datapaths?.kind === "list" && itemsIn(datapaths).every(({ kind }) => kind === "text");
    if (!isPlain || container?.key !== word("container").key) return undefined;
    // SOAR finds a block's results by its name, whether or not the callback's own are passed.
    if (results && results.key !== word("results").key) options.action_results = results;
    for (const { value } of itemsIn(datapaths)) if (!ARTIFACT_LINK.test(value)) this.read("cell", value);
    return term("rows", "", [["datapaths", datapaths], ...Object.entries(options)]);
  }

  private read(kind: "cell" | "single", datapath: string): Term {
    if (this.asText.has(datapath)) return text(datapath);
    this.datapaths.add(datapath);
    return term(kind, datapath);
  }

  /** `container.get("data", {}).get("id", None)` */
  private containerField(call: Term): Term | undefined {
    const keys: string[] = [];
    let owner: Term | undefined = call;
    for (; owner?.kind === "call" && owner.value === ".get"; owner = owner.parts.get("self")) {
      const [key, fallback = NONE] = [owner.parts.get("0"), owner.parts.get("1")];
      if (key?.kind !== "text" || fallback.key !== (owner === call ? NONE : term("dict")).key) return undefined;
      keys.unshift(key.value);
    }
    const isContainer = keys.length > 0 && owner?.key === word("container").key;
    return isContainer ? this.read("single", printDatapath({ kind: "container", path: keys.join(".") })) : undefined;
  }
}

function datapathsOf(rows: Term): string[] {
  return itemsIn(rows.parts.get("datapaths")).map(({ value }) => value);
}

/** A run has one finding, and one user who launched it. */
function hasOneRow(rows: Term): boolean {
  return datapathsOf(rows).every((datapath) => /^(finding|playbook):[^*]*$/.test(datapath));
}

function onlyText(parts: Term["parts"] | undefined, name: string): string | undefined {
  const value = parts?.size === 1 ? parts.get(name) : undefined;
  return value?.kind === "text" ? value.value : undefined;
}

function runDataKey(call: Term | undefined): string | undefined {
  return call?.kind === "call" && call.value === "phantom.get_run_data" ? onlyText(call.parts, "key") : undefined;
}

function formatOf(parts: Term["parts"]): string | undefined {
  const [, block, isList] = /^([^:]+?)(__as_list)?$/.exec(onlyText(parts, "name") ?? "") ?? [];
  return block && printDatapath({ kind: "formatted_data", block, path: isList ? "*" : "" });
}

/** A code block's output, with or without a stand-in for one that was never saved. */
function outputOf(parts: Term["parts"]): string | undefined {
  const given = parts.size === 1 ? parts.get("0") : undefined;
  const operands = itemsIn(given);
  const [loaded = NONE] = operands;
  const isGuarded = [
    joined("or", [loaded, text("null")]),
    choice(loaded, comparison(loaded, "!=", text("")), text("null")),
    choice(loaded, loaded, text("null")),
  ].some(({ key }) => key === given?.key);
  const [, block, path] = /^([^:]+):(.+)$/s.exec(runDataKey(isGuarded ? loaded : given) ?? "") ?? [];
  return path && printDatapath({ kind: "code_output", block, path });
}

function finished(parts: Term["parts"]): Term | undefined {
  const waits = [...parts].flatMap(([kind, names]) =>
    (names.kind === "list" ? itemsIn(names) : [names]).map(
      (name) => names.kind === "list" && name.kind === "text" && hasFinished(kind, name.value),
    ),
  );
  return waits.every((wait) => wait !== false) ? joined("and", waits) : undefined;
}

function hasFinished(kind: string, name: string): Term {
  return term("test", "finished", [[kind, text(name)]]);
}

export function choice(then: Term, condition: Term, otherwise: Term): Term {
  return term("other", "if", Object.entries({ then, condition, otherwise }));
}

export function comparison(left: Term, operator: string, right: Term): Term {
  const marked = right.key === text("True").key && operator === "==" ? runDataKey(left) : undefined;
  if (marked?.endsWith(calledKey(""))) return hasFinished("code_names", marked.slice(0, -calledKey("").length));
  if (right.key !== NONE.key || !["is", "is not", "==", "!="].includes(operator))
    return term("other", operator, Object.entries({ left, right }));
  const isSet = left.kind === "text" ? joined("and", []) : test("is set", left);
  return operator === "is not" || operator === "!=" ? isSet : test("not", isSet);
}

/** Editors differ in which of an action's sources they link it to, and in whether they add the artifact's external id. */
export function asLink(context: Term): Term {
  const isLink = ([name, { kind, value }]: [string, Term]) =>
    kind === "cell" && name === `artifact_${ARTIFACT_LINK.exec(value)?.[1]}`;
  return context.kind === "dict" && context.parts.has("artifact_id") && [...context.parts].every(isLink)
    ? LINK
    : context;
}
