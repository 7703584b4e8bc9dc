import { blockPath } from "../../playbook/references.ts";
import { callOf } from "../library.ts";
import type { Rule } from "../rule.ts";

/** The ids that the two repositories of a new instance are seen to have. */
const BUILT_IN_IDS = new Map([
  ["community", ["1", "2"]],
  ["local", ["2"]],
]);

export const repositoryMismatch: Rule = {
  name: "repository-mismatch",
  summary: "The name and the id of a child's repository disagree, or one callee is named under two repositories.",
  why: "They are left over from the author's instance. Elsewhere the editor cannot find the child, or the wrong copy runs.",
  *check({ graph }) {
    const idsByName = new Map<string, string>();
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
      const conflict = conflictOf(repository, id, idsByName);
      if (!conflict) idsByName.set(repository, id);
      else
        yield {
          message: `the repository ${repository} has the id ${id} here, but ${conflict}; choose the child again, or correct playbookRepo`,
          block,
          at: { jsonPath: blockPath(block, "data", "playbookRepo") },
        };
    }
  },
};

function conflictOf(repository: string, id: string, idsByName: Map<string, string>): string | undefined {
  const usual = BUILT_IN_IDS.get(repository);
  if (usual && !usual.includes(id)) return `${usual.join(" or ")} on a new instance`;
  if (!usual && BUILT_IN_IDS.get("community")?.includes(id)) return "a new instance gives that to community or local";
  const clash = [...idsByName].find(([name, known]) => (name === repository) !== (known === id));
  return clash && `${clash[0]} is ${clash[1]} in another block`;
}
