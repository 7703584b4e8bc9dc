// What is to be renamed, and what a rename leaves to the files around the playbooks.
import type { Kind } from "../../analysis/mentions.ts";
import { isPythonName } from "../../languages/python/names.ts";
import { InputError } from "../../platform/errors.ts";
import type { Workspace } from "../../platform/workspace.ts";
import type { Port } from "../../refactor/ports.ts";
import { withoutExtension } from "../../sources/pair.ts";
import type { CallGraph } from "../inventory/call-graph.ts";
import type { Member } from "../inventory/members.ts";

export const RENAMEABLE = ["asset", "playbook", "function", "list", "label", "input", "output"] as const;

export interface Request {
  kind: (typeof RENAMEABLE)[number];
  old: string;
  new: string;
  paths: string[];
  /** The playbook or function that has the input or output. */
  of?: string;
  merge?: boolean;
  dry_run?: boolean;
}

export interface Renaming {
  /** For an input or output, the kind of its owner. */
  kind: Kind;
  /** Without a prefix. */
  old: string;
  now: string;
  port?: Port;
  /** The playbook or function that is renamed or has the port, if it is here. */
  target?: Member;
  /** Whether a name, as one member spells it, means the thing or the port's owner. */
  means(name: string, user: Member): boolean;
}

export interface TextFile {
  path: string;
  before: string;
  after: string;
  movedTo?: string;
}

/** A place that may mean the old name, and was left as it is. */
export interface Unfollowed {
  path: string;
  line: number;
  reason: string;
}

/** What the files around the playbooks are brought in step with. */
export interface Scene {
  renaming: Renaming;
  /** The playbooks and functions whose tests are to follow. */
  members: Member[];
  /** False if the old name stays in use or the new one already was, so that each keeps its own settings. */
  isOneForOne: boolean;
  graph: CallGraph;
  /** The YAML files of their repositories that may hold the old name. */
  yamlFiles: { path: string; text: string }[];
  /** The names of the blocks of a member that may hold the old name, and of those that call the port's owner. */
  blocksOf(member: Member): { all: Set<string>; calling: Set<string> };
  workspace: Workspace;
  unfollowed: Unfollowed[];
}

/** Gives the files that must change. An `InputError` refuses the whole rename. */
export type Follower = (scene: Scene) => TextFile[];

/** The path of a playbook, with or without its extension, under another name. */
export function withStem(path: string, name: string): string {
  return path.replace(/[^\\/]*$/, (file) => name + file.slice(withoutExtension(file).length));
}

export function assertValidName(name: string, { kind, port }: Pick<Renaming, "kind" | "port">): void {
  const invalid = (rule: string) => new InputError(`"${name}" cannot be the new name: ${rule}.`);
  if (name !== name.trim() || !/^[^"\\\p{Cc}]{1,200}$/u.test(name))
    throw invalid("a name has 1 to 200 characters, with no double quote, backslash or blank at either end");
  if (kind === "functions" && port?.side !== "output" && !isPythonName(name))
    throw invalid("it must be a Python name, of letters, digits and underscores");
  if (port && /[.:*]/.test(name)) throw invalid("a datapath could not hold its `.`, `:` or `*`");
  if (kind === "playbooks" && !port && /^\.|\//.test(name)) throw invalid("it names a file, in the same folder");
  if (kind === "labels" && name === "*") throw invalid("* stands for every label");
}
