// Reads and checks everything that a site shows. All is read before any page is made, since a page names its callers,
// and a secret that one file gives away must be hidden in the others too.
import type { Finding } from "../../lint/rule.ts";
import { InputError } from "../../platform/errors.ts";
import { grouped } from "../../platform/grouped.ts";
import type { JsonObject } from "../../platform/json.ts";
import { blocksOf } from "../../playbook/blocks.ts";
import type { Concealer, SourceContext } from "../../sources/context.ts";
import { findPairs } from "../../sources/find.ts";
import type { Loaded } from "../../sources/load.ts";
import type { Pair } from "../../sources/pair.ts";
import { type Failure, requirePlaybooks, visitPairs } from "../batch.ts";
import { checker } from "../check.ts";
import { withClassicGraph } from "../classic.ts";
import { CallGraph } from "../inventory/call-graph.ts";
import { type Inventory, inventoryOf } from "../inventory/inventory.ts";
import { type Member, memberOf } from "../inventory/members.ts";
import { Project } from "../project.ts";
import { findTargets } from "../targets.ts";
import { concealAcross } from "./secrets.ts";

export interface Read {
  /** A classic playbook has its graph, like a modern one. */
  loaded: Loaded;
  member: Member;
  findings: Finding[];
}

export interface Repository {
  read: Read[];
  unreadable: { pair: Pair; failure: Failure }[];
  inventory: Inventory;
}

export async function readRepository(paths: string[], context: SourceContext & Concealer): Promise<Repository> {
  const project = new Project(context.workspace);
  const { targets, ignored } = await findTargets(paths, project, context);
  const check = checker(project, targets, {});
  const pairs = [...targets.keys()];
  // What a config leaves out of `check` still has its page.
  if (ignored > 0) {
    const keyOf = ({ path, stem }: Pair) => `${path}\0${stem}`;
    const checked = new Set(pairs.map(keyOf));
    pairs.push(...(await findPairs(paths, { ...context, remark() {} })).filter((pair) => !checked.has(keyOf(pair))));
  }

  const visit = (loaded: Loaded) => {
    const result = targets.has(loaded.pair) ? check(loaded) : undefined;
    const findings = result && "findings" in result ? result.findings : [];
    const shown = loaded.kind === "classic" ? withClassicGraph(loaded) : loaded;
    return { status: "read", member: memberOf(loaded), findings, loaded: lightened(shown) };
  };
  const { playbooks } = requirePlaybooks(await visitPairs(pairs, visit), paths, context);
  const byPath = new Map(pairs.map((pair) => [pair.path, pair]));
  const unreadable = playbooks.flatMap(({ path, name: _, ...failure }) =>
    "message" in failure ? { pair: byPath.get(path) as Pair, failure } : [],
  );
  // Going on after a mistyped path would remove all its pages.
  const mistaken = unreadable.find(({ pair }) => paths.includes(pair.stem) && pair.stem === pair.path);
  if (mistaken) throw new InputError(mistaken.failure.message);
  const read = withoutArchivedCopies(playbooks.filter((entry) => "member" in entry));
  concealAcross(
    read.map(({ loaded }) => loaded),
    context,
  );
  const members = read.map(({ member }) => member);
  return {
    read,
    unreadable,
    inventory: inventoryOf(members, await CallGraph.of(members, context.workspace, project)),
  };
}

/** Everything stays in memory and is searched for secrets, so what no page shows is dropped: most of a file. */
function lightened(loaded: Loaded): Loaded {
  if (loaded.kind !== "playbook") return loaded;
  for (const block of blocksOf(loaded.playbook)) {
    const { utilities, customDatapaths, requiredParameters, ...shown } = block.data as JsonObject;
    Object.assign(block, { data: shown });
  }
  return { ...loaded, json: "" };
}

/** An export often lies beside the files that it was packed from. */
function withoutArchivedCopies(read: Read[]): Read[] {
  const isArchived = ({ loaded }: Read) => loaded.pair.origin === "archive";
  const loose = grouped(
    read.filter((one) => !isArchived(one)),
    ({ loaded }) => loaded.name,
  );
  const isCopy = ({ loaded: { name, python } }: Read) =>
    loose.get(name)?.some(({ loaded }) => loaded.python === python);
  return read.filter((one) => !isArchived(one) || !isCopy(one));
}
