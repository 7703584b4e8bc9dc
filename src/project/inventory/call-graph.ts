// Which playbook or custom function each call means, and so what calls what.
import { basename, dirname, posix, resolve, sep } from "node:path";
import { isInside, type Workspace } from "../../platform/workspace.ts";
import { reachedFrom } from "../../playbook/walks.ts";
import { splitReference } from "../../refactor/named-settings.ts";
import type { FolderSettings } from "../folder-settings.ts";
import { ownNames } from "../init/own-names.ts";
import { Project } from "../project.ts";
import type { CalleeKind, Member } from "./members.ts";

export const CALLEE_KINDS = ["playbooks", "functions"] as const;

interface Place {
  steps: string[];
  /** The folder of its repository. Empty for files that lie in none. */
  home: string;
  settings: FolderSettings;
}

export function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!groups.get(key)?.push(item)) groups.set(key, [item]);
}

export const calledName = (reference: string) => posix.basename(reference).normalize();

export class CallGraph {
  /** Each prefix that no config explains but that is taken for a repository here, after that repository's folder. */
  private readonly guessed = new Set<string>();
  private readonly byName = new Map<string, Member[]>();
  private readonly callers = new Map<Member, Member[]>();

  private constructor(private readonly places: Map<Member, Place>) {
    for (const member of places.keys()) addTo(this.byName, `${member.kind} ${member.name}`, member);
    this.guessPrefixes();
    for (const { caller, kind, reference } of this.calls()) {
      const callee = this.find(kind, reference, caller);
      if (callee) addTo(this.callers, callee, caller);
    }
  }

  static async of(members: Member[], workspace: Workspace, project = new Project(workspace)): Promise<CallGraph> {
    const places = new Map<Member, Place>();
    for (const member of members) {
      const { origin, path } = member.pair;
      const settings = await project.settingsOf(origin === "disk" || origin === "archive" ? dirname(path) : ".");
      const [listed] = Object.values(settings.config?.repositories ?? {})
        .flatMap((folder) => (folder === null ? [] : resolve(settings.root ?? "", folder)))
        .filter((folder) => isInside(folder, settings.folder))
        .sort((a, b) => b.length - a.length);
      const steps = resolve(workspace.root, member.path).split(sep);
      places.set(member, { steps, home: listed ?? settings.root ?? "", settings });
    }
    return new CallGraph(places);
  }

  *calls(): Generator<{ caller: Member; kind: CalleeKind; reference: string }> {
    for (const caller of this.places.keys())
      for (const kind of CALLEE_KINDS) for (const reference of caller.uses[kind]) yield { caller, kind, reference };
  }

  named(kind: CalleeKind, name: string): Member[] {
    return this.byName.get(`${kind} ${name}`) ?? [];
  }

  /** Of several with the name in the repository that the prefix means, the one nearest to the caller. */
  find(kind: CalleeKind, reference: string, caller: Member): Member | undefined {
    const home = this.homeMeant(reference, caller);
    const { steps } = this.place(caller);
    const shared = (member: Member) => steps.findIndex((step, at) => step !== this.place(member).steps[at]) >>> 0;
    const candidates = this.named(kind, calledName(reference)).filter((member) => this.homeOf(member) === home);
    return candidates.sort((a, b) => shared(b) - shared(a) || a.path.length - b.path.length)[0];
  }

  homeOf(member: Member): string {
    return this.place(member).home;
  }

  /** The folder of the repository that a call means, if that is in sight. */
  homeMeant(reference: string, caller: Member): string | undefined {
    const { repository = "local" } = splitReference(reference);
    const { home, settings } = this.place(caller);
    const listed = settings.config?.repositories ?? {};
    if (Object.hasOwn(listed, repository)) {
      const folder = listed[repository];
      return typeof folder === "string" ? resolve(settings.root ?? "", folder) : undefined;
    }
    const isOwn =
      repository === "local" || repository.toLowerCase() === basename(home || settings.folder).toLowerCase();
    return isOwn || this.isGuessed(reference, caller) ? home : undefined;
  }

  isGuessed(reference: string, caller: Member): boolean {
    return this.guessed.has(this.prefixKey(reference, caller));
  }

  /** Whether a config says what the prefix of a call means. */
  isListed(reference: string, caller: Member): boolean {
    const { repository = "local" } = splitReference(reference);
    return Object.hasOwn(this.place(caller).settings.config?.repositories ?? {}, repository);
  }

  /** These, and all that call them, however indirectly. */
  reaching(members: Member[]): Member[] {
    return reachedFrom(members, (member) => this.callers.get(member) ?? []);
  }

  private place(member: Member): Place {
    return this.places.get(member) as Place;
  }

  private prefixKey(reference: string, caller: Member): string {
    return `${this.homeOf(caller)}\0${splitReference(reference).repository}`;
  }

  /** A prefix that only names what `local/` names too is no evidence: the file here may be a copy of that repository's. */
  private guessPrefixes(): void {
    const unknown = new Map<string, (Parameters<typeof ownNames>[0][number] & { namesake?: Member })[]>();
    const known = new Set<Member | undefined>([undefined]);
    for (const { caller, kind, reference } of this.calls()) {
      if (this.homeMeant(reference, caller) !== undefined) known.add(this.find(kind, reference, caller));
      else if (!this.isListed(reference, caller))
        addTo(unknown, this.prefixKey(reference, caller), {
          kind: kind === "playbooks" ? "playbook" : "function",
          ...splitReference(reference),
          namesake: this.named(kind, calledName(reference)).find((one) => this.homeOf(one) === this.homeOf(caller)),
        });
    }
    for (const [key, calls] of unknown) {
      const present = new Set(calls.flatMap(({ namesake }) => namesake?.name ?? []));
      const isOwn = ownNames(calls, present, []).some((name) => name !== "local");
      if (isOwn && calls.some(({ namesake }) => !known.has(namesake))) this.guessed.add(key);
    }
  }
}
