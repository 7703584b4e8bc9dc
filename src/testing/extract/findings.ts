// What `check` will say of the two playbooks that it did not say of the one.
import { CutRefused } from "../../author/extract/cut.ts";
import type { Extracted } from "../../author/extract/extract.ts";
import { RECOMMENDED } from "../../lint/presets.ts";
import type { Files, Finding } from "../../lint/rule.ts";
import { bypassedFilter } from "../../lint/rules/bypassed-filter.ts";
import { decisionAsFilter } from "../../lint/rules/decision-as-filter.ts";
import type { Project } from "../../project/project.ts";

/** These take a child to act on every row that it is given, though it may only show them, as a moved prompt does. */
const OF_ROWS = [decisionAsFilter.name, bypassedFilter.name];

type Result = Pick<Extracted, "moved" | "call"> & { files: Files[] };

/**
 * Makes the result, and refuses it if it has a new fault. `make` is given the rules to waive at the call. `findings` are new only
 * to the team's conventions, or to the baseline, which goes by file and block.
 */
export async function checkedResult<Made extends Result>(
  before: Files,
  make: (waived: string[]) => Made,
  calls: string,
  project: Project,
): Promise<Made & { findings: Finding[] }> {
  const findingsOf = async (files: Files) => {
    const target = await project.targetAt(files.jsonPath);
    // The child is not on disk yet.
    const all = project
      .allFindings({ ...files, graphOnly: true }, target)
      .filter(({ rule, message }) => rule !== "missing-callee" || !message.includes(calls));
    return { all, shown: project.notInBaseline(all, target) };
  };
  const attempt = async (waived: string[]) => {
    const made = make(waived);
    const old = await findingsOf(before);
    const now = await Promise.all(made.files.map(findingsOf));
    const added = (which: "all" | "shown") =>
      beyond(
        old[which],
        now.flatMap((findings) => findings[which]),
      );
    // The call reads what the moved blocks read, so a warning about such a read stays in the parent.
    const isInherited = ({ rule, block, severity }: Finding) =>
      block === made.call &&
      severity !== "error" &&
      old.all.some((one) => one.rule === rule && made.moved.includes(one.block ?? ""));
    const faults = added("all").filter((one) => isRecommended(one) && !isInherited(one));
    const [fault] = faults.filter(({ rule, block }) => block !== made.call || !OF_ROWS.includes(rule));
    if (fault) throw refusalFor(fault, old.all);
    return { result: { ...made, findings: added("shown") }, mistaken: [...new Set(faults.map(({ rule }) => rule))] };
  };
  const { result, mistaken } = await attempt([]);
  return mistaken.length === 0 ? result : (await attempt(mistaken)).result;
}

const isRecommended = ({ rule }: Finding) => RECOMMENDED.some(([{ name }]) => name === rule);

/** A block keeps its findings when it moves, although their words may change. */
function beyond(old: Finding[], now: Finding[]): Finding[] {
  const known = old.map(({ rule, block }) => `${rule} ${block}`);
  return now.filter(({ rule, block }) => {
    const at = known.indexOf(`${rule} ${block}`);
    if (at >= 0) known.splice(at, 1);
    return at < 0;
  });
}

function refusalFor({ rule, block, message }: Finding, old: Finding[]): CutRefused {
  const isKnown = old.some((one) => one.rule === rule);
  return new CutRefused(
    "check",
    `The result would have a new finding, ${rule}${block ? ` at \`${block}\`` : ""}: ${message}. ${isKnown ? "The playbook already has such a finding, so mend that first." : "Cut elsewhere."}`,
  );
}
