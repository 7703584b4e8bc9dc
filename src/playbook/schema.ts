// The stored shape of a playbook. These schemas only check: the parsed JSON itself is the model, so unlisted keys survive.
import type { ACTION_TYPES } from "./block-types/action.ts";
import type { BLOCK_TYPES, BlockType } from "./block-types/index.ts";
import { amount, type Checked, flag, list, number, record, string, tableOf, text, texts } from "./checks.ts";

export const NODE = record({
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
    output_spec: list(record({ ...port, datapaths: texts, deduplicate: flag })),
    data: record({
      nodes: tableOf(NODE),
      edges: list(edge),
      description: text,
      notes: text,
      hash: text,
      globalCustomCode: text,
      customCode: text,
    }),
  }),
});

type BlockByType = {
  [Type in BlockType]: Omit<Checked<typeof NODE>, "type" | "data"> & {
    type: Type;
    data: Checked<(typeof BLOCK_TYPES)[Type]["shape"]>;
  };
};
/** A node of the graph. A file from a newer SOAR may hold other types; `isKnownType` tells. */
export type Block<Type extends BlockType = BlockType> = BlockByType[Type];
export type ActionBlock = Block<keyof typeof ACTION_TYPES>;
export type Edge = Checked<typeof edge>;

type Stored = Checked<typeof DOCUMENT>;
/** The content of a playbook's `.json`. */
export type Playbook = Omit<Stored, "coa"> & {
  coa: Omit<Stored["coa"], "data"> & { data: Omit<Stored["coa"]["data"], "nodes"> & { nodes: Record<string, Block> } };
};
