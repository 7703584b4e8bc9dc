// One bad row and one clean one. The clean row is one that, by itself, the playbook leaves alone.
import { isDeepStrictEqual } from "node:util";
import type { Scenario } from "../../run/scenario.ts";
import { dictOf, isNone, listOf } from "../../run/soar/values.ts";
import { leavesOf, type Path, valuesAt, withValue } from "../generate/scenarios/paths.ts";
import { sampleFor } from "../generate/scenarios/samples.ts";
import type { Trial } from "../generate/scenarios/trial.ts";
import { variationsOf } from "../generate/scenarios/variations.ts";
import { type Call, containmentIn, nameOfCall, valuesSentBy } from "./containment.ts";
import type { Fault } from "./fault.ts";
import { keeping } from "./shrink.ts";
import { type Survey, troublesIn } from "./survey.ts";

/** For one block. */
const MOST_VARIATIONS = 60;

export async function* containedCleanRows(survey: Survey): AsyncGenerator<Fault> {
  const tried = new Set<string>();
  const sizeOf = ({ scenario }: Trial) => JSON.stringify(scenario).length;
  for (const bad of survey.fullDays.toSorted((a, b) => troublesIn(a) - troublesIn(b) || sizeOf(a) - sizeOf(b)))
    for (const call of containmentIn(bad, survey.graph)) {
      const target = targetOf(call, bad);
      if (!target || tried.has(call.block)) continue;
      tried.add(call.block);
      const fault = await faultOf(call, target, bad, survey);
      if (fault) yield fault;
    }
}

/** Where the scenario gives what the call works on, if that is in a row. */
function targetOf(call: Call, trial: Trial): Path | undefined {
  const origins = valuesSentBy(call).map((value) => (typeof value === "string" ? trial.originOf(value) : undefined));
  return origins.find((path) => path?.includes("*"));
}

async function faultOf(call: Call, target: Path, bad: Trial, survey: Survey): Promise<Fault | undefined> {
  const value = String(sampleFor(target, 1));
  const [badValue] = valuesAt(bad.scenario, target);
  const sends = (trial: Trial, sent: unknown) =>
    containmentIn(trial, survey.graph).some((one) => one.block === call.block && valuesSentBy(one).includes(sent));
  const variations = variationsOf(bad, survey.subject).filter(({ aims }) => aims.length > 0);
  for (const changed of [...variations.map(({ make }) => make()), ...mildVersionsOf(bad)].slice(0, MOST_VARIATIONS)) {
    const verdicts = changed ? verdictsBetween(bad.scenario, changed) : [];
    const [verdict] = verdicts;
    if (!changed || !verdict || !verdicts.every((path) => isJudgement(path, changed))) continue;
    // Where the target itself is judged, as by a list of allowed addresses, the clean row has a value of its own.
    const isOwn = verdicts.some((path) => `${path}` === `${target}`);
    const cleanValue = isOwn ? valuesAt(changed, target)[0] : value;
    const clean = await survey.run(withValue(changed, target, cleanValue));
    if (!clean || clean.run.exception || containmentIn(clean, survey.graph).some(({ block }) => block === call.block))
      continue;
    const scenario = together(bad, clean, target, verdict, cleanValue);
    const trial = scenario && (await survey.run(scenario));
    const showsIn = (one: Trial) => sends(one, cleanValue) && sends(one, badValue);
    if (!trial || !showsIn(trial)) continue;
    return {
      rule: "contains-clean-row",
      block: call.block,
      message: `when one of two rows is bad, ${nameOfCall(call)} also runs on the one that was judged clean; pick the bad rows with a filter, and read its \`filtered-data\``,
      repeats: { rules: ["decision-as-filter", "bypassed-filter"], blocks: leadingTo(call, trial) },
      trial,
      fits: keeping(trial.scenario, target, verdict[0] === "mocks" ? verdict.slice(0, 2) : verdict),
      showsIn,
    };
  }
  return undefined;
}

/** Custom code shows which values are bad, and never which are not. */
function mildVersionsOf({ scenario }: Trial): Scenario[] {
  return [...leavesOf(scenario)].flatMap(([leaf, value]) => {
    const path = inEachRow(leaf);
    const mild = typeof value === "number" ? 0 : typeof value === "boolean" ? !value : sampleFor(path);
    return mild === value ? [] : withValue(scenario, path, mild);
  });
}

const inEachRow = (path: Path) => path.map((step) => (step === 0 ? "*" : step));
const rowsOf = (path: Path) => path.slice(0, path.indexOf("*"));

/** The blocks between the last test of rows and the call. */
function leadingTo(call: Call, trial: Trial): string[] {
  const before = trial.all.slice(0, trial.all.indexOf(call));
  const tested = before.findLastIndex((one) => one.event === "condition" && one.kind === "decision");
  return before.slice(tested + 1).map(({ block }) => block);
}

function verdictsBetween(before: Scenario, after: Scenario): Path[] {
  return [...leavesOf(after)].flatMap(([path, value]) =>
    isDeepStrictEqual(valuesAt(before, path)[0], value) ? [] : [inEachRow(path)],
  );
}

/** A missing value, a failure and an analyst's answer are no verdict on a row. Nor is what kind of artifact it is. */
function isJudgement(path: Path, scenario: Scenario): boolean {
  const [field, , part] = path;
  const isOfRow = field === "mocks" ? /^(data|summary|outputs)$/.test(`${part}`) : field === "inputs" || part === "cef";
  return isOfRow && !valuesAt(scenario, path).some((value) => isNone(value) || value === "");
}

/** Undefined unless the verdict is about the row: it stands in the row, or is the answer of a call that was sent it. */
function together(bad: Trial, clean: Trial, target: Path, verdict: Path, cleanValue: unknown): Scenario | undefined {
  const joined = (scenario: Scenario, rows: Path) =>
    withValue(
      scenario,
      rows,
      [bad, clean].flatMap((trial) => listOf(valuesAt(trial.scenario, rows)[0])),
    );
  const scenario = joined(bad.scenario, rowsOf(target));
  if (verdict.includes("*") && `${rowsOf(verdict)}` === `${rowsOf(target)}`) return scenario;
  const [field, judge = ""] = verdict;
  const asked = clean.all.find((one): one is Call => one.block === judge && /^(action|call)$/.test(one.event));
  if (field !== "mocks" || !asked || !valuesSentBy(asked).includes(cleanValue)) return undefined;
  if (asked.event === "call" && asked.kind === "playbook") return joined(scenario, rowsOf(verdict));
  const [set = {}] = asked.event === "action" ? asked.parameters : asked.inputs;
  const when = Object.fromEntries(Object.entries(set).filter(([, value]) => value === cleanValue));
  const [badAnswer, cleanAnswer] = [bad, clean].map((trial) => dictOf(trial.scenario.mocks?.[judge]));
  if (Object.keys(when).length === 0 || !bad.scenario.mocks?.[judge]) return undefined;
  return withValue(scenario, ["mocks", judge], [badAnswer, { when, ...cleanAnswer }]);
}
