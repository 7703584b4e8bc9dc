import { usesName } from "../../languages/python/read.ts";
import { isInlineTemplate } from "../../playbook/block-types/action.ts";
import { approverName } from "../../playbook/block-types/prompt.ts";
import { calleeOf, isAction } from "../../playbook/blocks.ts";
import type { Condition } from "../../playbook/conditions.ts";
import { filledComparisons } from "../../playbook/conditions.ts";
import type { Graph } from "../../playbook/graph.ts";
import type { JsonPath } from "../../playbook/json.ts";
import { blockPath } from "../../playbook/references.ts";
import type { ActionBlock, Block } from "../../playbook/schema.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const emptyField: Rule = {
  name: "empty-field",
  summary: "A block lacks something that it cannot run without.",
  why: "The editor saves half-finished blocks. They fail or do nothing when a run reaches them.",
  *check({ graph, compiled }) {
    for (const { block, text } of compiled.sections) {
      const hasOldList = block && isAction(block) && typeof block.data.requiredParameters?.[0] === "string";
      if (!hasOldList || block.customCode || !text.includes('"undefined": "",')) continue;
      const message =
        "the editor sends `undefined` in place of a required parameter that is empty; choose the action again";
      yield { message, block, at: { jsonPath: blockPath(block, "data", "requiredParameters") }, uncertain: true };
    }
    for (const block of graph.blocks) {
      for (const { what, path, uncertain } of gapsIn(block, graph)) {
        // Custom code can fill in what the form left out.
        const key = String(path.at(-1));
        const code = block.userCode ?? "";
        const setsParameters = usesName(code, "parameters");
        if (block.customCode || ((setsParameters || usesName(code, "template")) && code.includes(key))) continue;
        yield {
          message: `${what}; fill it in`,
          block,
          at: { jsonPath: blockPath(block, "data", ...path) },
          uncertain: uncertain || setsParameters,
        };
      }
    }
  },
};

interface Gap {
  what: string;
  path: JsonPath;
  uncertain?: boolean;
}

const isBlank = (value: unknown) => (Array.isArray(value) ? value.length === 0 : String(value ?? "").trim() === "");

function* gapsIn(block: Block, graph: Graph): Iterable<Gap> {
  if (isAction(block)) yield* gapsInAction(block);
  else if (block.type === "utility") yield* gapsInUtility(block);
  else if (block.type === "prompt") yield* gapsInPrompt(block);
  else if (block.type === "filter" || block.type === "decision")
    yield* gapsInConditions(block.data.conditions ?? [], (index) => graph.successors(block, index).length > 0);
  else if (block.type === "format" && isBlank(block.data.template))
    yield { what: "the template is empty", path: ["template"] };
  else if (block.type === "playbook" && isBlank(block.data.playbookName))
    yield { what: "no playbook is chosen", path: ["playbookName"] };
}

function* gapsInAction(block: ActionBlock): Iterable<Gap> {
  const { action, connectorConfigs, parameters, requiredParameters: required } = block.data;
  if (isBlank(action)) return yield { what: "no action is chosen", path: ["action"] };
  if ((connectorConfigs ?? []).every(isBlank)) yield { what: "no asset is chosen", path: ["connectorConfigs"] };
  for (const entry of required ?? []) {
    // A box that is not ticked is not stored.
    if (typeof entry !== "string" && entry.data_type === "boolean") continue;
    const name = typeof entry === "string" ? entry : entry.field;
    const value = parameters?.[name];
    if (isBlank(isInlineTemplate(value) ? value.template : value))
      yield {
        what: `the required parameter ${quoted(name)} is empty`,
        path: ["parameters", name],
        uncertain: hasDefault(entry),
      };
  }
}

function* gapsInUtility(block: Block<"utility">): Iterable<Gap> {
  const { utilityType, utilities, values } = block.data;
  if (utilityType === "custom_function") {
    if (!calleeOf(block)) yield { what: "no custom function is chosen", path: ["customFunction"] };
    return;
  }
  if (isBlank(Object.keys(values ?? {}))) yield { what: "no function or API call is chosen", path: ["values"] };
  for (const [api, given] of Object.entries(values ?? {})) {
    for (const { name, required, hidden } of utilities?.[api]?.fields ?? []) {
      // Some editors store an owner in two parts, `user.type` and `user.value`.
      if (required && !hidden && isBlank(given?.[name] ?? given?.[`${name}.value`]))
        yield { what: `the required argument ${quoted(name)} of ${api} is empty`, path: ["values", api, name] };
    }
  }
}

function* gapsInPrompt({ data }: Block<"prompt">): Iterable<Gap> {
  if (!data.hasExternalApprover && isBlank(approverName(data)))
    yield { what: "no approver is chosen", path: ["approver"] };
  if (isBlank(data.message)) yield { what: "the message is empty", path: ["message"], uncertain: true };
}

function* gapsInConditions(conditions: Condition[], leadsOn: (index: number) => boolean): Iterable<Gap> {
  if (conditions.length === 0) yield { what: "there is no condition", path: ["conditions"] };
  for (const [index, condition] of conditions.entries()) {
    if (condition.type === "else") continue;
    const filled = filledComparisons(condition);
    const path = ["conditions", index];
    if (filled.length === 0)
      yield { what: `condition ${index + 1} is empty, so its branch never runs`, path, uncertain: !leadsOn(index) };
    else if (filled.some(({ op }) => isBlank(op))) yield { what: `condition ${index + 1} lacks an operator`, path };
    else if (filled.some(({ param }) => isBlank(param)))
      yield { what: `condition ${index + 1} has nothing on its left side`, path, uncertain: true };
  }
}

/** An app may fall back on its default, as Splunk's does for an emptied `command`. */
function hasDefault(entry: string | object): boolean {
  return typeof entry === "object" && "default" in entry && !isBlank(entry.default);
}
