// Joins what was read into the subjects of a site, each with what it uses and what uses it.
import { posix } from "node:path";
import { grouped } from "../../platform/grouped.ts";
import { slashed } from "../../platform/workspace.ts";
import { blocksOf } from "../../playbook/blocks.ts";
import { namedBy } from "../../refactor/named-settings.ts";
import { givePages } from "../../render/site/addresses.ts";
import { type Source, SUBJECT_KINDS, type Subject, type SubjectKind } from "../../render/site/subjects.ts";
import type { Loaded } from "../../sources/load.ts";
import { type Pair, withoutExtension } from "../../sources/pair.ts";
import { type Failure, failureOf } from "../batch.ts";
import { calledName } from "../inventory/call-graph.ts";
import { isCalleeKind } from "../inventory/members.ts";
import type { Repository } from "./read-repository.ts";
import { type Redact, sourceOf, type Tested } from "./source.ts";

const BY_NAME = new Intl.Collator("en", { numeric: true });

/** What became of one playbook's or function's files. */
export interface Entry {
  path: string;
  subject: Subject;
  failure?: Failure;
}

/** `tests` go by the path of a playbook's or function's file. */
export function subjectsOf(
  { read, unreadable, inventory }: Repository,
  tests: Map<string, Tested>,
  redact: Redact,
): { subjects: Subject[]; entries: Entry[] } {
  const subjects: Subject[] = [];
  const add = (kind: SubjectKind, name: string, more: Partial<Subject>) => {
    const subject = { kind, name: redact(name), page: "", uses: [], usedBy: [], ...more };
    subjects.push(subject);
    return subject;
  };
  const entries: Entry[] = [];
  const addFile = (kind: SubjectKind, name: string, path: string, pair: Pair, content: Source | Failure) => {
    const failure = "message" in content ? content : undefined;
    const about = failure ? { error: redact(withoutFolder(failure.message, pair)) } : { source: content as Source };
    entries.push({ path, failure, subject: add(kind, name, { file: redact(fileOf(pair)), ...about }) });
  };
  for (const one of read) {
    const { kind, name, path, pair } = one.member;
    try {
      addFile(kind, name, path, pair, sourceOf(one, tests.get(path), redact));
    } catch (error) {
      addFile(kind, name, path, pair, failureOf(error, path));
    }
  }
  for (const { pair, failure } of unreadable) {
    const kind = /(^|\/)custom_functions\//.test(pair.stem) ? "functions" : "playbooks";
    addFile(kind, posix.basename(slashed(pair.stem)).normalize(), pair.path, pair, failure);
  }

  const byPath = new Map(entries.map(({ path, subject }) => [path, subject]));
  const broken = grouped(
    subjects.filter(({ error }) => error),
    ({ kind, name }) => `${kind} ${name}`,
  );
  const blocksIn = new Map(read.map(({ member, loaded }) => [member.path, blocksByUse(loaded)]));
  for (const kind of SUBJECT_KINDS) {
    for (const { name, path, used_by: users, missing, unused } of inventory[kind]) {
      const known = path === undefined ? missing && broken.get(`${kind} ${name}`)?.[0] : byPath.get(path);
      const used = known || add(kind, name, { isMissing: missing });
      used.isUnused = unused;
      for (const userPath of users) {
        const blocks = blocksIn.get(userPath)?.get(keyOf(kind, name)) ?? [];
        const use = { user: byPath.get(userPath) as Subject, used, blocks: [...new Set(blocks.map(({ id }) => id))] };
        use.user.uses.push(use);
        used.usedBy.push(use);
      }
    }
  }

  const order = (a: Subject, b: Subject) =>
    SUBJECT_KINDS.indexOf(a.kind) - SUBJECT_KINDS.indexOf(b.kind) || BY_NAME.compare(a.name, b.name);
  for (const { usedBy } of subjects) usedBy.sort((a, b) => order(a.user, b.user));
  givePages(subjects.sort(order));
  return { subjects, entries };
}

function blocksByUse(loaded: Loaded): Map<string, { id: string }[]> {
  const blocks = loaded.kind === "playbook" ? blocksOf(loaded.playbook) : [];
  const uses = blocks.flatMap((block) =>
    namedBy(block).map(([kind, name]) => ({ id: block.id, key: keyOf(kind, name) })),
  );
  return grouped(uses, ({ key }) => key);
}

function keyOf(kind: string, name: string): string {
  return `${kind} ${isCalleeKind(kind) ? calledName(name) : name}`;
}

/** A site says nothing of where the repository lay when it was built. */
function fileOf({ stem, path, json }: Pair): string {
  return stem === path ? posix.basename(slashed(path)) : `${stem.normalize()}${json ? ".json" : ".py"}`;
}

function withoutFolder(message: string, { path }: Pair): string {
  const folder = withoutExtension(path).replace(/[^\\/]*$/, "");
  return folder === "" ? message : message.replaceAll(folder, "");
}
