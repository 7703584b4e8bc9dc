// A playbook's output that stayed empty although every block, and every line that could set it, has run.
import { objectsIn } from "../../platform/json.ts";
import { identifier } from "../../playbook/blocks.ts";
import { parseDatapath } from "../../playbook/datapath.ts";
import { dictOf, isNone, listOf, str } from "../../run/soar/values.ts";
import { reachableBlocks } from "../coverage.ts";
import type { Trial } from "../generate/scenarios/trial.ts";
import { EMPTY_DATAPATH, type Fault } from "./fault.ts";
import type { Survey } from "./survey.ts";

export function* emptyOutputs({ graph, program, subject, all, usualDays, unfinished }: Survey): Generator<Fault> {
  const sound = usualDays.filter(({ run }) => !run.exception);
  const [trial] = sound.toSorted((a, b) => b.run.blocks.length - a.run.blocks.length);
  const entered = new Set(sound.flatMap(({ run }) => run.blocks));
  if (!trial || unfinished || reachableBlocks(program).some(({ block }) => !entered.has(block))) return;
  const linesRun = new Set(all.flatMap(({ run }) => run.coverage[0]?.lines?.ran ?? []));
  const linesNotRun = trial.run.coverage[0]?.lines?.all.filter((line) => !linesRun.has(line)) ?? [];
  const ranWhole = (block: string) =>
    subject.functions.every(
      ({ name, lines: [first, last] }) => name !== block || !linesNotRun.some((line) => line >= first && line <= last),
    );

  for (const output of objectsIn(graph?.playbook.coa.output_spec)) {
    const name = Object.keys(dictOf(trial.run.outputs)).find((key) => isSameName(key, str(output.name)));
    if (!name) continue;
    const valueIn = ({ run }: Trial) => dictOf(run.outputs)[name];
    const datapaths = listOf(output.datapaths).flatMap((text) => parseDatapath(text) ?? []);
    const producers = datapaths.flatMap(({ block }) => block ?? []);
    // Code that gives an empty list has set the output, and may only have found nothing in our data.
    const isComputed = datapaths.some(({ kind }) => kind === "code_output") || !!graph?.named("on_finish")?.userCode;
    const isSet = (value: unknown) =>
      (isComputed && Array.isArray(value) && value.length === 0) || !listOf(value).every(isNone);
    if (all.some((one) => isSet(valueIn(one))) || !["on_finish", ...producers].every(ranWhole)) continue;
    const isUnanswered = trial.run.unmocked.some(({ kind }) => kind === "request");
    const isOurGap = datapaths.some(
      ({ kind, text }) => kind !== "code_output" && sound.some((one) => lacksGiven(one, text)),
    );
    if ((isComputed && isUnanswered) || isOurGap) continue;
    const source = datapaths.map(({ text }) => `\`${text}\``).join(", ");
    yield {
      rule: "empty-output",
      block: "on_finish",
      message: `the output \`${name}\` is never set, on any path; ${source ? `see why ${source} gives nothing` : "give it a datapath, or set it in End's code"}`,
      repeats: { rules: EMPTY_DATAPATH, blocks: producers },
      isGuess: true,
      trial,
      showsIn: ({ run }) => `${run.blocks}` === `${trial.run.blocks}`,
    };
  }
}

/** The Python spells a name in lower case, with underscores. */
const isSameName = (key: string, name: string) => identifier(key).toLowerCase() === identifier(name).toLowerCase();

/** The rows were there, and real ones may hold more than ours. What an action was sent is known for sure. */
function lacksGiven(trial: Trial, datapath: string): boolean {
  const isRead = trial.readings().some((one) => one.datapath === datapath && one.count > 0);
  return isRead && !datapath.includes("action_result.parameter.");
}
