import { ALERTS, MISCONFIGURATIONS, VULNERABILITIES } from "../../sentinelone/kinds.ts";
import { CVE_TOOLS } from "./cve.ts";
import { DATA_LAKE_TOOLS } from "./data-lake.ts";
import { INVENTORY_TOOLS } from "./inventory.ts";
import { INVESTIGATE_PROMPT } from "./investigate.ts";
import { INVESTIGATION_REPORT, recordTools } from "./records.ts";
import { THREAT_INTEL_TOOLS } from "./threat-intel.ts";
import { TIME_TOOLS } from "./time.ts";

export default [
  ...recordTools(ALERTS),
  INVESTIGATION_REPORT,
  ...recordTools(MISCONFIGURATIONS),
  ...recordTools(VULNERABILITIES),
  ...INVENTORY_TOOLS,
  ...DATA_LAKE_TOOLS,
  ...THREAT_INTEL_TOOLS,
  ...CVE_TOOLS,
  ...TIME_TOOLS,
  INVESTIGATE_PROMPT,
];
