import { APP_TOOLS } from "./apps.ts";
import { ARTIFACT_TOOLS } from "./artifacts.ts";
import { CONTAINER_TOOLS } from "./containers.ts";
import contractCheck from "./contract-check.ts";
import { CUSTOM_LIST_TOOLS } from "./custom-lists.ts";
import { toolset } from "./define.ts";
import { FUNCTION_TOOLS } from "./functions.ts";
import { GUIDANCE } from "./guidance.ts";
import { NOTE_TOOLS } from "./notes.ts";
import { PLAYBOOK_TOOLS } from "./playbooks.ts";
import { RAW_TOOLS } from "./raw.ts";
import { RUN_CONTROL_TOOLS } from "./run-control.ts";
import { RUN_START_TOOLS } from "./run-start.ts";
import { RUN_TOOLS } from "./runs.ts";
import { SYSTEM_TOOLS } from "./system.ts";
import { USER_TOOLS } from "./users.ts";
import { VOCABULARY_TOOLS } from "./vocabulary.ts";

export default [
  ...toolset("soar-cases", [...CONTAINER_TOOLS, ...ARTIFACT_TOOLS, ...NOTE_TOOLS]),
  ...toolset("soar-runs", [...RUN_TOOLS, ...RUN_START_TOOLS, ...RUN_CONTROL_TOOLS]),
  ...toolset("soar-content", [...PLAYBOOK_TOOLS, ...FUNCTION_TOOLS, ...APP_TOOLS]),
  ...toolset("soar-lists", CUSTOM_LIST_TOOLS),
  ...toolset("soar-admin", [...SYSTEM_TOOLS, ...VOCABULARY_TOOLS, ...USER_TOOLS]),
  ...toolset("soar-raw", RAW_TOOLS),
  ...GUIDANCE,
  contractCheck,
];
