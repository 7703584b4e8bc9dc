import { functionName, isAction, requiredParameters } from "../../playbook/blocks.ts";
import { type Datapath, printDatapath } from "../../playbook/datapath.ts";
import { readsByBlock } from "../datapaths.ts";
import { onField } from "../reports.ts";
import type { Rule } from "../rule.ts";
import type { Read, Subject } from "../subject.ts";
import { readsOfTestedRows, type TestedRead } from "../tested-rows.ts";
import { nameOf, quoted } from "../wording.ts";

export const bypassedFilter: Rule = {
  name: "bypassed-filter",
  summary: "A block behind a filter reads what the filter was given, and not what it kept.",
  why: "A filter leaves its source as it is, so the block also works on the rows that did not match.",
  *check(subject) {
    for (const { owner, index, test, read } of readsOfTestedRows(subject, "filter", (found) =>
      changesRows(found, subject),
    )) {
      const kept = printDatapath({
        ...keptAs(test.datapath, read, subject),
        filter: { block: functionName(owner), condition: index + 1 },
      });
      yield onField(
        read,
        `it also works on the rows that ${nameOf(owner)} left out; read ${quoted(kept)}, or make the filter a decision if all rows are meant`,
      );
    }
  },
};

/** A filter on an action's results keeps those, and each has the parameter that it was made from. */
function keptAs(tested: Datapath, read: Read, subject: Subject): Datapath {
  const isGiven = ({ block, value }: Read) => value === read.value && functionName(block) === tested.block;
  const given = subject.reads.find(isGiven);
  return given ? { ...tested, path: `parameter.${given.field}` } : read.datapath;
}

/**
 * An action skips the rows that lack a required parameter, which does what a test for that field does, or for the kind of
 * artifact that has it. A test that one field is there says little of another, and every artifact has an id.
 */
function changesRows({ test, read: { block, value } }: TestedRead, subject: Subject): boolean {
  const isRequired = (read: Read) =>
    read.value === value && isAction(block) && requiredParameters(block).includes(read.field ?? "");
  const skipsRows = !!readsByBlock(subject).get(block)?.some(isRequired);
  if (!test.isPresence)
    return !(skipsRows && /^artifact:\*\.(name|label)$/.test(test.datapath.text) && value.includes(".cef."));
  if (value === "artifact:*.id") return false;
  return value === test.datapath.text && !skipsRows;
}
