// The playbooks and custom functions that calls can mean. Files are listed on the first call and read one at a time.
import { posix, sep } from "node:path";
import { type Call, type Callee, functionAsCallee, playbookAsCallee } from "../analysis/callees.ts";
import { loadPair } from "../sources/load.ts";
import type { Pair } from "../sources/pair.ts";

type IndexEntry = { kind?: Call["kind"]; callee: Callee } | undefined;

const pathOf = (pair: Pair) => (pair.json ?? pair.python)?.path.replaceAll(sep, "/") ?? "";

export class CalleeIndex {
  private index?: Map<string, Pair[]>;
  private readonly namesByKind: Partial<Record<Call["kind"], string[]>> = {};
  private readonly loaded = new Map<Pair, IndexEntry>();

  constructor(private readonly list: () => Pair[]) {}

  /** Of several with that name, the one nearest to the caller's file. */
  find(kind: Call["kind"], name: string, caller: string): Callee | undefined {
    const from = caller.replaceAll(sep, "/");
    const shared = (pair: Pair) => {
      const steps = pathOf(pair).split("/");
      return from.split("/").findIndex((step, at) => step !== steps[at]) >>> 0;
    };
    const candidates = this.byName().get(posix.basename(name).normalize()) ?? [];
    for (const pair of candidates.toSorted((a, b) => shared(b) - shared(a) || a.stem.length - b.stem.length)) {
      const entry = this.load(pair);
      if (entry && (entry.kind ?? kind) === kind) return entry.callee;
    }
    return undefined;
  }

  /** Judged by folder, so that a suggestion reads no file. */
  names(kind: Call["kind"]): string[] {
    const fits = (pair: Pair) => pair.python && /(^|\/)custom_functions\//.test(pathOf(pair)) === (kind === "function");
    this.namesByKind[kind] ??= [...this.byName()].filter(([, pairs]) => pairs.some(fits)).map(([name]) => name);
    return this.namesByKind[kind];
  }

  private byName(): Map<string, Pair[]> {
    if (this.index) return this.index;
    this.index = new Map();
    for (const pair of this.list()) {
      const name = posix.basename(pair.stem).normalize();
      this.index.set(name, [...(this.index.get(name) ?? []), pair]);
    }
    return this.index;
  }

  private load(pair: Pair): IndexEntry {
    if (!this.loaded.has(pair)) this.loaded.set(pair, entryOf(pair));
    return this.loaded.get(pair);
  }
}

export function entryOf(pair: Pair): IndexEntry {
  try {
    const loaded = loadPair(pair);
    if (loaded?.kind === "function")
      return { kind: "function", callee: functionAsCallee(loaded.document, loaded.python) };
    return loaded && { kind: "playbook", callee: loaded.kind === "playbook" ? playbookAsCallee(loaded.playbook) : {} };
  } catch {
    // It exists, and what is wrong with it is no fault of its callers.
    return { callee: {} };
  }
}
