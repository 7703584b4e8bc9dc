// Works out every file that a rename changes, or why it must be refused. It writes nothing.
import { lstatSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../../platform/errors.ts";
import { hint } from "../../platform/hint.ts";
import { decodeText, didYouMean } from "../../platform/text.ts";
import { blocksOf, functionName, identifier } from "../../playbook/blocks.ts";
import { PortChange } from "../../refactor/ports.ts";
import type { Loaded } from "../../sources/load.ts";
import { findSpecFiles, looksLikeSpec } from "../../sources/spec-files.ts";
import { calledName } from "../inventory/call-graph.ts";
import { isCalleeKind, isExport, type Member } from "../inventory/members.ts";
import type { Project } from "../project.ts";
import { changedPair, changeFor } from "./pair.ts";
import { type Follower, type Renaming, type Scene, type TextFile, type Unfollowed, withStem } from "./renaming.ts";
import { patternsLeft, renamedBaselines, renamedConfig } from "./settings.ts";
import type { Survey } from "./survey.ts";
import { computedIn, leftIn } from "./unfollowed.ts";

export interface Outcome {
  path: string;
  name: string;
  /** After a refusal nothing is written, and the others are `unchanged`. */
  status: "written" | "dry-run" | "unchanged" | "refused";
  reason?: string;
}

interface Change {
  member: Member;
  before: Loaded;
  after: Loaded;
}

export class Plan {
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
    // An asset, list or label may be changed for some of its users only.
    for (const member of isCalleeKind(renaming.kind) ? found.members : found.chosen) {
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
      after = {
        ...after,
        name: now,
        jsonPath: withStem(before.jsonPath, now),
        pythonPath: withStem(before.pythonPath, now),
      };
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
    const { kind, old, now } = renaming;
    const usesOutside = (member: Member) => !found.chosen.has(member) && member.uses[kind].has(old);
    const isShared = !isCalleeKind(kind);
    const isPartial = isShared && found.members.some((member) => !isExport(member) && usesOutside(member));
    const isMerged = isShared && found.members.some((member) => !isExport(member) && member.uses[kind].has(now));
    const yamlFiles = this.yamlFiles();
    for (const [path, text] of yamlFiles)
      if (looksLikeSpec(text) && !/^tests:/m.test(text) && text.includes(renaming.old))
        unfollowed.push({
          path,
          line: 1,
          reason: hint`is a spec that may use it. Write it again with \`soarctl spec\`.`,
        });
    const scene: Scene = {
      renaming,
      members: isPartial ? [...found.chosen] : found.members,
      isOneForOne: !isPartial && !isMerged,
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
    for (const file of isPartial ? [] : configs)
      if (file) this.attempt(blamed, () => this.add([renamedConfig(file, renaming, project, workspace)]));
    for (const { before, after } of this.changes)
      unfollowed.push(...(await patternsLeft(before, after, this.files, project, workspace)));
    this.add(await renamedBaselines(this.changes, renaming, project, workspace));
  }

  /** Those that may hold the name. A test of a caller may name only the input or output, and the block that calls. */
  private yamlFiles(): Map<string, string> {
    const { roots, workspace, mayHoldName } = this.found;
    const files = new Map<string, string>();
    for (const { path } of findSpecFiles(roots, workspace)) {
      try {
        const bytes = workspace.read(path);
        if (
          mayHoldName(bytes.toString()) ||
          (this.renaming.port && bytes.includes(identifier(this.renaming.old))) ||
          bytes.includes(this.renaming.old)
        )
          files.set(path, decodeText(bytes, path));
      } catch (error) {
        // Repositories hold other YAML too, and no test that soarctl can read fails here.
        if (!(error instanceof InputError)) throw error;
        this.unfollowed.push({ path, line: 1, reason: "cannot be read" });
      }
    }
    return files;
  }

  entries(done: "written" | "dry-run"): Outcome[] {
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
      const prefixed = isCalleeKind(kind) ? used.find((name) => calledName(name) === old) : undefined;
      const hint = didYouMean(prefixed ?? old, new Set(used));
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
