// Two forms of a condition can agree on the values that take each branch, and disagree on those nearby: in another
// case, a little longer or shorter, or one more.
import { isSecretName } from "../../languages/secrets/names.ts";
import type { Compared, Operand } from "../../run/result.ts";
import type { Scenario } from "../../run/scenario.ts";
import { dictOf } from "../../run/soar/values.ts";
import type { NamedScenario } from "../generate/named-scenarios.ts";
import { choicesOf, placedUses, type Subject } from "../generate/scenarios/fill.ts";
import { lastKey, type Path, valuesAt } from "../generate/scenarios/paths.ts";
import type { Condition, Trial } from "../generate/scenarios/trial.ts";
import type { Secrets } from "../generate/secrets.ts";
import type { ChangedCode } from "./changed-code.ts";

/** A place in a scenario, and what a block compares it with. */
interface Test {
  /** The same for the same comparison in different scenarios. */
  key: string;
  path: Path;
  literals: unknown[];
  /** Higher where a change of this value is more likely to show. */
  worth: number;
}

const MOST_SCENARIOS = 120;
const PATHS_PER_TEST = 2;
const MOST_NEW_TEXTS = 5;
/** SOAR keeps these in lower case, and allows only those that are set up. */
const NAMED_STATES = /^(container\.(status|severity|sensitivity|label|container_type)|artifacts\.\*\.severity)$/;

/** The scenarios with one value changed, for each comparison in the changed code. */
export function nearScenarios(
  days: NamedScenario[],
  subject: Subject,
  changed: ChangedCode,
  secrets: Secrets,
): { name: string; given: Scenario }[] {
  const times = new Map<string, number>();
  const isWanted = ({ key }: Test) => (times.set(key, (times.get(key) ?? 0) + 1).get(key) ?? 0) <= PATHS_PER_TEST;
  const tests = days
    .flatMap((day) =>
      [...conditionTests(day.trial, changed), ...codeTests(day.trial, subject, changed)].map((test) => ({
        ...test,
        day,
      })),
    )
    .filter(({ path, day }) => path.length > 1 && !day.trial.isReal(path) && !isSecretName(lastKey(path)))
    .sort((a, b) => b.worth - a.worth)
    .filter(isWanted);
  const scenarios = tests.flatMap(({ day: { name, trial }, path, literals }) => {
    // A secret in another case would no longer be recognised.
    const open = literals.filter((literal) => !secrets.isIn(literal));
    return valuesFor(trial, path, open).map((value, turn) => ({
      turn,
      name: `${name}, with ${JSON.stringify(value)} as ${path.filter((step) => step !== "*").join(".")}`,
      given: trial.set(trial.scenario, path, value),
    }));
  });
  // Each comparison gets its first values tried before any gets more.
  const inTurn = scenarios.sort((a, b) => a.turn - b.turn).map((one) => [JSON.stringify(one.given), one] as const);
  return [...new Map(inTurn).values()]
    .filter(({ name, given }) => secrets.allows(given) && !secrets.isIn(name))
    .slice(0, MOST_SCENARIOS);
}

const valuesOf = (side: Operand | undefined) => (!side ? [] : "literal" in side ? [side.literal] : side.values).flat(2);

function* conditionTests(trial: Trial, { blocks }: ChangedCode): Generator<Test> {
  for (const condition of trial.events("condition").filter(({ block }) => blocks.has(block)))
    for (const [at, compared] of condition.comparisons.entries())
      for (const [place, side, other] of [
        [0, compared.left, compared.right],
        [2, compared.right, compared.left],
      ] as const) {
        if (!side) continue;
        const isRead = "datapath" in side;
        const read = (isRead ? trial.pathOf(side.datapath) : undefined) ?? trial.pathOfOperand(condition, at, place);
        const path = read && !trial.isReal(read) ? read : isRead && trial.originOf(side.values[0]);
        const key = `${condition.block} ${condition.branch} ${at} ${place}`;
        if (path) yield { key, path, literals: valuesOf(other), worth: worthOf(condition, compared) };
      }
}

/** Best where it alone decides, and holds, since the blocks behind it then have their data. */
function worthOf({ logic, comparisons, holds }: Condition, compared: Compared): number {
  const decides = comparisons.every((one) => one === compared || one.holds === (logic === "and"));
  return 2 + 2 * Number(decides) + Number(holds);
}

function* codeTests(trial: Trial, subject: Subject, { blocks, hasSharedCode, texts }: ChangedCode): Generator<Test> {
  const uses = placedUses(trial, subject).filter(({ block }) => hasSharedCode || blocks.has(block));
  for (const [key, { path, block }] of new Map(uses.map((use) => [`${use.block} ${use.path}`, use]))) {
    const own = uses.filter((use) => use.block === block && String(use.path) === String(path));
    if (!own.some(({ tries }) => tries) || own.some(({ needs }) => needs === "json" || typeof needs === "object"))
      continue;
    // The new texts may reach the comparison by a way that was not followed, such as a constant.
    const literals = [...texts.slice(0, MOST_NEW_TEXTS), ...own.flatMap(({ tries = [] }) => tries)];
    yield { key, path, literals, worth: Number(blocks.has(block)) };
  }
}

/** Only values that could really be there, since a difference on any other would be false. */
function valuesFor({ scenario, run }: Trial, path: Path, literals: unknown[]): unknown[] {
  const [field, block, part, at] = path;
  const [present] = valuesAt(scenario, path);
  const texts = literals.filter((one): one is string => typeof one === "string" && one !== "");
  const limits = literals.filter((one) => /^-?\d+(\.\d+)?$/.test(String(one))).map(Number);
  // Counts and scores are seldom below zero.
  const numbers = limits.flatMap((limit) => [limit, limit + 1, limit - 1].filter((one) => one >= 0 || limit < 0));
  if (field === "mocks" && part === "status") return [];
  if (NAMED_STATES.test(path.join(".")))
    return texts.map((text) => text.toLowerCase()).filter((text) => /^\w+$/.test(text));
  const question = part === "answers" && run.prompts.find((one) => one.block === block)?.questions[Number(at) || 0];
  if (question && choicesOf(question).length > 0) {
    if (dictOf(question.options).type !== "range") return choicesOf(question);
    const [least = 0, most = 0] = choicesOf(question).map(Number);
    return numbers.filter((one) => one >= least && one <= most).map(String);
  }
  if (typeof present === "number") return [...new Set(numbers)];
  if (typeof present !== "string") return [];
  const words = texts.filter((text) => !limits.includes(Number(text)));
  const near = NEAR_TEXTS.flatMap((change) => words.map(change));
  return [...new Set([...numbers.map(String), ...near])].filter((text) => text !== "" && text !== present);
}

const NEAR_TEXTS: ((text: string) => string)[] = [
  (text) => text,
  (text) => (text === text.toLowerCase() ? text.toUpperCase() : text.toLowerCase()),
  (text) => `${text}x`,
  (text) => `x${text}`,
  (text) => text.slice(0, -1),
  (text) => text.slice(1),
];
