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
import validations from "./validate.ts";
import versions from "./versions.ts";

export default [
  explainRun,
  ...versions,
  ...graphViews,
  ...comparisons,
  ...validations,
  ...capabilities,
  checkDatapath,
  saveLayout,
  saveCatalogue,
  ...transfers,
  diagnosis,
];
