// From files to what the runner takes: a playbook or custom function, and the way to whatever it calls.
import { basename, dirname, join, posix, relative, resolve, sep } from "node:path";
import { splitAtFunctions } from "../languages/python/outline.ts";
import { InputError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import { objectsIn } from "../platform/json.ts";
import { decodeText } from "../platform/text.ts";
import { isInside } from "../platform/workspace.ts";
import { Graph } from "../playbook/graph.ts";
import { blockFunctionsOf, type Code, type Program } from "../run/program.ts";
import type { Concealer, SourceContext } from "../sources/context.ts";
import { diskFile, isFolder, searchFolder } from "../sources/disk.ts";
import { findPairs } from "../sources/find.ts";
import { type Loaded, loadPair } from "../sources/load.ts";
import { isHalf, isIgnored, type Pair, pairUp } from "../sources/pair.ts";
import type { FolderSettings } from "./folder-settings.ts";
import { Project } from "./project.ts";

/** Pairs by the name that a call gives them. */
type Shelf = Map<string, Pair[]>;

const pathOf = (pair: Pair) => (pair.python ?? pair.json)?.path ?? pair.path;

/** Make one for a command, so that each file is read, and each folder listed, once. */
export class Programs {
  private readonly project: Project;
  private readonly byPath = new Map<string, Program | undefined>();
  private readonly shelves = new Map<string, Shelf>();

  /** `instead` may give other contents to run for a pair, also where it is called. */
  constructor(
    private readonly context: SourceContext & Partial<Concealer>,
    private readonly instead?: (pair: Pair) => Pair | undefined,
  ) {
    this.project = new Project(context.workspace);
  }

  /** The one playbook or custom function that a reference names. */
  async at(reference: string): Promise<Program> {
    const pairs = await findPairs([reference], this.context);
    const found: Program[] = [];
    for (const pair of pairs) {
      const program = await this.of(pair, pairs);
      if (program) found.push(program);
    }
    const playbooks = found.filter(({ kind }) => kind === "playbook");
    const [only, ...others] = playbooks.length > 0 ? playbooks : found;
    if (!only) throw new InputError(`${reference}: holds no playbook or custom function. Name its .json or .py.`);
    if (others.length > 0)
      throw new InputError(`${reference}: holds ${others.length + 1} that could run. Name one, such as ${only.file}.`);
    return only;
  }

  /** Undefined for files that have nothing to do with SOAR. `beside` are the pairs of the same archive, if any. */
  async of(pair: Pair, beside: Pair[] = []): Promise<Program | undefined> {
    const isLocal = pair.origin === "disk" || pair.origin === "archive";
    const settings = await this.project.settingsOf(isLocal ? dirname(pair.path) : ".");
    return this.load(
      pair,
      settings,
      pair.origin === "git" ? await this.revisionOf(pair) : shelfOf(pair.origin === "disk" ? [] : beside),
    );
  }

  private load(pair: Pair, settings: FolderSettings, own: Shelf): Program | undefined {
    const key = `${resolve(this.context.workspace.root, pathOf(pair))} ${pair.origin === "disk" ? "" : pair.stem}`;
    if (!this.byPath.has(key)) {
      const code = codeOf(this.instead?.(pair) ?? pair);
      // A run can show a value apart from the name that marks it as a secret.
      this.context.conceal?.(code?.python);
      const callee: Program["callee"] = (kind, reference) => this.find(kind, reference, pair, settings, own);
      this.byPath.set(key, code && { ...code, callee });
    }
    return this.byPath.get(key);
  }

  /** Of several with the name, the one nearest to the caller. */
  private find(kind: Code["kind"], reference: string, caller: Pair, settings: FolderSettings, own: Shelf) {
    const name = posix.basename(reference).normalize();
    const steps = (pair: Pair) => resolve(this.context.workspace.root, pathOf(pair)).split(sep);
    const shared = (pair: Pair) => steps(caller).findIndex((step, at) => step !== steps(pair)[at]) >>> 0;
    for (const shelf of this.shelvesFor(reference, caller, settings, own)) {
      const candidates = shelf.get(name)?.toSorted((a, b) => shared(b) - shared(a) || a.stem.length - b.stem.length);
      for (const pair of candidates ?? []) {
        const program = this.load(pair, settings, own);
        if (program?.kind === kind) return program;
      }
    }
    return undefined;
  }

  /** A prefix means the folder that the config gives it. Any other means the caller's own repository. */
  private *shelvesFor(reference: string, caller: Pair, { config, root, folder }: FolderSettings, own: Shelf) {
    const [prefix = ""] = reference.includes("/") ? reference.split("/") : ["local"];
    if (config && Object.hasOwn(config.repositories, prefix)) {
      const named = config.repositories[prefix];
      if (typeof named !== "string") return;
      const path = resolve(root ?? "", named);
      yield caller.origin === "git" && isInside(path, folder) ? own : this.shelfIn(path, true);
      return;
    }
    yield own;
    if (caller.origin === "git") return;
    const home = basename(folder) === "custom_functions" ? dirname(folder) : folder;
    yield this.shelfIn(home, false);
    yield this.shelfIn(join(home, "custom_functions"), false);
    if (root) yield this.shelfIn(root, true);
  }

  private shelfIn(folder: string, isDeep: boolean): Shelf {
    const { workspace } = this.context;
    const list = () => {
      if (!workspace.allows(folder) || !isFolder(folder)) return [];
      const shown = relative(workspace.root, folder) || ".";
      if (isDeep) return searchFolder(shown, workspace).pairs;
      const names = workspace.list(shown).flatMap(({ name }) => (isHalf(name) && !isIgnored(name) ? name : []));
      return pairUp(
        names.map((name) => [name, diskFile(join(shown, name), workspace)]),
        "disk",
        false,
      );
    };
    return this.shelf(`${isDeep} ${folder}`, list);
  }

  private async revisionOf(pair: Pair): Promise<Shelf> {
    const { searchRevision } = await import("../sources/revision.ts");
    const [revision = ""] = pathOf(pair).split(":");
    return this.shelf(`${revision}:`, () => searchRevision(revision, "", this.context.workspace).pairs);
  }

  private shelf(key: string, list: () => Pair[]): Shelf {
    const shelf = this.shelves.get(key) ?? shelfOf(list());
    this.shelves.set(key, shelf);
    return shelf;
  }
}

function shelfOf(pairs: Pair[]): Shelf {
  const shelf: Shelf = new Map();
  for (const pair of pairs) {
    const name = posix.basename(pair.stem).normalize();
    shelf.set(name, [...(shelf.get(name) ?? []), pair]);
  }
  return shelf;
}

function codeOf(pair: Pair): Omit<Program, "callee"> | undefined {
  const loaded = loadPair(pair);
  const file = pathOf(pair);
  const python = loaded ? loaded.python : pair.python && decodeText(pair.python.read(), file);
  if (loaded && python === undefined)
    throw new InputError(
      hint`${loaded.pythonPath}: is missing, and it is the Python that runs. \`soarctl compile\` writes it.`,
    );
  if (python === undefined) return undefined;
  const name = posix.basename(pair.stem);
  const functions = blockFunctionsOf(python, loaded?.kind === "playbook" ? new Graph(loaded.playbook) : undefined);
  const ports = portsOf(loaded);
  if (loaded?.kind === "playbook" || loaded?.kind === "classic" || functions.on_start)
    return { kind: "playbook", name, file, python, functions, ports };
  const defined = splitAtFunctions(`\n${python}`, () => true).flatMap((piece) => piece.name || []);
  // A file that was renamed still holds its one function.
  const entry = defined.includes(name)
    ? name
    : loaded || (pair.named && defined.length === 1)
      ? (defined[0] ?? name)
      : undefined;
  return entry === undefined ? undefined : { kind: "function", name: entry, file, python, functions: {}, ports };
}

function portsOf(loaded: Loaded | undefined): Program["ports"] {
  const namesIn = (ports: unknown) => objectsIn(ports).map(({ name }) => String(name));
  if (loaded?.kind === "playbook")
    return { inputs: namesIn(loaded.playbook.coa.input_spec), outputs: namesIn(loaded.playbook.coa.output_spec) };
  if (loaded?.kind !== "function") return undefined;
  const keys = objectsIn(loaded.document.outputs).flatMap(({ data_path }) => /[^*.]+/.exec(String(data_path)) ?? []);
  return { inputs: namesIn(loaded.document.inputs), outputs: [...new Set(keys)] };
}
