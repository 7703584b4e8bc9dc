// One scenario with its run, and the way back from what the run read to the place in the scenario that gave it.
import { artifactSelector } from "../../../playbook/datapath.ts";
import type { Event, Reading, RunResult } from "../../../run/result.ts";
import type { Scenario } from "../../../run/scenario.ts";
import { parseRunDatapath, runStepsOf } from "../../../run/soar/classic-datapath.ts";
import type { FunctionUses } from "./code-uses.ts";
import { leavesOf, type Path, withValue } from "./paths.ts";
import type { Source } from "./shapes.ts";

export type BlockEvent<Kind extends Event["event"] = Event["event"]> = Extract<Event, { event: Kind }> & {
  block: string;
};

export type Condition = BlockEvent<"condition">;

type CallKind = "action" | "prompt" | "playbook" | "function";

export class Trial {
  /** Those of the playbook itself, and not of its children. */
  readonly all: BlockEvent[];
  /** What each block called. */
  readonly calls = new Map<string, CallKind>();

  constructor(
    readonly scenario: Scenario,
    readonly run: RunResult,
    private readonly functions: FunctionUses[] = [],
  ) {
    this.all = run.trace.flatMap(({ block, depth, events }) =>
      depth > 0 ? [] : events.map((one) => ({ ...one, block })),
    );
    for (const one of this.all) {
      if (one.event === "call") this.calls.set(one.block, one.kind);
      else if (one.event === "action" || one.event === "prompt") this.calls.set(one.block, one.event);
    }
  }

  events<Kind extends Event["event"]>(kind: Kind): BlockEvent<Kind>[] {
    return this.all.filter((one): one is BlockEvent<Kind> => one.event === kind);
  }

  readings(): (Reading & { block: string })[] {
    const compared = this.events("condition").flatMap(({ block, comparisons }) =>
      comparisons
        .flatMap(({ left, right }) => [left, right])
        .flatMap((side) => (side && "datapath" in side ? { ...side, block } : [])),
    );
    return [...this.events("read"), ...compared];
  }

  /** Undefined for what a scenario does not give, such as the output of a code block. */
  pathOf(text: string): Path | undefined {
    const datapath = parseRunDatapath(text);
    if (!datapath) return undefined;
    const steps = runStepsOf(datapath);
    const [first = "", ...rest] = steps;
    const { kind, block } = datapath;
    if (kind === "artifact") return rest.length === 0 || rest[0] === "id" ? undefined : ["artifacts", "*", ...rest];
    if (kind === "container" || kind === "finding")
      return first === "" || `${kind}:${first}` === "container:id" ? undefined : [kind, ...steps];
    if (kind === "custom_list") return ["lists", datapath.path, "*", 0];
    if (kind === "playbook_input") return block ? undefined : ["inputs", first, "*", ...rest];
    const name = block && this.calls.has(block) ? block : (this.actionNamed(block)?.block ?? "");
    const called = this.calls.get(name);
    const mock = ["mocks", name];
    if (kind === "playbook_output")
      return called === "playbook" ? [...mock, "outputs", first, "*", ...rest] : undefined;
    if (kind === "custom_function_result" && called === "function") {
      if (first === "success") return [...mock, "status"];
      return first === "data" || first === "message" ? [...mock, ...steps] : undefined;
    }
    if (kind !== "action_result" || (called !== "action" && called !== "prompt")) return undefined;
    if (first === "status" || datapath.ofAppRun) return [...mock, "status"];
    if (first === "message") return [...mock, first];
    if (called === "prompt")
      return /^responses?$/.test(String(rest[0])) ? [...mock, "answers", rest[1] ?? 0] : undefined;
    if (first === "data") return typeof rest[0] === "string" && rest[0] !== "*" ? undefined : [...mock, ...steps];
    return first === "summary" ? [...mock, ...steps] : undefined;
  }

  /** Code may name an action otherwise than its block. With no name, classic code reads the last action's results. */
  private actionNamed(name?: string): BlockEvent<"action"> | undefined {
    return this.events("action").findLast((one) => !name || one.name === name);
  }

  /** `block` is the one whose code has the source. */
  pathsOf({ datapath, isResponse, isList, steps }: Source, block: string): Path[] {
    if (isList) return Object.keys(this.scenario.lists ?? {}).map((name) => ["lists", name, ...steps]);
    if (isResponse) {
      const sent = this.events("request").filter((request) => request.block === block);
      return (this.scenario.http ?? []).flatMap(({ method, url }, at) =>
        sent.some((one) => one.method === method && addressOf(one.url) === url) ? [["http", at, "json", ...steps]] : [],
      );
    }
    const from = datapath === undefined ? [] : this.pathOf(datapath);
    return from && String(steps) !== "container,id" ? [[...from, ...steps]] : [];
  }

  /** For an operand that the Python put together. `side` is 0 for the left and 2 for the right. */
  pathOfOperand({ block, branch, kind }: Condition, comparison: number, side: number): Path | undefined {
    const source = this.functions.find(({ name }) => name === block)?.operands[branch - 1]?.[comparison]?.[side];
    return source && kind !== "loop" ? this.pathsOf(source, block)[0] : undefined;
  }

  /** Where a value came from that reached a datapath by way of a parameter, a function or custom code. */
  originOf(value: unknown): Path | undefined {
    if (value === null || value === undefined || value === "" || typeof value === "boolean") return undefined;
    const path = [...leavesOf(this.scenario)].find(([, leaf]) => leaf === value)?.[0];
    return path?.map((step, at) => (step === 0 && path[0] !== "http" && path[at - 1] !== "answers" ? "*" : step));
  }

  /** Whether the path leads into the result of a custom function that ran for real. */
  isReal([field, block = ""]: Path): boolean {
    return field === "mocks" && this.events("result").some((one) => one.block === block && one.origin === "real");
  }

  /** Sets a value. A function that ran for real is first mocked with what it returned. */
  set(scenario: Scenario, path: Path, value: unknown): Scenario {
    const [field, block = "", part] = path;
    if (field !== "mocks") return withValue(scenario, path, value);
    if (part === "status" && value === "failed")
      return withValue(
        scenario,
        [field, block],
        this.calls.get(String(block)) === "prompt" ? { timeout: true } : { status: value },
      );
    const returned = this.events("result").find((one) => one.block === block && one.origin === "real")?.value;
    const mock = scenario.mocks?.[block] ?? (typeof returned === "object" ? { data: returned } : {});
    const { timeout: _, status: __, ...answered } = Object(mock);
    const succeeding = withValue(scenario, [field, block], answered);
    return part === "status" ? succeeding : withValue(succeeding, path, value);
  }
}

/** The label that a datapath asks of artifacts, if any. */
export function labelIn(text: string): string | undefined {
  const datapath = parseRunDatapath(text);
  const label = datapath?.kind === "artifact" ? artifactSelector(datapath) : "*";
  return label === "*" ? undefined : label;
}

/** As a mock names it. */
export function addressOf(url: string): string {
  return url.replace(/[?#].*/s, "");
}
