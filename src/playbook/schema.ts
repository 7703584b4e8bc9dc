// The stored shape of a playbook. These schemas only check: the parsed JSON itself is the model, so unlisted keys survive.
import { type Check, type Checked, either, is, listOf, maybe, record, tableOf } from "./checks.ts";

const string = is<string>("text", (value) => typeof value === "string");
const text = maybe(string);
const flag = maybe(is<boolean>("true or false", (value) => typeof value === "boolean"));
const number = maybe(is<number>("a number", (value) => typeof value === "number"));
const amount = maybe(
  is<number | string>("a number", (value) => typeof value === "number" || typeof value === "string"),
);
const scalar = maybe(is<string | number | boolean>("a single value", (value) => typeof value !== "object"));
const list = <Item>(item: Check<Item>) => maybe(listOf(item));
const table = <Item>(item: Check<Item>) => maybe(tableOf(item));
const texts = list(text);

const comparison = record({ param: scalar, op: text, value: scalar });
const condition = record({
  comparisons: list(comparison),
  conditionIndex: number,
  conditionKey: text,
  customName: text,
  logic: text,
  type: text,
});

const loop = record({
  enabled: flag,
  conditions: list(condition),
  exitConditionEnabled: flag,
  exitLoopAfter: amount,
  exitAfterValue: amount,
  exitAfterUnit: text,
  pauseValue: amount,
  pauseUnit: text,
});

const advanced = record({
  customName: text,
  description: text,
  note: text,
  scope: text,
  notRequiredJoins: texts,
  delayTime: amount,
  reviewer: text,
  case_sensitive: flag,
  delimiter: text,
  delimiter_enabled: flag,
  drop_none: flag,
  separator: text,
  refreshNotableData: flag,
});

const inlineTemplate = record({ template: string, parameters: texts });
const pair = record({ name: scalar, value: scalar });
const actionValue = either(scalar, either(inlineTemplate, listOf(either(scalar, pair))));
const utilityField = record({ name: string, inputType: text, required: flag, hidden: flag });
const datapathList = { datapaths: texts, deduplicate: flag };

const common = { functionName: string, advanced: maybe(advanced), loop: maybe(loop) };
const action = record({
  ...common,
  action: text,
  actionType: text,
  connector: text,
  connectorConfigs: texts,
  parameters: table(actionValue),
  requiredParameters: list(either(string, record({ field: string, data_type: text }))),
});
const branching = record({ ...common, conditions: list(condition) });

/** The `data` of each block type. */
export const BLOCK_DATA = {
  start: record(common),
  end: record(common),
  action,
  enterpriseSecurity: action,
  missionControl: action,
  filter: branching,
  decision: branching,
  code: record({ ...common, inputParameters: texts, outputVariables: texts }),
  format: record({ ...common, template: text, parameters: texts }),
  utility: record({
    ...common,
    utilityType: text,
    customFunction: maybe(record({ name: text, repoName: text })),
    utilities: table(record({ fields: list(utilityField), refreshNotableData: flag })),
    values: table(table(either(scalar, listOf(scalar)))),
  }),
  playbook: record({
    ...common,
    playbookName: text,
    playbookRepo: amount,
    playbookRepoName: text,
    playbookType: text,
    synchronous: flag,
    inputs: table(record(datapathList)),
  }),
  prompt: record({
    ...common,
    approver: maybe(either(string, record({ type: text, value: text }))),
    hasExternalApprover: flag,
    message: text,
    parameters: texts,
    responseTime: amount,
    responses: list(
      record({ responsePrompt: text, responseType: text, responseOptions: list(scalar), required: flag }),
    ),
  }),
};

const node = record({
  id: string,
  type: string,
  x: number,
  y: number,
  data: record({ functionName: string }),
  userCode: text,
  customCode: text,
  joinCustomCode: text,
});

const edge = record({
  id: text,
  sourceNode: string,
  sourcePort: text,
  targetNode: string,
  targetPort: text,
  conditions: list(record({ index: number, conditionKey: text })),
});

const port = { name: string, description: text, contains: texts };

export const DOCUMENT = record({
  category: text,
  create_time: text,
  draft_mode: flag,
  labels: texts,
  tags: texts,
  coa: record({
    schema: string,
    version: text,
    python_version: amount,
    playbook_type: text,
    playbook_trigger: text,
    input_spec: list(record(port)),
    output_spec: list(record({ ...port, ...datapathList })),
    data: record({
      nodes: tableOf(node),
      edges: list(edge),
      description: text,
      notes: text,
      hash: text,
      globalCustomCode: text,
      customCode: text,
    }),
  }),
});

export type BlockType = keyof typeof BLOCK_DATA;
type BlockByType = {
  [Type in BlockType]: Omit<Checked<typeof node>, "type" | "data"> & {
    type: Type;
    data: Checked<(typeof BLOCK_DATA)[Type]>;
  };
};
/** A node of the graph. A file from a newer SOAR may hold other types; `isKnownType` tells. */
export type Block<Type extends BlockType = BlockType> = BlockByType[Type];
export type ActionBlock = Block<"action" | "enterpriseSecurity" | "missionControl">;
export type Edge = Checked<typeof edge>;
export type Condition = Checked<typeof condition>;
export type Comparison = Checked<typeof comparison>;
export type Loop = Checked<typeof loop>;
export type Scalar = Checked<typeof scalar>;
export type ActionValue = Checked<typeof actionValue>;
export type InlineTemplate = Checked<typeof inlineTemplate>;

type Stored = Checked<typeof DOCUMENT>;
/** The content of a playbook's `.json`. */
export type Playbook = Omit<Stored, "coa"> & {
  coa: Omit<Stored["coa"], "data"> & { data: Omit<Stored["coa"]["data"], "nodes"> & { nodes: Record<string, Block> } };
};

export function isKnownType(type: string): type is BlockType {
  return Object.hasOwn(BLOCK_DATA, type);
}
