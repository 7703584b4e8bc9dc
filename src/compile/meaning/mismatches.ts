// Where two terms differ, in an engineer's words.
import { diffArrays } from "diff";
import { shorten } from "../../platform/text.ts";
import { calledKey } from "../../playbook/generated-names.ts";
import { CUSTOM_CODE } from "./function-meaning.ts";
import { LINK } from "./reading.ts";
import { itemsIn, NONE, type Term, unwrapped } from "./terms.ts";

/** One cause of a difference. A side that lacks the thing is left out. */
export interface Mismatch {
  /** Such as "the asset", or "the parameter url". */
  subject: string;
  graph?: string;
  python?: string;
}

const SUBJECTS = new Map(
  Object.entries({
    action: "the action",
    assets: "the asset",
    callback: "what runs next",
    conditions: "the condition",
    conditions_dps: "the condition",
    custom_function: "the custom function",
    key: "the name that a result is saved under",
    logical_operator: "how the comparisons are joined",
    message: "the message",
    name: "the name that its results go by",
    parameters: "the parameters",
    playbook: "the child playbook",
    respond_in_mins: "the time to answer",
    response_types: "the questions",
    template: "the template",
    user: "the approver",
  }),
);
const ENTRIES = new Map(
  Object.entries({ "the parameters": "the parameter", "the inputs": "the input", "the output": "the output" }),
);

/** `asText` are the datapaths that one side reads and the other has as text. */
export class Mismatches {
  readonly found: Mismatch[] = [];

  constructor(private readonly asText: ReadonlySet<string>) {}

  add(subject: string, graph: Term | undefined, python: Term | undefined): void {
    this.found.push({ subject, graph: graph && wordsFor(graph), python: python && wordsFor(python) });
  }

  /** Each of the one list's terms is set against its neighbour in the other. */
  addAll(subject: string, graph: Term[], python: Term[]): void {
    for (let at = 0; at < Math.max(graph.length, python.length); at += 1) this.add(subject, graph[at], python[at]);
  }

  keyOf(value: Term): string {
    return this.withoutBrackets(value).key;
  }

  /** Calls are paired by what they call, so that one more or less is not blamed on all that follow it. */
  inSteps(graph: Term[], python: Term[]): void {
    const keys = new Set(graph.map((step) => savedKey(step)));
    const theirs = python.filter((step) => !isBookkeeping(step) || keys.has(savedKey(step)));
    this.inLists("the calls", graph, theirs, (step) => unwrapped(step).value.value);
  }

  compare(subject: string, graphTerm: Term, pythonTerm: Term): void {
    const [graph, python] = [graphTerm, pythonTerm].map((side) => this.withoutBrackets(side)) as [Term, Term];
    if (graph.key === python.key) return;
    if (graph.kind === "each" || python.kind === "each") this.inCircumstances(subject, graph, python);
    else if (graph.kind !== python.kind || graph.value !== python.value || graph.kind === "test")
      this.add(subject, graph, python);
    else if (graph.kind === "list") this.inLists(subject, itemsIn(graph), itemsIn(python), ({ key }) => key);
    else this.inParts(subject, graph, python);
  }

  /** How many values such a datapath gives is not known, so neither is whether it needs a list. */
  private withoutBrackets(value: Term): Term {
    const [only] = value.kind === "list" && value.parts.size === 1 ? itemsIn(value) : [];
    return only?.kind === "text" && this.asText.has(only.value) ? only : value;
  }

  private inLists(subject: string, graph: Term[], python: Term[], likeness: (item: Term) => string): void {
    const runs = diffArrays(graph.map(likeness), python.map(likeness));
    const [ours, theirs] = [[...graph], [...python]];
    for (const [at, { added, removed, count }] of runs.entries()) {
      // What was removed is set against what takes its place.
      if (added && runs[at - 1]?.removed) continue;
      const gained = removed ? (runs[at + 1]?.added ? (runs[at + 1]?.count ?? 0) : 0) : count;
      const [left, right] = [ours.splice(0, added ? 0 : count), theirs.splice(0, gained)];
      for (let index = 0; index < Math.max(left.length, right.length); index += 1)
        this.inOptional(subject, left[index], right[index]);
    }
  }

  private inOptional(subject: string, graph: Term | undefined, python: Term | undefined): void {
    if (graph && python) this.compare(subject, graph, python);
    else this.add(subject, graph, python);
  }

  private inParts(subject: string, graph: Term, python: Term): void {
    for (const name of new Set([...graph.parts.keys(), ...python.parts.keys()])) {
      const [ours, theirs] = [graph.parts.get(name), python.parts.get(name)];
      if (!isOptional(graph, name, ours, theirs, this.asText))
        this.inOptional(subjectOf(graph, name, subject), ours, theirs);
    }
  }

  /** Loops and tests follow from the values, so they are a cause only where the values agree. */
  private inCircumstances(subject: string, graph: Term, python: Term): void {
    const [ours, theirs] = [unwrapped(graph), unwrapped(python)];
    const known = this.found.length;
    this.compare(subject, ours.value, theirs.value);
    if (this.found.length > known) return;
    const without = (all: Term[], others: Term[]) =>
      all.filter(({ key }) => !others.some((other) => other.key === key));
    const [left, right] = [
      without(ours.circumstances, theirs.circumstances),
      without(theirs.circumstances, ours.circumstances),
    ];
    const when = ours.value.kind === "call" ? `when ${wordsFor(ours.value)} runs` : `the rows that give ${subject}`;
    this.addAll(when, left, right);
  }
}

function savedKey(step: Term): string | undefined {
  return step.value === "phantom.save_run_data" ? step.parts.get("key")?.value : undefined;
}

/** Later editors also record a code block's inputs, and that it ran. */
function isBookkeeping(step: Term): boolean {
  const key = savedKey(step) ?? "";
  return /^\w+__inputs:\d+:/.test(key) || (key.endsWith(calledKey("")) && step.parts.get("value")?.value === "True");
}

/** Arguments that some editors write and others do not. */
function isOptional(
  whole: Term,
  name: string,
  graph: Term | undefined,
  python: Term | undefined,
  asText: ReadonlySet<string>,
): boolean {
  if (graph && python) return false;
  const value = (graph ?? python) as Term;
  if (whole.kind === "dict") return name === "context" && ((!graph && value.key === LINK.key) || asText.size > 0);
  if (whole.value === "phantom.prompt2") return (name === "user" || name === "role") && value.key === NONE.key;
  if (whole.value !== "phantom.decision" && whole.value !== "phantom.condition") return false;
  return (
    name === "conditions_dps" ||
    (name === "name" && whole.value === "phantom.decision") ||
    (!graph && name === "delimiter" && value.key === NONE.key)
  );
}

function subjectOf({ kind, value }: Term, part: string, outer: string): string {
  if (kind === "dict") return ENTRIES.has(outer) ? `${ENTRIES.get(outer)} ${part}` : outer;
  if (part === "scope") return "the scope";
  // The arguments of a call inside a value belong to that value.
  if (kind !== "call" || outer !== "the calls") return outer;
  return (
    SUBJECTS.get(part) ?? (part === "inputs" || part === "output" ? `the ${part}` : `the argument ${part} of ${value}`)
  );
}

const MAX_WORDS = 2000;

export function wordsFor(value: Term, depth = 0): string {
  const parts = depth > 3 ? ["…"] : itemsIn(value).map((part) => wordsFor(part, depth + 1));
  return shorten(spell(value, parts), MAX_WORDS);
}

function spell({ kind, value, parts }: Term, inner: string[]): string {
  switch (kind) {
    case "text":
      return JSON.stringify(value);
    case "first":
      return `the first ${value}`;
    case "list":
      return `[${inner.join(", ")}]`;
    case "dict":
      return `{${[...parts.keys()].map((name, at) => `${name}: ${inner[at] ?? "…"}`).join(", ")}}`;
    case "call":
      return value === CUSTOM_CODE ? "the custom code" : `${value}()`;
    case "result":
      return `the result of ${value} ${inner[0]}`;
    case "loop":
      return `each row of ${value || inner[0]}`;
    case "test":
      if (value === "and" || value === "or") return inner.join(` ${value} `);
      return value === "not" ? `not ${inner[0]}` : `${inner[0]} ${value === "finished" ? "has finished" : value}`;
    case "edited":
      return `${value}, as the custom code leaves it`;
    case "each":
    case "rows":
    case "row":
      return inner[0] ?? "";
    case "other":
      return `${value}(${inner.join(", ")})`;
    default:
      return value;
  }
}
