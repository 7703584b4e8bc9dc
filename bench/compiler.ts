// How well the compiler and drift do on real playbooks: npm run bench -- compiler CORPUS
import { join } from "node:path";
import { adopt } from "../src/compile/adopt.ts";
import { compile } from "../src/compile/compile.ts";
import { describeDifference } from "../src/compile/describe-drift.ts";
import { findDrift } from "../src/compile/drift.ts";
import { compileLikeSaved } from "../src/compile/editor-state.ts";
import { savedKeyOrder } from "../src/compile/key-order.ts";
import { whyNotWritable } from "../src/compile/pair.ts";
import { soarJson } from "../src/playbook/json.ts";
import type { Playbook } from "../src/playbook/schema.ts";
import { sealOf } from "../src/playbook/seal.ts";
import { schemaLevel } from "../src/playbook/versions/releases.ts";
import { type CorpusPair, corpusFolder, pairsIn, percent, printTable } from "./corpus-files.ts";
import { GRAPH_EDITS, PYTHON_EDITS } from "./planted-edits.ts";

const corpus = corpusFolder();
const sealed = [...pairsIn(join(corpus, "sealed"))];

function withSeal(playbook: Playbook, hash: string | undefined): Playbook {
  return { ...playbook, coa: { ...playbook.coa, data: { ...playbook.coa.data, hash } } };
}

/** Only the key order comes from the saved Python; the dialect must follow from the JSON. */
function matchesUpToKeyOrder(playbook: Playbook, python: string): boolean {
  const compiled = compileLikeSaved(playbook, undefined);
  return (
    !whyNotWritable(compiled) &&
    compile(playbook, { ...compiled.state, keyOrder: savedKeyOrder(playbook, python) }).python === python
  );
}

const MEASURES: Record<string, (pair: CorpusPair) => boolean> = {
  "Up to key order": ({ playbook, python }) => matchesUpToKeyOrder(playbook, python),
  "Byte for byte": ({ playbook, python }) => compileLikeSaved(playbook, undefined).python === python,
  "Up to key order, no seal": ({ playbook, python }) => matchesUpToKeyOrder(withSeal(playbook, undefined), python),
  "Byte for byte, no seal": ({ playbook, python }) => compile(playbook).python === python,
  "Drift clean, seal spoiled": ({ playbook, python }) =>
    findDrift(withSeal(playbook, sealOf("")), python).status === "clean",
  "JSON saved as loaded": ({ playbook, json }) => soarJson(playbook, json) === json,
};

const results = sealed.map((pair) => ({ pair, passes: Object.values(MEASURES).map((measure) => measure(pair)) }));
const row = (label: string, own: typeof results) => [
  label,
  own.length,
  ...Object.keys(MEASURES).map((_, at) => percent(own.filter(({ passes }) => passes[at]).length, own.length)),
];
const schemas = [...new Set(sealed.map(({ playbook }) => playbook.coa.schema))].sort(
  (a, b) => schemaLevel(a) - schemaLevel(b),
);
printTable(
  ["Schema", "Playbooks", ...Object.keys(MEASURES)],
  [
    ...schemas.map((schema) =>
      row(
        schema,
        results.filter(({ pair }) => pair.playbook.coa.schema === schema),
      ),
    ),
    row("All", results),
  ],
);

for (const { pair } of results.filter(({ passes }) => !passes[0])) {
  const [difference] = findDrift(pair.playbook, pair.python).differences;
  console.log(
    `miss: ${pair.stem}: ${difference ? describeDifference(difference) : "its dialect shows only in the saved Python"}`,
  );
}
for (const { pair } of results.filter(({ passes }) => !passes.at(-1)))
  console.log(`not in SOAR's JSON spelling: ${pair.stem}`);

for (const folder of ["unsealed", "converted"]) {
  const reasons = new Map<string, number>();
  for (const { playbook, python } of pairsIn(join(corpus, folder))) {
    const { status, reason } = findDrift(playbook, python);
    reasons.set(`${status}: ${reason}`, (reasons.get(`${status}: ${reason}`) ?? 0) + 1);
  }
  printTable([`Verdict in ${folder}/`, "Playbooks"], [...reasons]);
}

const clean = sealed.filter(({ playbook, python }) => findDrift(playbook, python).status === "clean");
const pythonRows = Object.entries(PYTHON_EDITS).map(([name, edit]) => {
  const tally = { planted: 0, caught: 0, kept: 0, wholeFile: 0 };
  for (const pair of clean) {
    const python = edit(pair.python);
    if (python === undefined) continue;
    const playbook = withSeal(pair.playbook, sealOf(python));
    const drift = findDrift(playbook, python);
    const { compiled, adoptions } = adopt(playbook, python, drift);
    const lines = (text: string) =>
      text
        .split("\n")
        .filter((line) => /^\s*[^\s#]/.test(line))
        .sort()
        .join("\n");
    tally.planted += 1;
    if (drift.status === "drift") tally.caught += 1;
    if (findDrift(compiled.playbook, compiled.python).status === "clean" && lines(compiled.python) === lines(python))
      tally.kept += 1;
    if (adoptions.some(({ as }) => as === "file")) tally.wholeFile += 1;
  }
  return [`Python: ${name}`, ...Object.values(tally)];
});
const graphRows = Object.entries(GRAPH_EDITS).map(([name, edit]) => {
  const verdicts = clean.flatMap(({ playbook, python }) => {
    const edited = edit(playbook);
    return edited ? findDrift(edited, python).status : [];
  });
  return [`Graph: ${name}`, verdicts.length, verdicts.filter((status) => status === "drift").length, "", ""];
});
printTable(
  ["Edit, under a good seal", "Planted", "Drift", "Clean and kept after adopting", "Of those, as a whole file"],
  [...pythonRows, ...graphRows],
);
