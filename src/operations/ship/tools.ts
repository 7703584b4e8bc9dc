// The commands under `soarctl soar`.
import comparisons from "../instance-comparisons.ts";
import capabilities from "./capabilities.ts";
import saveCatalogue from "./catalogue.ts";
import checkDatapath from "./datapath.ts";
import { diagnosis } from "./doctor.ts";
import explainRun from "./explain-run.ts";
import graphViews from "./graph-views.ts";
import saveLayout from "./save-layout.ts";
import transfers from "./transfer.ts";
import verdicts from "./validate.ts";
import identity from "./versions.ts";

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
  ...transfers,
  diagnosis,
];
