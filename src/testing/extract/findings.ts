// What `check` will say of the two playbooks that it did not say of the one.
import { CutRefused } from "../../author/extract/cut.ts";
import { RECOMMENDED } from "../../lint/presets.ts";
import type { Files, Finding } from "../../lint/rule.ts";
import type { Project } from "../../project/project.ts";

/** It refuses a new fault. It gives back what is new only to the team's conventions, or to the baseline, which goes by file. */
export async function checkResult(before: Files, after: Files[], calls: string, project: Project): Promise<Finding[]> {
  const findingsOf = async (files: Files) => {
    const target = await project.targetAt(files.jsonPath);
    // The child is not on disk yet.
    const all = project
      .allFindings({ ...files, graphOnly: true }, target)
      .filter(({ rule, message }) => rule !== "missing-callee" || !message.includes(calls));
    return { all, shown: project.notInBaseline(all, target) };
  };
  const [old, now] = [await findingsOf(before), await Promise.all(after.map(findingsOf))];
  const added = (which: "all" | "shown") => {
    // A block keeps its findings when it moves, although their words may change.
    const known = old[which].map(({ rule, block }) => `${rule} ${block}`);
    return now
      .flatMap((findings) => findings[which])
      .filter(({ rule, block }) => {
        const at = known.indexOf(`${rule} ${block}`);
        if (at >= 0) known.splice(at, 1);
        return at < 0;
      });
  };
  const fault = added("all").find(({ rule }) => RECOMMENDED.some(([{ name }]) => name === rule));
  if (!fault) return added("shown");
  const isKnown = old.all.some(({ rule }) => rule === fault.rule);
  throw new CutRefused(
    "check",
    `The result would have a new finding, ${fault.rule}${fault.block ? ` at \`${fault.block}\`` : ""}: ${fault.message}. ${isKnown ? "The playbook already has such a finding, so mend that first." : "Cut elsewhere."}`,
  );
}
