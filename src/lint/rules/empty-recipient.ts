import { type Code, codeOf } from "../../analysis/code.ts";
import { type PythonFacts, readPython } from "../../languages/python/read.ts";
import { stringValue } from "../../languages/python/strings.ts";
import type { Node } from "../../languages/python/tree.ts";
import { approverName } from "../../playbook/block-types/prompt.ts";
import { phantomCallsIn } from "../../playbook/phantom/calls.ts";
import { blockPath } from "../../playbook/references.ts";
import type { Block } from "../../playbook/schema.ts";
import { readsByBlock } from "../datapaths.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";
import type { Subject } from "../subject.ts";

const OWNED = new Map([
  ["container_owner", "event"],
  ["finding_owner", "finding"],
]);
const OWNER_LOOKUP = /^container(\.get\(|\[)["']owner(_name)?["'](, *(None|""|''))?[)\]]$/;
const CAN_BE_EMPTY = /["']owner(_name)?["']|user *= *(""|'')/;
const SEES_TO_OWNER = /set_owner|container:owner/;

const unowned = (what: string) =>
  `it asks the ${what}'s owner, and if there is none the branch ends without a word; set or test the owner first, or ask a role`;

export const emptyRecipient: Rule = {
  name: "empty-recipient",
  summary: "A prompt goes to someone who may not exist, such as the owner of an event that nobody has taken.",
  why: "SOAR logs an error and never calls back. Nothing behind the prompt runs, and the run still counts as a success.",
  *check(subject) {
    for (const block of subject.flow.order) {
      if (block.type !== "prompt" || block.customCode || block.data.hasExternalApprover) continue;
      const what = OWNED.get(approverName(block.data) ?? "");
      const isSeenTo = (other: Block) => subject.flow.leadsTo(other, block) && setsOrTestsOwner(other, subject);
      if (what && !subject.graph.blocks.some(isSeenTo))
        yield { message: unowned(what), block, at: { jsonPath: blockPath(block, "data", "approver") } };
    }
  },
  *checkCode(code) {
    for (const snippet of code.snippets) {
      const { text, block } = snippet;
      if (!text.includes("phantom.prompt") || (block?.type === "prompt" && !block.customCode)) continue;
      const facts = readPython(text, CAN_BE_EMPTY);
      for (const { api, node, arguments: given } of phantomCallsIn(facts)) {
        const [user, role] = [given.get("user"), given.get("role")].map((value) => fixedValue(value, facts));
        if (!api.startsWith("prompt") || !user || (given.has("role") && role?.type !== "None")) continue;
        if (stringValue(user) === "")
          yield inCode(snippet, node.from, "the prompt has no recipient, so the branch ends without a word; name one");
        else if (OWNER_LOOKUP.test(user.text) && !mentionsOwner(code))
          // The blocks before it are out of sight here.
          yield { ...inCode(snippet, node.from, unowned("event")), atMost: block && "notice" };
      }
    }
  },
};

function setsOrTestsOwner(block: Block, subject: Subject): boolean {
  if (block.type === "prompt") return false;
  const reads = readsByBlock(subject).get(block) ?? [];
  const { values, parameters } = block.data as { values?: object; parameters?: object };
  return (
    reads.some(({ use, value }) => use === "condition" && value.includes("owner")) ||
    Object.keys({ ...values, ...parameters }).some((key) => /owner|assignee/.test(key)) ||
    /owner/.test(codeOf(block, subject.code)?.text ?? "")
  );
}

const mentionsOwner = ({ snippets }: Code) => snippets.some(({ text }) => SEES_TO_OWNER.test(text));

/** An argument's value. A variable has one only if its last use before was to assign it, in the same body. */
function fixedValue(argument: Node | undefined, { names }: PythonFacts): Node | undefined {
  if (argument?.type !== "VariableName") return argument;
  const last = names.findLast(({ name, node }) => name === argument.text && node.from < argument.from);
  const body = last?.node.parent?.parent;
  return body && body.to >= argument.to ? last.value : undefined;
}
