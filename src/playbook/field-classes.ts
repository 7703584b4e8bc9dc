// The one table that says what each JSON field means to a reviewer. A field that is not listed is behaviour.

import { isObject } from "../platform/json.ts";
import { isUnary } from "./conditions.ts";
import type { JsonPath } from "./json.ts";
import type { Block, Playbook } from "./schema.ts";

/**
 * - `noise` is rewritten by any save.
 * - `layout` is where a block sits.
 * - `bookkeeping` is what the editor remembers and the Python never uses.
 * - `notes` are for people.
 */
export type FieldClass = "noise" | "layout" | "bookkeeping" | "notes" | "behaviour";

export const DEFAULT_USER_CODE = "\n    # Write your custom code here...\n\n";

/** `exact` is behaviour where an empty value differs from none. `*` stands for any other key or index. */
type Rule = FieldClass | "exact" | { [key: string]: Rule } | ((value: unknown, parent: Fields) => Rule);
type Fields = Record<string, unknown>;

const onlyIf =
  (matters: (parent: Fields) => unknown, rule: Rule): Rule =>
  (_value, parent) =>
    matters(parent) ? rule : "bookkeeping";

const unless =
  (unset: unknown): Rule =>
  (value) =>
    value === unset ? "bookkeeping" : "behaviour";

const COMPARISON: Rule = {
  comparisonKey: "bookkeeping",
  conditionIndex: "bookkeeping",
  param: "exact",
  value: onlyIf(({ op }) => !isUnary(op as string | undefined), "exact"),
};

const CONDITIONS: Rule = {
  "*": {
    comparisons: onlyIf(({ type }) => type !== "else", { "*": COMPARISON }),
    conditionIndex: "bookkeeping",
    conditionKey: "bookkeeping",
    customName: "notes",
    display: "bookkeeping",
  },
};

const ARGUMENTS: Rule = { "*": "exact" };
const INLINE_TEMPLATE: Rule = { functionId: "bookkeeping", template: "exact" };

/** The editor keeps the values of a custom function that was chosen earlier. */
const VALUES: Rule = (_values, { utilityType, customFunction }) =>
  utilityType === "custom_function" && isObject(customFunction)
    ? { "*": "bookkeeping", [String(customFunction.name)]: ARGUMENTS }
    : { "*": (call) => (isObject(call) && Object.keys(call).length > 0 ? ARGUMENTS : "exact") };

const BLOCK: Rule = {
  errors: "noise",
  warnings: "noise",
  x: "layout",
  y: "layout",
  id: "bookkeeping",
  tab: "bookkeeping",
  userCode: unless(DEFAULT_USER_CODE),
  data: {
    advanced: {
      customName: "notes",
      description: "notes",
      note: "notes",
      customNameId: "bookkeeping",
      join: "bookkeeping",
      delimiter: "exact",
      separator: "exact",
      scope: unless("default"),
      delayTime: unless(0),
    },
    conditions: CONDITIONS,
    loop: (loop) =>
      isObject(loop) && loop.enabled
        ? { conditions: onlyIf(({ exitConditionEnabled }) => exitConditionEnabled, CONDITIONS) }
        : "bookkeeping",
    inputs: ARGUMENTS,
    parameters: { "*": (value) => (isObject(value) ? INLINE_TEMPLATE : "exact") },
    values: VALUES,
    utilities: "bookkeeping",
    customDatapaths: "bookkeeping",
    functionId: "bookkeeping",
    id: "bookkeeping",
    nestedNodeChildren: onlyIf(({ hasExternalApprover }) => hasExternalApprover, "behaviour"),
    nestedNodeParent: "bookkeeping",
    selectMore: "bookkeeping",
    tab: "bookkeeping",
  },
};

const EDGE: Rule = {
  id: "bookkeeping",
  sourcePort: "bookkeeping",
  targetPort: "bookkeeping",
  conditions: { "*": { conditionKey: "bookkeeping" } },
};

const PORTS: Rule = { "*": { description: "notes", metadata: "bookkeeping" } };

/** Tags are behaviour because dispatching playbooks choose what to run by tag. */
const DOCUMENT: Rule = {
  create_time: "noise",
  category: "notes",
  coa: {
    input_spec: PORTS,
    output_spec: PORTS,
    data: {
      hash: "noise",
      origin: "bookkeeping",
      description: "notes",
      notes: "notes",
      globalCustomCode: "exact",
      nodes: { "*": BLOCK },
      edges: { "*": EDGE },
    },
  },
};

/** The class of the field at a path from the root of a document. */
export function classOf(document: unknown, path: JsonPath): FieldClass {
  let rule = DOCUMENT;
  let value = document;
  for (const key of path) {
    const parent = (value ?? {}) as Fields;
    value = parent[key];
    rule = ruleFor(rule, String(key), parent);
  }
  return typeof rule === "string" && rule !== "exact" ? rule : "behaviour";
}

/** A copy with only notes and behaviour, and without empty values that mean "not set". Paths are kept. */
export function essenceOfSettings(playbook: Playbook): Fields {
  return (essence(settingsOf(playbook), DOCUMENT) ?? {}) as Fields;
}

/**
 * As `essenceOfSettings`, for a block. Two fields are reduced to what they mean: the optional joins to the sorted names
 * of their blocks, and a custom function's form (`utilities`) to the sorted names of its list inputs.
 */
export function essenceOfBlock(playbook: Playbook, block: Block): Fields {
  const data: Fields = { ...block.data };
  const { advanced } = block.data;
  if (advanced?.notRequiredJoins?.length) {
    const listed = new Set(advanced.notRequiredJoins);
    const optional = Object.values(playbook.coa.data.nodes).filter(
      (other) => listed.has(other.id) || listed.has(other.data.functionName),
    );
    data.advanced = { ...advanced, notRequiredJoins: optional.map((other) => other.data.functionName).sort() };
  }
  const kept = essence({ ...block, data }, BLOCK) as { data: Fields };
  const form = block.type === "utility" ? block.data.utilities?.[block.data.customFunction?.name ?? ""] : undefined;
  const lists = (form?.fields ?? []).filter(({ inputType }) => inputType === "list").map(({ name }) => name);
  if (lists.length > 0) kept.data.utilities = lists.sort();
  return kept;
}

export function essenceOfEdge(edge: unknown): Fields {
  return essence(edge, EDGE) as Fields;
}

/** The document without its blocks and edges. */
export function settingsOf({ coa, ...top }: Playbook): Fields {
  const { nodes: _nodes, edges: _edges, ...data } = coa.data;
  return { ...top, coa: { ...coa, data } };
}

function ruleFor(rule: Rule, key: string, parent: Fields): Rule {
  if (typeof rule !== "object") return rule;
  const child = (Object.hasOwn(rule, key) ? rule[key] : rule["*"]) ?? "behaviour";
  return typeof child === "function" ? child(parent[key], parent) : child;
}

function essence(value: unknown, rule: Rule): unknown {
  if (rule === "exact") return value;
  if (rule === "noise" || rule === "layout" || rule === "bookkeeping") return undefined;
  if (typeof value !== "object") return value === "" ? undefined : value;
  if (value === null) return undefined;
  const parent = value as Fields;
  const partAt = (key: string) => essence(parent[key], ruleFor(rule, key, parent));
  if (Array.isArray(value)) return value.length > 0 ? value.map((_, at) => partAt(String(at)) ?? null) : undefined;
  const kept: [string, unknown][] = [];
  for (const key in value) {
    const part = partAt(key);
    if (part !== undefined) kept.push([key, part]);
  }
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}
