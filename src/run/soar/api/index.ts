// The simulated `phantom.rules`. A name that starts with an underscore is the other half of a function in the shim.
import type { JsonObject } from "../../../platform/json.ts";
import { didYouMean } from "../../../platform/text.ts";
import { PHANTOM_FUNCTIONS } from "../../../playbook/phantom/functions.ts";
import type { PlaybookRun } from "../playbook-run.ts";
import { CannotRun, PythonError } from "../stops.ts";
import { writeElsewhere } from "../unlisted.ts";
import { ACTIONS } from "./actions.ts";
import { BRANCHING } from "./branching.ts";
import { CALLEES } from "./callees.ts";
import { CONTAINERS } from "./containers.ts";
import { LISTS } from "./lists.ts";
import { PLATFORM } from "./platform.ts";
import { PROMPTS } from "./prompts.ts";
import { READING } from "./reading.ts";
import { REQUESTS } from "./requests.ts";
import { STORAGE } from "./storage.ts";

const PARTS = [ACTIONS, BRANCHING, CALLEES, CONTAINERS, LISTS, PLATFORM, PROMPTS, READING, REQUESTS, STORAGE];
const API = new Map(PARTS.flatMap((part) => Object.entries(part)));

const NOT_IN_CUSTOM_FUNCTIONS = new Set(
  `act playbook custom_function _prompt task condition decision completed discontinue check_list save_run_data
  get_summary get_raw_data get_assets get_apps get_extra_data save_data get_data save_object get_object clear_object
  set_action_limit set_parent_handle`.split(/\s+/),
);

export function callApi(run: PlaybookRun, name: string, positional: unknown[], keywords: JsonObject): unknown {
  if (run.isInCustomFunction && NOT_IN_CUSTOM_FUNCTIONS.has(name))
    throw new PythonError("RuntimeError", `phantom.${name.replace(/^_/, "")} cannot be called in a custom function`);
  const api = API.get(name);
  if (!api) {
    const hint = PHANTOM_FUNCTIONS.has(name) ? "" : didYouMean(name, PHANTOM_FUNCTIONS);
    throw new CannotRun(`phantom.${name} is not simulated.${hint}`);
  }
  for (const [at, value] of positional.entries()) {
    const parameter = api.parameters[at];
    if (parameter === undefined) break;
    if (Object.hasOwn(keywords, parameter))
      throw new PythonError("TypeError", `${name}() got multiple values for argument '${parameter}'`);
    keywords[parameter] = value;
  }
  const written = writeElsewhere(name, keywords, run.instance.records);
  if (written) run.instance.journal.unlisted.elsewhere.push(written);
  return api.answer(keywords, run);
}
