// Reads all that a rename may touch, and keeps the text of only those files that can hold the name.
import { dirname, relative, resolve } from "node:path";
import type { Kind } from "../../analysis/mentions.ts";
import type { SourceContext } from "../../sources/context.ts";
import { isFolder, searchFolder } from "../../sources/disk.ts";
import { findPairs } from "../../sources/find.ts";
import type { Loaded } from "../../sources/load.ts";
import type { Pair } from "../../sources/pair.ts";
import { type Failure, requirePlaybooks, visitPairs } from "../batch.ts";
import { CALLEE_KINDS, CallGraph } from "../inventory/call-graph.ts";
import { type Member, memberOf } from "../inventory/members.ts";
import type { Project } from "../project.ts";
import type { Request } from "./renaming.ts";
import { bareName, type Surroundings } from "./subject.ts";

export interface Survey extends Surroundings {
  /** The members that may hold the name. */
  loaded: Map<Member, Loaded>;
  unreadable: (Failure & { path: string; name: string; mayHoldName: boolean })[];
  /** The repositories of the paths or, where there is none, their folders. */
  roots: string[];
  mayHoldName(text: string | undefined): boolean;
}

export async function survey(request: Request, project: Project, context: SourceContext): Promise<Survey> {
  const { workspace } = context;
  const { kind, paths } = request;
  const isShared = kind === "asset" || kind === "list" || kind === "label";
  const kinds: readonly Kind[] = isShared ? [`${kind}s`] : CALLEE_KINDS;
  const name = isShared ? request.old : bareName(request.of ?? request.old);
  // JSON, YAML and Python each escape other characters, but none escapes these.
  const [word = ""] = (name.match(/[\w .-]+/g) ?? []).sort((a, b) => b.length - a.length);
  // A short name is part of many words, but a whole name ends where a word does.
  const ending = new RegExp(`${word.replaceAll(".", "\\.")}(?!\\w)`);
  const mayHoldName = (text = "") => ending.test(text);

  const named = await findPairs(paths, context);
  const roots = await rootsOf(paths, project, context);
  // What the rest of the repository uses decides whether a rename is whole.
  const placeOf = ({ path }: Pair) => resolve(workspace.root, path);
  const isNamed = (root: string) =>
    (paths.length > 0 ? paths : ["."]).some((path) => resolve(workspace.root, path) === resolve(workspace.root, root));
  const places = new Set(named.map(placeOf));
  const others = roots.filter((root) => !isNamed(root)).flatMap((root) => searchFolder(root, workspace).pairs);
  const outside = others.filter((pair) => places.size < places.add(placeOf(pair)).size);

  const loaded = new Map<Member, Loaded>();
  const unreadable: Survey["unreadable"] = [];
  const read = async (pairs: Pair[]) => {
    const batch = await visitPairs(pairs, (files) => {
      const member = memberOf(files, kinds);
      const json = files.kind === "python-only" ? "" : files.json;
      if ([files.python, json, member.name].some(mayHoldName)) loaded.set(member, files);
      return { status: "read", member };
    });
    for (const entry of batch.playbooks) {
      const pair = entry.status === "error" && pairs.find(({ path }) => path === entry.path);
      if (pair && (pairs === named || !isShared))
        unreadable.push({ ...(entry as Failure & typeof entry), mayHoldName: mayHold(pair, mayHoldName) });
    }
    return { batch, members: batch.playbooks.flatMap((entry) => ("member" in entry ? entry.member : [])) };
  };
  const chosen = await read(named);
  requirePlaybooks(chosen.batch, paths, context);
  const members = [...chosen.members, ...(await read(outside)).members];
  const graph = await CallGraph.of(members, workspace, project);
  return { members, chosen: new Set(chosen.members), graph, workspace, loaded, unreadable, roots, mayHoldName };
}

async function rootsOf(paths: string[], project: Project, { workspace }: SourceContext): Promise<string[]> {
  const roots = new Set<string>();
  for (const path of paths.length > 0 ? paths : ["."]) {
    if (!workspace.exists(path)) continue;
    const { root, folder } = await project.settingsOf(isFolder(workspace.locate(path)) ? path : dirname(path));
    roots.add(relative(workspace.root, root ?? folder) || ".");
  }
  return [...roots];
}

function mayHold({ json, python, stem }: Pair, mayHoldName: (text: string) => boolean): boolean {
  try {
    // A file in UTF-16 has a zero beside each letter.
    const texts = [json, python].map((file) =>
      Buffer.from(file?.read() ?? [])
        .toString()
        .replaceAll("\0", ""),
    );
    return [stem, ...texts].some(mayHoldName);
  } catch {
    return true;
  }
}
