// The same scenario with its parallel results in another order, and another outcome.
import { isDeepStrictEqual } from "node:util";
import type { Scenario } from "../../run/scenario.ts";
import { effectsOf } from "../effects.ts";
import type { BlockEvent, Trial } from "../generate/scenarios/trial.ts";
import { EMPTY_DATAPATH, type Fault } from "./fault.ts";
import { keeping } from "./shrink.ts";
import type { Survey } from "./survey.ts";

/** For one playbook. */
const MOST_ORDERS = 60;

/** People answer later than apps do, so the prompts always come last. */
export function withLast(trial: Trial, ...blocks: string[]): Scenario {
  const order = [...blocks, ...trial.events("prompt").map(({ block }) => block)];
  const { order: _, ...scenario } = trial.scenario;
  return order.length > 0 && trial.run.parallel ? { ...scenario, order: [...new Set(order)] } : scenario;
}

export async function* orderDependencies(survey: Survey): AsyncGenerator<Fault> {
  let orders = 0;
  const compared = async (trial: Trial) => {
    const first = await survey.run(withLast(trial));
    return first && differenceOf(first, trial);
  };
  for (const usual of survey.usualDays.filter(({ run }) => run.parallel && !run.exception))
    for (const [late, kind] of usual.calls) {
      if (kind === "prompt" || ++orders > MOST_ORDERS) continue;
      const trial = await survey.run(withLast(usual, late));
      const difference = trial && (await compared(trial));
      if (!trial || !difference) continue;
      yield {
        rule: "order-dependent",
        block: difference.block,
        message: `when the result of ${late} arrives last, ${difference.what}; have it wait for each result that it needs, with no filter or decision between them and the join`,
        repeats: { rules: ["runs-twice", "join-never-opens", "join-behind-filter", ...EMPTY_DATAPATH] },
        isGuess: true,
        trial,
        fits: keeping(trial.scenario, ["order"]),
        showsIn: async (other) => isDeepStrictEqual(await compared(other), difference),
      };
    }
}

/** Without the ids that are handed out in turn, and the order of rows. */
function deedOf(event: BlockEvent): string | undefined {
  // Of changes to one record, only the end counts.
  if (event.event === "change" && / → |^changed /.test(event.text)) return undefined;
  if (event.event === "call" && event.kind === "function") return undefined;
  if (!["action", "prompt", "call", "change", "exception"].includes(event.event)) return undefined;
  const text = JSON.stringify(event, (key, value) => (key === "context" ? undefined : value));
  return `${text
    .replace(/\\n/g, " ")
    .match(/[A-Za-z][\w.-]*/g)
    ?.sort()}`;
}

function differenceOf(first: Trial, second: Trial): { block: string; what: string } | undefined {
  const deedsOf = (trial: Trial, block: string) =>
    trial.all.flatMap((event) => (event.block === block && deedOf(event)) || []).sort();
  const blocks = [...new Set([...first.run.blocks, ...second.run.blocks])];
  for (const block of blocks) {
    const [before, after] = [deedsOf(first, block), deedsOf(second, block)];
    if (isDeepStrictEqual(before, after)) continue;
    const raised = second.events("exception").find((one) => one.block === block);
    if (raised) return { block, what: `it raises ${raised.type}` };
    if (before.length === 0) return { block, what: "it runs, and otherwise it does not" };
    if (after.length === 0) return { block, what: "it does not run, and otherwise it does" };
    return {
      block,
      what: before.length === after.length ? "it works on other values" : "it runs another number of times",
    };
  }
  const [one, other] = [first, second].map(({ run, scenario }) => effectsOf(run, scenario).container);
  const field = Object.keys({ ...one, ...other }).find((key) => !isDeepStrictEqual(one?.[key], other?.[key]));
  const setter = second.events("change").findLast(({ text }) => text.startsWith(`${field}: `));
  return setter && field !== "tags" ? { block: setter.block, what: `the case ends with another ${field}` } : undefined;
}
