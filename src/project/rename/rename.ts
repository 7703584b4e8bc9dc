// Renames a thing in every file that uses it, all or nothing.
import { lstatSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../../platform/errors.ts";
import { type Hunk, hunksBetween } from "../../platform/hunks.ts";
import { decodeText, didYouMean } from "../../platform/text.ts";
import type { FileChange } from "../../platform/transaction.ts";
import type { Workspace } from "../../platform/workspace.ts";
import { blocksOf, functionName } from "../../playbook/blocks.ts";
import { PortChange } from "../../refactor/ports.ts";
import { concealSecretsIn } from "../../sources/conceal.ts";
import type { Concealer, SourceContext } from "../../sources/context.ts";
import type { Loaded } from "../../sources/load.ts";
import { withoutExtension } from "../../sources/pair.ts";
import { findSpecFiles, looksLikeSpec } from "../../sources/spec-files.ts";
import { calledName } from "../inventory/call-graph.ts";
import { isCalleeKind, isExport, type Member } from "../inventory/members.ts";
import { Project } from "../project.ts";
import { saveFiles } from "../write.ts";
import { changedPair, changeFor } from "./pair.ts";
import type { Follower, Renaming, Request, Scene, TextFile, Unfollowed } from "./renaming.ts";
import { renamedBaselines, renamedConfig } from "./settings.ts";
import { collisionOf, renamingOf } from "./subject.ts";
import { type Survey, survey } from "./survey.ts";
import { computedIn, leftIn } from "./unfollowed.ts";

export interface Renamed {
  /** After a refusal nothing is written, and the others are `unchanged`. */
  playbooks: { path: string; name: string; status: "written" | "dry-run" | "unchanged" | "refused"; reason?: string }[];
  /** Every file that changes, with its diff in a dry run. */
  files: { path: string; from?: string; hunks?: Hunk[] }[];
  unfollowed: Unfollowed[];
  notes: string[];
}

interface Change {
  member: Member;
  before: Loaded;
  after: Loaded;
}

/** `followers` change the files whose formats are known only to the layers above. */
export async function rename(
  request: Request,
  followers: Follower[],
  context: SourceContext & Concealer,
): Promise<Renamed> {
  const { workspace } = context;
  const project = new Project(workspace);
  const found = await survey(request, project, context);
  const renaming = renamingOf(request, found);
  const plan = new Plan(renaming, found);
  if (renaming.old !== renaming.now) {
    plan.changePairs();
    const collision = plan.changes.length > 0 && collisionOf(renaming, request, found);
    if (collision) plan.refusals = new Map([[(renaming.target ?? plan.changes[0]?.member)?.path ?? "", collision]]);
    if (plan.refusals.size === 0 && plan.changes.length > 0) await plan.changeOtherFiles(followers, project);
  }
  const isRefused = plan.refusals.size > 0;
  const files = isRefused ? [] : plan.files;
  if (request.dry_run)
    concealSecretsIn(
      plan.changes.map(({ before }) => before),
      context,
    );
  else if (files.length > 0)
    saveFiles(
      files.flatMap((file) => stepsFor(file, workspace)),
      workspace,
    );
  return {
    playbooks: plan.entries(request.dry_run ? "dry-run" : "written"),
    files: files.map(({ path, movedTo, before, after }) => ({
      path: movedTo ?? path,
      ...(movedTo && { from: path }),
      ...(request.dry_run && { hunks: hunksBetween(before, after, 0) }),
    })),
    unfollowed: isRefused ? [] : plan.unfollowed,
    notes: isRefused ? [] : plan.notes(),
  };
}

function stepsFor({ path, movedTo, after: content }: TextFile, workspace: Workspace): FileChange[] {
  if (!movedTo) return [{ path, content }];
  const { mode } = lstatSync(workspace.locate(path));
  return [
    { path: movedTo, content, mode: mode & 0o777 },
    { path, content: null },
  ];
}

class Plan {
  readonly changes: Change[] = [];
  readonly files: TextFile[] = [];
  readonly unfollowed: Unfollowed[] = [];
  /** By path. */
  refusals = new Map<string, string>();
  private readonly calls = new Map<Member, Set<string>>();

  constructor(
    private readonly renaming: Renaming,
    private readonly found: Survey,
  ) {}

  changePairs(): void {
    const { renaming, found } = this;
    for (const { path, message, mayHoldName } of found.unreadable) {
      if (mayHoldName)
        this.refusals.set(path, `it may use the name, but cannot be read: ${message.replace(`${path}: `, "")}`);
      else this.unfollowed.push({ path, line: 1, reason: "cannot be read; what is there does not hold the name" });
    }
    for (const member of found.members) {
      const before = found.loaded.get(member);
      this.unfollowed.push(...computedIn(member, renaming));
      if (before) this.attempt(member.path, () => this.changePair(member, before));
    }
  }

  private changePair(member: Member, before: Loaded): void {
    const { renaming, found } = this;
    const { kind, now, port, target, means } = renaming;
    let after = before;
    const mayUse = !port || member === target || [...member.uses[kind]].some((name) => means(name, member));
    if (mayUse) {
      const change = changeFor(renaming, member, before);
      after = changedPair(before, change, renaming);
      if (change instanceof PortChange) this.calls.set(member, change.calls);
    }
    if (member === target && !port) {
      const moved = (path: string) =>
        path.replace(/[^\\/]*$/, (file) => now + file.slice(withoutExtension(file).length));
      after = { ...after, name: now, jsonPath: moved(before.jsonPath), pythonPath: moved(before.pythonPath) };
    }
    const files = halvesOf(before, after).filter(isChanged);
    if (files.length > 0 && isExport(member)) {
      this.unfollowed.push({
        path: member.pair.path,
        line: 1,
        reason: `holds ${member.name}, which uses it. Pack it again.`,
      });
      return;
    }
    this.unfollowed.push(...leftIn(member, after, renaming, found.graph));
    if (files.length === 0) return;
    if (member.pair.origin !== "disk")
      throw new InputError("it is not a plain file here. Unpack, check out or pull it first.");
    if (!found.chosen.has(member))
      throw new InputError(
        "it must change too, but lies outside the paths that were named. Name a folder that holds it.",
      );
    this.changes.push({ member, before, after });
    this.add(files);
  }

  async changeOtherFiles(followers: Follower[], project: Project): Promise<void> {
    const { renaming, found, unfollowed } = this;
    const { workspace, graph } = found;
    const yamlFiles = new Map<string, string>();
    for (const { path } of findSpecFiles(found.roots, workspace)) {
      const bytes = workspace.read(path);
      // A test of a caller may name only the block that calls.
      const isWanted = found.mayHoldName(bytes.toString()) || (renaming.port && bytes.includes(renaming.old));
      if (isWanted) this.attempt(path, () => yamlFiles.set(path, decodeText(bytes, path)));
    }
    for (const [path, text] of yamlFiles)
      if (looksLikeSpec(text) && !/^tests:/m.test(text) && text.includes(renaming.old))
        unfollowed.push({ path, line: 1, reason: "is a spec that may use it. Write it again with `soarctl spec`." });
    const scene: Scene = {
      renaming,
      members: [...found.chosen],
      graph,
      yamlFiles: [...yamlFiles].map(([path, text]) => ({ path, text })),
      blocksOf: (member) => {
        const loaded = found.loaded.get(member);
        const all = loaded?.kind === "playbook" ? blocksOf(loaded.playbook).map(functionName) : [];
        return { all: new Set(all), calling: this.calls.get(member) ?? new Set() };
      },
      workspace,
      unfollowed,
    };
    const blamed = (this.changes[0] as Change).member.path;
    for (const follower of followers) this.attempt(blamed, () => this.add(follower(scene)));
    const configs = new Set<string | undefined>();
    for (const { member } of this.changes) configs.add((await project.settingsOf(dirname(member.path))).configFile);
    for (const file of configs)
      if (file) this.attempt(blamed, () => this.add([renamedConfig(file, renaming, project, workspace)]));
    this.add(await renamedBaselines(this.changes, renaming, project, workspace));
  }

  entries(done: "written" | "dry-run"): Renamed["playbooks"] {
    const changed = new Map(this.refusals.size > 0 ? [] : this.changes.map(({ member, after }) => [member, after]));
    const names = new Map([...this.found.members, ...this.found.unreadable].map(({ path, name }) => [path, name]));
    return [
      ...[...this.found.chosen].flatMap((member) => {
        const after = changed.get(member);
        if (after)
          return { path: member.pair.json ? after.jsonPath : after.pythonPath, name: after.name, status: done };
        return this.refusals.has(member.path)
          ? []
          : { path: member.path, name: member.name, status: "unchanged" as const };
      }),
      ...[...this.refusals].map(([path, reason]) => ({
        path,
        name: names.get(path) ?? path,
        status: "refused" as const,
        reason,
      })),
    ];
  }

  notes(): string[] {
    const { kind, old, now, target, means } = this.renaming;
    const { members, graph } = this.found;
    if (this.changes.length === 0) {
      const used = members.flatMap((member) => [...member.uses[kind], ...(member.kind === kind ? [member.name] : [])]);
      const hint = didYouMean(old, new Set(used.filter((name) => name !== old)));
      return old === now || used.includes(old) ? [] : [`Nothing here uses "${old}".${hint}`];
    }
    const guessed = members.flatMap((member) =>
      isCalleeKind(kind) && target
        ? [...member.uses[kind]].filter((name) => means(name, member) && graph.isGuessed(name, member))
        : [],
    );
    return [...new Set(guessed)].map(
      (reference) =>
        `${reference} was taken for the ${calledName(reference)} here, since most of what that prefix names is here.`,
    );
  }

  private add(files: TextFile[]): void {
    const { workspace } = this.found;
    for (const file of files.filter(isChanged)) {
      const { path, movedTo } = file;
      if (movedTo && workspace.exists(movedTo))
        throw new InputError(`${movedTo} already exists. Choose another name, or move it away.`);
      if (movedTo && lstatSync(workspace.locate(path)).isSymbolicLink())
        throw new InputError(`${path} is a link. Rename the file that it leads to.`);
      this.files.push(file);
    }
  }

  private attempt(path: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.refusals.set(path, error.message);
    }
  }
}

const isChanged = ({ before, after, movedTo }: TextFile) => before !== after || movedTo !== undefined;

function halvesOf(before: Loaded, after: Loaded): TextFile[] {
  const half = (path: "jsonPath" | "pythonPath", was: string | undefined, is = "") =>
    was === undefined
      ? []
      : { path: before[path], before: was, after: is, movedTo: after[path] === before[path] ? undefined : after[path] };
  const jsonOf = (loaded: Loaded) => (loaded.kind === "python-only" ? undefined : loaded.json);
  return [half("jsonPath", jsonOf(before), jsonOf(after)), half("pythonPath", before.python, after.python)].flat();
}
