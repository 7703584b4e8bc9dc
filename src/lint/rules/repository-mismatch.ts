import { blockPath } from "../../playbook/references.ts";
import { callOf } from "../library.ts";
import type { Rule } from "../rule.ts";

/** The ids that a new instance gives its two repositories. */
const USUAL_IDS = new Map([
  ["community", "1"],
  ["local", "2"],
]);

export const repositoryMismatch: Rule = {
  name: "repository-mismatch",
  summary: "The name and the id of a child's repository disagree, or one callee is named under two repositories.",
  why: "They are left over from the author's instance. Elsewhere the editor cannot find the child, or the wrong copy runs.",
  *check({ graph }) {
    const idsByName = new Map(USUAL_IDS);
    const repositories = new Map<string, string>();
    for (const block of graph.blocks) {
      const call = callOf(block);
      if (!call) continue;
      const { kind, repository, name } = call;
      const other = repositories.get(`${kind} ${name}`) ?? repository;
      repositories.set(`${kind} ${name}`, other);
      if (other !== repository)
        yield {
          message: `${name} is called from ${repository} here and from ${other} in another block; use one of them`,
          block,
        };

      if (block.type !== "playbook" || !block.data.playbookRepo) continue;
      const id = String(block.data.playbookRepo);
      const expected = idsByName.get(repository);
      const namesake = [...idsByName].find(([, known]) => known === id)?.[0];
      if (expected === undefined && namesake === undefined) idsByName.set(repository, id);
      else if (expected !== id) {
        const conflict = expected ? `${repository} is ${expected}` : `${id} is ${namesake}`;
        const where = USUAL_IDS.has(expected ? repository : (namesake ?? ""))
          ? "on a new instance"
          : "in another block";
        yield {
          message: `the repository ${repository} has the id ${id} here, but ${conflict} ${where}; choose the child again, or correct playbookRepo`,
          block,
          at: { jsonPath: blockPath(block, "data", "playbookRepo") },
        };
      }
    }
  },
};
