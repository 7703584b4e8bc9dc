// Names each scenario for its path, as in "is_malicious: malicious; ask_analyst times out".
import { shorten } from "../../platform/text.ts";
import type { Compared, Operand } from "../../run/result.ts";
import { dictOf, str } from "../../run/soar/values.ts";
import type { Candidate } from "./scenarios/fewest.ts";
import { lastKey, leavesOf } from "./scenarios/paths.ts";
import type { Trial } from "./scenarios/trial.ts";

/** What the canvas calls a branch, counted from 1. */
export type LabelOf = (block: string, branch: number) => string | undefined;

type Shown = (value: unknown) => string;

const MOST_PARTS = 4;

export function namesOf(candidates: Candidate[], labelOf: LabelOf, isSecret: (text: string) => boolean): string[] {
  const shown: Shown = (value) => (isSecret(str(value)) ? "a secret" : shorten(str(value), 30));
  const paths = candidates.map(({ trial }) => partsOf(trial, labelOf, shown));
  const uses = (part: string) => paths.filter((parts) => parts.includes(part)).length;
  const names = paths.map((parts) => {
    // The rarest say the most, and of those the last.
    const telling = parts
      .toReversed()
      .sort((a, b) => uses(a) - uses(b))
      .slice(0, MOST_PARTS);
    return parts.filter((part) => telling.includes(part)).join("; ") || "runs to its end";
  });
  const detailed = names.map((name, at) => {
    const [own, twin] = [candidates[at], candidates[names.indexOf(name)]];
    return own && twin && own !== twin ? `${name} (${differenceOf(own.trial, twin.trial)})` : name;
  });
  return detailed.map((name, at) => (detailed.indexOf(name) === at ? name : `${name} ${at + 1}`));
}

function partsOf(trial: Trial, labelOf: LabelOf, shown: Shown): string[] {
  const { run, scenario } = trial;
  const conditions = trial.events("condition");
  const parts = [...new Set(run.blocks)].flatMap((block) => {
    const tested = conditions.filter((one) => one.block === block && one.kind !== "loop");
    const taken = tested
      .filter(({ holds }) => holds)
      .map(({ branch, comparisons, kept: [kept, total] = [0, 0] }) => {
        const label =
          labelOf(block, branch) ??
          textOf(
            comparisons.find(({ holds }) => holds),
            shown,
          );
        return kept < total ? `${label} for some` : label;
      });
    const otherwise = trial.events("else").find((one) => one.block === block);
    const none = otherwise ? (labelOf(block, otherwise.branch) ?? "else") : "no match";
    if (tested.length > 0) return `${block}: ${[...new Set(taken)].join(", ") || none}`;
    const { timeout, status } = dictOf(scenario.mocks?.[block]);
    return timeout ? `${block} times out` : status === "failed" ? `${block} fails` : [];
  });
  const { exception } = run;
  return exception ? [...parts, `${exception.block ?? "it"} raises ${exception.type}`] : parts;
}

function textOf(compared: Compared | undefined, shown: Shown): string {
  const side = (operand: Operand | undefined) =>
    !operand
      ? []
      : "literal" in operand
        ? shown(operand.literal) || '""'
        : lastKey(operand.datapath.split(/[:.]/).filter((step) => !/^\d+$/.test(step)));
  return [side(compared?.left), compared?.operator, side(compared?.right)].flat().join(" ");
}

function differenceOf(own: Trial, other: Trial): string {
  const theirs = new Map([...leavesOf(other.scenario)].map(([path, value]) => [String(path), value]));
  const differing = [...leavesOf(own.scenario)].filter(([path, value]) => theirs.get(String(path)) !== value);
  const [path, value] = differing.find(([path]) => theirs.has(String(path))) ?? differing[0] ?? [];
  return path ? `${lastKey(path)} is ${shorten(str(value ?? ""), 30) || "empty"}` : "with less data";
}
