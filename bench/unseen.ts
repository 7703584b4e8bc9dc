// What happens when the compiler is wrong: npm run bench -- unseen CORPUS [EVERY]
// With EVERY, only each EVERY-th playbook is restyled.
import { join } from "node:path";
import { findDrift } from "../src/compile/drift.ts";
import { notUnderstood } from "../src/compile/understood.ts";
import { corpusFolder, pairsIn, percent, printTable } from "./corpus-files.ts";
import { GRAPH_EDITS } from "./planted-edits.ts";
import { RESTYLES, resealed, restyled } from "./restyles.ts";
import { HABITS, measurerWithout } from "./unseen/habits.ts";
import { HEADING, measure } from "./unseen/measure.ts";

const every = Number(process.argv[3] ?? 1);
const clean = [...pairsIn(join(corpusFolder(), "sealed"))].filter(
  ({ playbook, python }) => findDrift(playbook, python).status === "clean",
);
const sample = clean.filter((_, at) => at % every === 0);

const forgotten = [];
for (const habit of Object.keys(HABITS))
  forgotten.push([habit, ...(await measurerWithout(habit))(clean, (_, python) => python)]);
printTable(["Habit switched off", ...HEADING], forgotten);

const styles = [
  ...Object.entries(RESTYLES).map(([name, style]) => [name, [style]] as const),
  ["all at once", Object.values(RESTYLES).toReversed()] as const,
];
printTable(
  ["Restyled and resealed", ...HEADING],
  styles.map(([name, own]) => [name, ...measure(sample, (playbook, python) => restyled(playbook, python, ...own))]),
);

// Outside git, `compile` can show that a graph was edited only by reading the old values back.
const planted = sample.flatMap(({ playbook, python }) =>
  Object.values(GRAPH_EDITS).map((edit) => ({ graph: edit(playbook), python })),
);
const later = [...pairsIn(join(corpusFolder(), "saves/changed/after"))];
const real = [...pairsIn(join(corpusFolder(), "saves/changed/before"))].flatMap(({ python }, at) =>
  at % every === 0 ? { graph: later[at]?.playbook, python } : [],
);
printTable(
  ["Graph changed under the seal", "Drift", "Replaced with no --force and no git"],
  Object.entries({ "planted edits": planted, "the next real save": real }).map(([name, cases]) => {
    const outcomes = cases.flatMap(({ graph, python }) => {
      const drift = graph && findDrift(resealed(graph, python), python);
      return drift?.status === "drift" ? notUnderstood(drift, python, () => []).length === 0 : [];
    });
    return [name, outcomes.length, percent(outcomes.filter(Boolean).length, outcomes.length)];
  }),
);
