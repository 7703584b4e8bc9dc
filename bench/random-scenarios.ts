// Random scenarios made from a playbook's graph alone, and all that a run of one does.
import { functionName } from "../src/playbook/blocks.ts";
import { type Datapath, parseDatapath, type Step, stepsOf } from "../src/playbook/datapath.ts";
import { referencesOf, slotsOf } from "../src/playbook/references.ts";
import type { Playbook } from "../src/playbook/schema.ts";
import type { RunResult } from "../src/run/result.ts";
import type { Answer, Scenario } from "../src/run/scenario.ts";

const SCENARIOS = 30;
/** So many scenarios should come to the cut, and so many more are tried to find them. */
const ENTERING = 10;
const SEARCHES = 200;

/**
 * Random scenarios with their runs. Few get past a row of conditions, so if too few came to the `moved` blocks, the one that ran
 * most of those `onTheWay` to them is changed a little at a time, and the changes that come there are given too.
 */
export async function* scenariosFor(
  playbook: Playbook,
  { moved, onTheWay }: { moved: string[]; onTheWay: string[] },
  run: (scenario: Scenario) => Promise<RunResult>,
  random: () => number,
): AsyncIterable<[Scenario, RunResult]> {
  let best = { scenario: {} as Scenario, score: -1 };
  for (let at = 0, entering = 0; at < SCENARIOS || (entering < ENTERING && at < SCENARIOS + SEARCHES); at += 1) {
    const fresh = randomScenario(playbook, random, at >= SCENARIOS);
    const scenario = at < SCENARIOS ? fresh : (mixed(best.scenario, fresh, random) as Scenario);
    const result = await run(scenario);
    if (result.status === "error") continue;
    const enters = result.blocks.some((block) => moved.includes(block));
    const score = enters ? Infinity : onTheWay.filter((block) => result.blocks.includes(block)).length;
    if (score >= best.score) best = { scenario, score };
    if (enters) entering += 1;
    if (enters || at < SCENARIOS) yield [scenario, result];
  }
}

/** Mostly `kept`, with parts of `other`. A mock's answers go whole, since their fields must agree. */
function mixed(kept: object, other: object, random: () => number): object {
  const part = (key: string, own: object, value: object) =>
    key === "mocks" || key === "inputs" ? mixed(own, value, random) : random() < 0.3 ? value : own;
  return Object.fromEntries(
    Object.entries(other).map(([key, value]) => [key, part(key, Object(kept)[key] ?? value, value)]),
  );
}

/**
 * It has up to three artifacts and rows, or none; values that repeat or are missing; failures, and prompts that time out.
 * One that `isSearching` also has tags, custom lists, more numbers, and the texts that conditions look for within a value.
 */
function randomScenario(playbook: Playbook, random: () => number, isSearching: boolean): Scenario {
  const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)] as Item;
  const some = <Item>(make: () => Item) => Array.from({ length: pick([0, 1, 1, 2, 2, 3]) }, make);
  const blocks = Object.values(playbook.coa.data.nodes);
  const datapaths = blocks.flatMap((block) => referencesOf(playbook, block).map(({ datapath }) => datapath));
  const tested = blocks.flatMap((block) => slotsOf(playbook, block).filter(({ use }) => use === "condition"));
  const isNumeric = isSearching && random() < 0.4;

  /** Mostly what some condition compares that key with, so that runs get past it. */
  const leaf = (key: Step | undefined): unknown => {
    const wanted = tested.flatMap(({ value }, at) =>
      value.endsWith(String(key)) && tested[at + 1] ? (tested[at + 1]?.value ?? "") : [],
    );
    if (isSearching) {
      const before = tested.filter((_, at) => tested[at + 1]?.value.endsWith(String(key)));
      const sought = before.map(({ value }) => value).filter((value) => value && !parseDatapath(value));
      if (sought.length > 0 && random() < 0.4) return pick(sought);
      if (wanted.length === 0 && isNumeric) return pick([0, 7, 90]);
    }
    const text =
      wanted.length > 0 && random() < 0.6
        ? pick(wanted)
        : pick(["a.example", "b.example", "10.0.0.1", "x,y", "7", "90"]);
    if (random() < 0.1) return null;
    return /^-?\d+$/.test(text)
      ? Number(text) + pick([0, 0, 1, -1])
      : /^(true|false)$/i.test(text)
        ? /t/i.test(text)
        : text;
  };
  const tree = (paths: Step[][], key?: Step): unknown => {
    const below = (step: Step) => paths.filter(([first]) => first === step).map((path) => path.slice(1));
    const firsts = [...new Set(paths.flatMap((path) => path.slice(0, 1)))];
    if (firsts.length === 0) return leaf(key);
    if (firsts.some((step) => step === "*" || typeof step === "number"))
      return some(() =>
        tree(
          paths.map((path) => path.slice(1)),
          key,
        ),
      );
    return Object.fromEntries(firsts.map((step) => [step, tree(below(step), step)]));
  };
  const under = (fits: (datapath: Datapath) => boolean, ...head: Step[]) =>
    datapaths
      .filter(fits)
      .map(stepsOf)
      .flatMap((steps) =>
        head.every((step, at) => steps[at] === step) && steps.length > head.length ? [steps.slice(head.length)] : [],
      );
  const mapping = (paths: Step[][]) =>
    Object(tree(paths.filter(([first]) => typeof first === "string" && first !== "*").concat([["other"]])));
  const ports = (paths: Step[][]) => mapping(paths.map(([name = "", ...rest]) => [name, "*", ...rest]));

  const mocks = blocks.flatMap((block): [string, Answer[]][] => {
    const name = functionName(block);
    const own = (datapath: Datapath) => datapath.block === name;
    const status = () => (random() < 0.15 ? "failed" : "success");
    const answers = (make: () => Answer): [string, Answer[]][] => [[name, [make(), make(), make()]]];
    if (block.type === "prompt") {
      const choose = () =>
        (block.data.responses ?? []).map(({ responseOptions }) => String(pick(responseOptions ?? []) ?? "text"));
      return answers(() => (random() < 0.25 ? { timeout: true } : { answers: choose() }));
    }
    if (block.type === "playbook") return answers(() => ({ status: status(), outputs: ports(under(own)) }));
    if (block.type === "utility" && block.data.utilityType === "custom_function" && random() < 0.8)
      return answers(() => {
        const data = under(own, "data");
        const isList = data.some(([first]) => first === "*") || random() < 0.2;
        return {
          status: status(),
          data: isList ? some(() => mapping(data.map((path) => path.slice(Number(path[0] === "*"))))) : mapping(data),
        };
      });
    if (!("action" in block.data)) return [];
    return answers(() => ({
      status: status(),
      data: some(() => tree(under(own, "data", "*"))),
      summary: mapping(under(own, "summary")),
    }));
  });
  const isOf = (kind: Datapath["kind"]) => (datapath: Datapath) => datapath.kind === kind && !datapath.block;
  return {
    container: { severity: pick(["low", "medium", "high"]) },
    artifacts: some(() => ({
      name: String(leaf("name")),
      label: String(leaf("label")),
      cef: mapping(under(isOf("artifact"), "*", "cef")),
      ...(isSearching && { tags: some(() => String(leaf("tags"))) }),
    })),
    ...(isSearching && {
      lists: Object.fromEntries(
        datapaths.filter(isOf("custom_list")).map(({ path }) => [path, some(() => [String(leaf(path))])]),
      ),
    }),
    inputs: ports(under(isOf("playbook_input"))),
    finding: mapping(under(isOf("finding"))),
    mocks: Object.fromEntries(mocks),
    order: pick(["started", "started", "reversed"] as const),
    now: "2027-01-01T00:00:00Z",
  };
}

/** Ids, the order of keys and the order of parallel work aside. The artifact that each call is tied to counts. `ownCall` is a call to leave out. */
export function outcomeOf(run: RunResult, ownCall?: RegExp): Record<string, unknown> {
  const text = (value: unknown) =>
    JSON.stringify(value, (key, inner) =>
      /^(id|guid|source_data_identifier|\w+_time)$/.test(key) ? undefined : inner,
    );
  const sorted = (items: unknown[]) => items.map(text).sort();
  const calls = run.trace.flatMap(({ block, events }) =>
    events.flatMap((one) =>
      one.event === "call" && !ownCall?.test(block)
        ? [[block, one.name, one.inputs.map((set) => Object.entries(set).sort())]]
        : [],
    ),
  );
  const tied = ({ context, ...set }: Record<string, unknown>) => [
    Object.entries(set).sort(),
    Object(context).artifact_id || 0,
  ];
  return {
    status: run.status,
    exception: run.exception?.type,
    actions: sorted(
      run.actions.map(({ block, action, assets, parameters, status }) => [
        block,
        action,
        assets,
        parameters.map(tied),
        status,
      ]),
    ),
    calls: sorted(calls),
    prompts: sorted(run.prompts.map(({ playbook: _, ...prompt }) => prompt)),
    requests: sorted(run.requests.map(({ method, url, json }) => [method, url, json])),
    outputs: run.outputs,
    container: text(run.container),
    lists: run.lists,
    ...Object.fromEntries(
      (["artifacts", "notes", "comments", "pins", "tasks"] as const).map((key) => [key, sorted(run[key])]),
    ),
  };
}
