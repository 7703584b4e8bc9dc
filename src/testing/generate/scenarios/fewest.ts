// Of all the scenarios that were tried, a few that together show as much.
import { isBlockOrBranch, needsRows } from "./goals.ts";
import { leavesOf } from "./paths.ts";
import type { Trial } from "./trial.ts";

export interface Candidate {
  trial: Trial;
  goals: Set<string>;
  /** It has all the data that its run looked for. */
  isFull: boolean;
}

/** One that raises or lacks data may only show a fault of our data, so it is taken for a block or branch alone. */
export function fewest(candidates: Candidate[]): Candidate[] {
  const counting = (counts: (goal: string) => boolean) => (candidate: Candidate) => ({
    candidate,
    goals: [...candidate.goals].filter(counts),
    fails: Number(candidate.trial.run.status === "failed"),
    // A None is shorter than a value, but shows less of what the playbook does.
    nones: [...leavesOf(candidate.trial.scenario)].filter(([, value]) => value === null).length,
    size: JSON.stringify(candidate.trial.scenario).length,
  });
  const sound = candidates.filter(({ isFull, trial }) => isFull && !trial.run.exception);
  const tiers = [
    // One row is easier to read than several.
    sound.filter(({ goals }) => ![...goals].some(needsRows)).map(counting(() => true)),
    sound.map(counting(() => true)),
    candidates.filter(({ isFull }) => isFull).map(counting(isBlockOrBranch)),
    candidates.map(counting(isBlockOrBranch)),
  ];
  const met = new Set<string>();
  const chosen: (typeof tiers)[number] = [];
  for (const tier of tiers) {
    for (;;) {
      const gains = tier.map((one) => ({ one, gain: one.goals.filter((goal) => !met.has(goal)).length }));
      const [best] = gains.sort(
        (a, b) => b.gain - a.gain || a.one.fails - b.one.fails || a.one.nones - b.one.nones || a.one.size - b.one.size,
      );
      if (!best || (best.gain === 0 && chosen.length > 0)) break;
      chosen.push(best.one);
      for (const goal of best.one.goals) met.add(goal);
    }
  }
  const kept = new Set(chosen);
  for (const one of chosen.slice(1).reverse()) {
    const others = new Set([...kept].flatMap((other) => (other === one ? [] : other.goals)));
    if (one.goals.every((goal) => others.has(goal))) kept.delete(one);
  }
  return [...kept].map(({ candidate }) => candidate);
}
