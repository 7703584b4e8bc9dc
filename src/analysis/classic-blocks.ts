// What kind of block a function of a classic playbook is, and its settings, by the `phantom` calls that it makes.
import { stringValue } from "../languages/python/strings.ts";
import { elementsOf, type Node } from "../languages/python/tree.ts";
import type { Condition } from "../playbook/conditions.ts";
import type { PhantomCall } from "../playbook/phantom/calls.ts";
import type { Block } from "../playbook/schema.ts";
import type { ClassicValues } from "./classic-values.ts";
import { calleeName, descendantsOf } from "./statements.ts";

export interface ClassicFunction {
  name: string;
  node: Node;
  calls: PhantomCall[];
  values: ClassicValues;
}

type Settings = { type: Block["type"]; data: object };
type Reader = (call: PhantomCall, own: ClassicFunction) => Settings;

const STARTERS = new Map<string, Reader>([
  ["act", action],
  ["playbook", child],
  ["custom_function", customFunction],
  ["prompt", prompt],
  ["prompt2", prompt],
  ["task", prompt],
]);
/** What the editor puts around a block's own work. */
const PLUMBING = /^(debug|error|collect2?|get_(format|run)_data|get_container)$/;

export const isTest = ({ api }: PhantomCall) => api === "decision" || api === "condition";

/** A function that was edited to start several things counts as the first. */
export function settingsOf(own: ClassicFunction): Settings {
  const { name, node, calls, values } = own;
  if (name === "on_start" || name === "on_finish") return { type: name === "on_start" ? "start" : "end", data: {} };
  for (const call of calls) {
    const read = STARTERS.get(call.api);
    if (read) return read(call, own);
  }
  const tests = calls.filter(isTest);
  if (tests.length > 0) {
    // Early decisions call `condition` too, but only a filter saves its matches under a name.
    const type = tests.some(({ keywords }) => keywords.has("name")) ? "filter" : "decision";
    return { type, data: { conditions: tests.map((test) => conditionOf(test, values)) } };
  }
  const format = calls.find(({ api, keywords }) => api === "format" && stringValue(keywords.get("name")) === name);
  if (format) {
    const [template, parameters] = [format.keywords.get("template"), format.keywords.get("parameters")];
    return { type: "format", data: { template: values.text(template), parameters: values.texts(parameters) } };
  }
  const work = calls.filter(({ api }) => !PLUMBING.test(api));
  if (work.length === 0 || node.text.includes("Custom Code Start")) return code(own);
  const argumentsOf = (call: PhantomCall) =>
    Object.fromEntries(
      [...call.arguments].flatMap(([key, value]) => (key === "container" ? [] : [[key, values.text(value)]])),
    );
  const byApi = Object.fromEntries(work.map((call) => [call.api, argumentsOf(call)]));
  return { type: "utility", data: { utilityType: "api", values: byApi } };
}

function action({ arguments: given }: PhantomCall, own: ClassicFunction): Settings {
  const { values } = own;
  const data = {
    action: values.text(given.get("action")),
    connector: values.table(given.get("app")).name,
    connectorConfigs: values.texts(given.get("assets")),
    parameters: parametersOf(given.get("parameters"), own),
    advanced: { reviewer: values.text(given.get("reviewer")) || undefined },
  };
  return { type: "action", data };
}

function child({ arguments: given }: PhantomCall, { values }: ClassicFunction): Settings {
  const { repoName, name } = calleeIn(values.text(given.get("playbook")));
  const data = { playbookRepoName: repoName, playbookName: name, synchronous: given.has("callback") };
  return { type: "playbook", data };
}

function customFunction({ arguments: given }: PhantomCall, own: ClassicFunction): Settings {
  const callee = calleeIn(own.values.text(given.get("custom_function")));
  const values = { [callee.name]: parametersOf(given.get("parameters"), own) };
  return { type: "utility", data: { utilityType: "custom_function", customFunction: callee, values } };
}

function prompt({ arguments: given }: PhantomCall, { values }: ClassicFunction): Settings {
  const data = {
    approver: values.text(given.get("user")) || values.text(given.get("role")),
    message: values.text(given.get("message")),
    parameters: values.texts(given.get("parameters")),
  };
  return { type: "prompt", data };
}

function code({ name, calls, values }: ClassicFunction): Settings {
  const passed = (api: string, key: string) =>
    calls.flatMap((call) => (call.api === api && call.keywords.get(key)) || []);
  const saved = [...new Set(passed("save_run_data", "key").map((key) => values.text(key)))];
  const data = {
    inputParameters: passed("collect2", "datapath").flatMap((list) => values.texts(list)),
    outputVariables: saved.flatMap((key) => (key.startsWith(`${name}:`) ? key.slice(name.length + 1) : [])),
  };
  return { type: "code", data };
}

function conditionOf({ keywords }: PhantomCall, values: ClassicValues): Condition {
  const comparisons = elementsOf(values.resolved(keywords.get("conditions"))).map((comparison) => {
    const [param, op, value] = values.texts(comparison);
    return { param, op, value };
  });
  // A filter's empty conditions leave no code, so the name has the number that datapaths use.
  const customName = /condition_\d+$/.exec(values.text(keywords.get("name")))?.[0].replace("_", " ");
  return { comparisons, customName, logic: values.text(keywords.get("logical_operator")) || "or" };
}

/** The first set of parameters that the function makes, without the `context` that the editor adds. */
function parametersOf(list: Node | undefined, { node, values }: ClassicFunction): Record<string, string> {
  const appended = descendantsOf(node).find((call) => calleeName(call) === `${list?.text}.append`);
  const first = elementsOf(values.resolved(list))[0] ?? appended?.child("ArgList")?.children[1];
  const { context: _, ...parameters } = values.table(values.resolved(first));
  return parameters;
}

function calleeIn(reference: string): { repoName: string; name: string } {
  const [, repoName = "local", name = reference] = /^([^/]+)\/(.+)$/s.exec(reference) ?? [];
  return { repoName, name };
}
