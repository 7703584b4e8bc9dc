// A block's settings, as its saved function has them. They are only ever used to see whether they compile to that function again.
import type { JsonObject } from "../../platform/json.ts";
import type { BlockType } from "../../playbook/block-types/index.ts";
import type { Block } from "../../playbook/schema.ts";
import type { Meaning } from "./function-meaning.ts";
import { isTest, itemsIn, NONE, type Term, unwrapped } from "./terms.ts";

type Arguments = Record<string, Term | undefined>;
type Reader = (saved: Meaning, block: Block) => JsonObject;

function callsTo({ steps }: Meaning, name: RegExp): (Arguments & { self: Term })[] {
  const calls = steps.map((step) => unwrapped(step).value).filter(({ value }) => name.test(value));
  return calls.map((call) => ({ ...Object.fromEntries(call.parts), self: call }));
}

const callTo = (saved: Meaning, name: RegExp): Arguments => callsTo(saved, name)[0] ?? {};
const unedited = (value: Term): Term => (value.kind === "edited" ? unedited(value.parts.get("before") as Term) : value);

/** As a person would have typed it into the editor. */
function typed(given: Term | undefined): unknown {
  if (!given) return undefined;
  const value = unedited(given);
  const items = itemsIn(value);
  if (value.kind === "list")
    return items.length === 1 && ["each", "first"].includes(items[0]?.kind ?? "") ? typed(items[0]) : items.map(typed);
  if (value.kind === "each") return typed(unwrapped(value).value);
  if (value.kind === "dict" || value.kind === "call") return entriesOf(value, typed);
  return value.key === NONE.key ? null : value.value;
}

function entriesOf(whole: Term | undefined, read: (value: Term, key: string) => unknown): JsonObject {
  const entries = [...(whole ? unedited(whole).parts : [])].filter(
    ([key]) => key !== (whole?.kind === "call" ? "container" : "context"),
  );
  return Object.fromEntries(entries.map(([key, value]) => [key, read(value, key)]));
}

const flag = (value: Term | undefined) => value && value.value === "True";
const asList = (value: unknown) => (Array.isArray(value) ? value : [value]);

function rowOf(parameters: Term | undefined) {
  const [row] = itemsIn(parameters && unedited(parameters));
  return row ? unwrapped(row) : { value: undefined, circumstances: [] };
}

function splitName(whole: Term | undefined): [repository: string, name: string] {
  const [repository = "", ...rest] = String(typed(whole)).split("/");
  return [repository, rest.join("/")];
}

/** One of a child's inputs, or of the playbook's outputs. */
function portOf(given: Term): JsonObject {
  const value = unedited(given);
  if (value.value !== "phantom.concatenate") return { datapaths: asList(typed(value)) };
  return {
    datapaths: [...value.parts].flatMap(([name, part]) => (name === "dedup" ? [] : [typed(part)])),
    deduplicate: value.parts.has("dedup"),
  };
}

function formatOptions({ separator, drop_none }: Arguments): JsonObject {
  return { separator: typed(separator), drop_none: flag(drop_none) };
}

const readAction: Reader = (saved) => {
  const { action, assets, reviewer, parameters } = callTo(saved, /^phantom\.act$/);
  const { value: row, circumstances } = rowOf(parameters);
  const tested = circumstances.filter((one) => isTest(one, "is set")).flatMap(itemsIn);
  const required = [...(row?.parts ?? [])].filter(([, value]) => tested.some(({ key }) => key === value.key));
  return {
    action: typed(action),
    connectorConfigs: typed(assets),
    parameters: entriesOf(row, typed),
    requiredParameters: required.map(([field]) => ({ field })),
    advanced: { reviewer: typed(reviewer) },
  };
};

const readBranches: Reader = (saved, block) => {
  const calls = callsTo(saved, /^phantom\.(condition|decision)$/);
  const conditions = calls.map(({ conditions, logical_operator }, at) => ({
    type: at > 0 && block.type === "decision" ? "elif" : "if",
    logic: typed(logical_operator),
    comparisons: itemsIn(conditions).map((row) => {
      const [param, op, value] = itemsIn(row).map((side) => typed(side) ?? "None");
      return { param, op, value };
    }),
  }));
  const { case_sensitive, delimiter = NONE } = calls[0] ?? ({} as Arguments);
  const advanced = {
    case_sensitive: flag(case_sensitive),
    delimiter: typed(delimiter),
    delimiter_enabled: delimiter.kind === "text",
  };
  return { conditions, advanced };
};

const READERS: Partial<Record<BlockType, Reader>> = {
  action: readAction,
  enterpriseSecurity: readAction,
  missionControl: readAction,
  filter: readBranches,
  decision: readBranches,
  format(saved) {
    const call = callTo(saved, /^phantom\.format$/);
    return { template: typed(call.template), parameters: typed(call.parameters), advanced: formatOptions(call) };
  },
  code(saved) {
    const keys = callsTo(saved, /^phantom\.save_run_data$/).map(({ key }) => String(typed(key)));
    const recorded = keys.flatMap((key) => /^\w+__inputs:\d+:(.*)$/s.exec(key)?.[1] ?? []);
    const literals = saved.unused.filter(({ kind, key }) => (kind === "text" || kind === "word") && key !== NONE.key);
    return {
      inputParameters: recorded.length > 0 ? recorded : [...saved.reading.datapaths, ...literals.map(typed)],
      outputVariables: keys.flatMap((key) => /^\w+:(\w+)$/.exec(key)?.[1] ?? []),
    };
  },
  playbook(saved) {
    const { playbook, inputs, name } = callTo(saved, /^phantom\.playbook$/);
    const [playbookRepoName, playbookName] = splitName(playbook);
    return {
      playbookRepoName,
      playbookName,
      synchronous: name !== undefined,
      inputs: entriesOf(inputs, portOf),
      playbookType: inputs && "data",
    };
  },
  utility(saved) {
    const { custom_function: callee, parameters } = callTo(saved, /^phantom\.custom_function$/);
    if (!callee) {
      const calls = callsTo(saved, /^phantom\.(?!get_container$)/);
      const values = calls.map(({ self, container }) => [
        self.value.slice("phantom.".length),
        { ...entriesOf(self, typed), _internal: container ? ["container"] : [] },
      ]);
      const refreshNotableData = callsTo(saved, /^phantom\.get_container$/).length > 0;
      return { utilityType: "api", values: Object.fromEntries(values), advanced: { refreshNotableData } };
    }
    const [repoName, name] = splitName(callee);
    const row = rowOf(parameters).value;
    const fields = [...(row?.parts ?? [])].map(([name, { kind }]) => ({
      name,
      inputType: kind === "list" ? "list" : "item",
    }));
    return {
      utilityType: "custom_function",
      customFunction: { repoName, name },
      values: { [name]: entriesOf(row, typed) },
      utilities: { [name]: { fields } },
    };
  },
  prompt(saved) {
    const call = callTo(saved, /^phantom\.prompt2$/);
    const [user, role] = [call.user, call.role].map((who) => (who?.kind === "text" ? who.value : undefined));
    const responses = itemsIn(call.response_types).map((question) => {
      const { type, required, choices, min, max } = Object.fromEntries(question.parts.get("options")?.parts ?? []);
      const responseOptions = typed(choices) ?? [typed(min), typed(max)];
      return {
        responsePrompt: typed(question.parts.get("prompt")),
        responseType: typed(type),
        required: flag(required),
        responseOptions,
      };
    });
    return {
      ...((user ?? role) !== undefined && {
        approver: user === undefined ? { type: "role", value: role } : { type: "user", value: user },
      }),
      message: typed(call.message),
      parameters: typed(call.parameters),
      responseTime: typed(call.respond_in_mins),
      responses,
      advanced: formatOptions(call),
    };
  },
};

export function settingsReadBack(block: Block, saved: Meaning): Block["data"] {
  const { advanced, ...own } = READERS[block.type]?.(saved, block) ?? {};
  const scopes = [...saved.steps.map((step) => unwrapped(step).value), ...saved.assigned].map(({ parts }) =>
    parts.get("scope"),
  );
  const scope = scopes.find(Boolean)?.value;
  return { ...block.data, ...own, advanced: { ...block.data.advanced, scope, ...(advanced as JsonObject) } };
}

export function outputsReadBack(saved: Meaning): JsonObject[] {
  const { output } = callTo(saved, /^phantom\.save_playbook_output_data$/);
  return Object.values(entriesOf(output, (value, name) => ({ name, ...portOf(value) }))) as JsonObject[];
}
