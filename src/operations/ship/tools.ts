// The commands under `soarctl soar`.
import capabilities from "./capabilities.ts";
import saveCatalogue from "./catalogue.ts";
import comparisons from "./comparisons.ts";
import checkDatapath from "./datapath.ts";
import explainRun from "./explain-run.ts";
import graphViews from "./graph-views.ts";
import identity from "./identity.ts";
import saveLayout from "./save-layout.ts";
import verdicts from "./verdicts.ts";

export default [
  explainRun,
  ...identity,
  ...graphViews,
  ...comparisons,
  ...verdicts,
  ...capabilities,
  checkDatapath,
  saveLayout,
  saveCatalogue,
];
