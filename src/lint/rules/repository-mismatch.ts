import { callOf, type Repositories, resolveCall } from "../../analysis/callees.ts";
import { blockPath } from "../../playbook/references.ts";
import type { Block } from "../../playbook/schema.ts";
import type { Report, Rule } from "../rule.ts";

/** The ids that the two repositories of a new instance are seen to have. */
const BUILT_IN_IDS = new Map([
  ["community", "1"],
  ["local", "2"],
]);

export const repositoryMismatch: Rule = {
  name: "repository-mismatch",
  summary: "The name and the id of a child's repository disagree, or one repository is called by two names.",
  why: "They are left over from the author's instance. Elsewhere the editor cannot find the child, or the wrong copy runs.",
  *check({ graph, library }) {
    yield* leftLocal(graph.blocks, library);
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
  if (usual && usual !== id) return `${usual} on a new instance`;
  if (!usual && [...BUILT_IN_IDS.values()].includes(id)) return "a new instance gives that to community or local";
  const clash = [...idsByName].find(([name, known]) => (name === repository) !== (known === id));
  return clash && `${clash[0]} is ${clash[1]} in another block`;
}

/** One folder is one repository. If it answers to `community`, a `local` call into it works only for its author. */
function* leftLocal(blocks: Block[], library: Repositories): Iterable<Report> {
  const under = (prefix: string) => blocks.filter((block) => callOf(block)?.repository === prefix);
  const isHere = (block: Block) => resolveCall(block, library) !== undefined;
  const [local, community] = [under("local"), under("community")];
  // Many teams keep copies of the community's functions, so only a playbook tells.
  const isCommunity = local.length > 0 && community.some(({ type }) => type === "playbook") && community.every(isHere);
  if (!isCommunity || library("local")?.isWhole) return;
  for (const block of local.filter(isHere))
    yield {
      message: `${callOf(block)?.name} is called from local, but lies in the same repository as what other blocks call from community; use one prefix, or say which is which under \`repositories\` in the config`,
      block,
    };
}
