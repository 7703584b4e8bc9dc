// Where a playbook names one of the instance's own terms: a role, user, status, severity or workbook.
import { readPython } from "../../languages/python/read.ts";
import { stringValue } from "../../languages/python/strings.ts";
import { isOwner } from "../../playbook/block-types/utility.ts";
import { conditionsOf } from "../../playbook/blocks.ts";
import { parseDatapath } from "../../playbook/datapath.ts";
import type { JsonPath } from "../../playbook/json.ts";
import { phantomCallsIn } from "../../playbook/phantom/calls.ts";
import { blockPath } from "../../playbook/references.ts";
import type { Block } from "../../playbook/schema.ts";
import { inCode } from "../reports.ts";
import type { Report, Subject } from "../rule.ts";
import type { Terms } from "./catalogue.ts";
import { choices, type LiveRule } from "./instance.ts";

interface Mention {
  /** The first is what it is reported as. Early editors stored a user and a role alike. */
  kinds: Terms[];
  name: unknown;
  place: Omit<Report, "message">;
}

const APPROVER = { user: ["users", "roles"], role: ["roles"] } satisfies Record<string, Terms[]>;

/** By `phantom` function and argument. */
const ARGUMENTS = new Map<string, Record<string, Terms[]>>([
  ["set_status", { status: ["statuses"] }],
  ["set_severity", { severity: ["severities"] }],
  ["promote", { template: ["workbooks"] }],
  ["add_workbook", { workbook_id: ["workbooks"] }],
  ["set_owner", APPROVER],
  ["prompt", APPROVER],
  ["prompt2", APPROVER],
]);
const CALLS = new RegExp(`phantom\\.(${[...ARGUMENTS.keys()].join("|")})\\(`);

const TESTED = new Map<unknown, Terms>([
  ["container:status", "statuses"],
  ["container:severity", "severities"],
  ["artifact:*.severity", "severities"],
]);

/** Nothing, an id, or someone whom the run works out. */
const NO_NAME = /^(\s*|\d+|container_owner|launching_user)$/;

/** The check of one kind of term. SOAR is not known to mind their case. */
export function unknownTerms(kind: Terms, noun: string): LiveRule["check"] {
  return function* (subject, { catalogue }) {
    for (const { kinds, name, place } of mentionsIn(subject)) {
      if (kinds[0] !== kind || typeof name !== "string" || NO_NAME.test(name) || parseDatapath(name)) continue;
      if (kinds.some((one) => !catalogue[one])) continue;
      const known = kinds.flatMap((one) => catalogue[one] ?? []);
      if (known.some((term) => term.toLowerCase() === name.toLowerCase())) continue;
      yield {
        ...place,
        message: `${catalogue.instance} has no ${noun} "${name}"${choices(name, known, "create it, or choose another")}`,
      };
    }
  };
}

function* mentionsIn({ graph, code }: Subject): Iterable<Mention> {
  for (const block of graph.blocks) if (!block.customCode) yield* mentionsInBlock(block);
  for (const snippet of code.snippets) {
    for (const { api, arguments: given } of phantomCallsIn(readPython(snippet.text, CALLS))) {
      for (const [at, [argument, kinds]] of Object.entries(ARGUMENTS.get(api) ?? {}).entries()) {
        // These take the container first.
        const node = given.get(argument) ?? (at === 0 && !api.startsWith("prompt") ? given.get("1") : undefined);
        // The line may never run.
        if (node) yield { kinds, name: stringValue(node), place: inCode(snippet, node.from, "", true) };
      }
    }
  }
}

function* mentionsInBlock(block: Block): Iterable<Mention> {
  const mention = (kinds: Terms[], name: unknown, path: JsonPath, uncertain?: boolean): Mention => ({
    kinds,
    name,
    place: { block, at: { jsonPath: blockPath(block, "data", ...path) }, uncertain },
  });
  const typed = (type: unknown): Terms[] => [type === "role" ? "roles" : "users"];
  yield mention(APPROVER.user, block.data.advanced?.reviewer, ["advanced", "reviewer"]);

  if (block.type === "prompt" && !block.data.hasExternalApprover) {
    const { approver } = block.data;
    if (typeof approver === "string") yield mention(APPROVER.user, approver, ["approver"]);
    else yield mention(typed(approver?.type), approver?.value, ["approver", "value"]);
  }
  const calls = block.type === "utility" && block.data.utilityType !== "custom_function" ? block.data.values : {};
  for (const [api, given] of Object.entries(calls ?? {})) {
    for (const [argument, kinds] of Object.entries(ARGUMENTS.get(api) ?? {})) {
      const value = given?.[argument];
      // Some editors store an owner in two parts.
      const owner = isOwner(value) ? value : { type: given?.[`${argument}.type`], value: given?.[`${argument}.value`] };
      const path = ["values", api, argument];
      yield owner.value ? mention(typed(owner.type), owner.value, path) : mention(kinds, value, path);
    }
  }
  for (const [index, { comparisons, type }] of conditionsOf(block).entries()) {
    for (const [at, { param, op, value }] of (comparisons ?? []).entries()) {
      const kind = TESTED.get(param) ?? TESTED.get(value);
      if (!kind || type === "else" || (op !== "==" && op !== "!=")) continue;
      // A test for what no case can be is a dead branch, and fails nothing.
      yield mention([kind], TESTED.has(param) ? value : param, ["conditions", index, "comparisons", at], true);
    }
  }
}
