// Builds playbooks and custom functions from specs, saves them and checks them.
import { basename, dirname } from "node:path";
import { callOf } from "../analysis/callees.ts";
import { childForm } from "../analysis/forms.ts";
import type { Draft } from "../author/draft.ts";
import { fillBlock } from "../author/fill.ts";
import { buildFunction, functionFromPython, isFunctionSpec } from "../author/functions/spec.ts";
import { checked, Mistakes, mistake } from "../author/mistakes.ts";
import { buildPlaybook } from "../author/spec/build.ts";
import { pairOf, toBeFilled } from "../author/spec/pair.ts";
import { specSchema } from "../author/spec/schema.ts";
import type { Typed } from "../author/yaml.ts";
import type { Finding } from "../lint/rule.ts";
import { InputError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import { isObject } from "../platform/json.ts";
import { redoing } from "../platform/redo.ts";
import type { Block } from "../playbook/schema.ts";
import type { Release } from "../playbook/versions/releases.ts";
import type { SourceContext } from "../sources/context.ts";
import { pairOnDisk } from "../sources/disk.ts";
import { type Loaded, loadPair } from "../sources/load.ts";
import { type Entry, failureOf } from "./batch.ts";
import { findForms, type InstanceForms } from "./find-forms.ts";
import { saveBuiltFunction } from "./functions/specs.ts";
import { Project } from "./project.ts";
import { saveBuilt } from "./save-built.ts";
import { Siblings } from "./siblings.ts";
import { outputClaims, type PairPaths, pathsOf } from "./write.ts";

type NewResult = { status: "written"; kind?: "function"; findings: Finding[] } | { status: "refused"; reason: string };

/** One spec, or the Python of a custom function, and the path of its pair without extension. `read` gives undefined for YAML that is no spec. */
export interface SpecSource {
  /** As messages call it. */
  name: string;
  stem: string;
  isInline?: boolean;
  read(): Promise<Typed | { python: string } | undefined>;
}

interface NewOptions {
  release?: Release;
  force?: boolean;
  instanceForms: InstanceForms;
}

/** A playbook that is saved once the forms of its `blocks` are found. */
interface Waiting {
  path: string;
  blocks: Block[];
  draft: Draft;
  finish(): Promise<void>;
}

export async function buildAll(specs: SpecSource[], options: NewOptions, context: SourceContext) {
  const { release, force = false } = options;
  const { workspace } = context;
  const claim = outputClaims();
  // An entry is set early, so that each keeps its spec's place.
  const entries = new Map<SpecSource, Entry<NewResult> | undefined>();
  const waiting: Waiting[] = [];
  for (const source of specs) {
    const label = { path: `${source.stem}.json`, name: basename(source.stem) };
    const replacing = { force, isInline: source.isInline === true };
    const fail = (error: unknown) => void entries.set(source, { ...label, ...failureOf(error) });
    const save = async (write: (target: PairPaths) => string | undefined) => {
      const reason = claim(label.path, source.name) ?? (await redoing(() => write(pathsOf(source.stem))));
      entries.set(source, {
        ...label,
        ...(reason ? { status: "refused", reason } : { status: "written", findings: [] }),
      });
    };
    entries.set(source, undefined);
    try {
      const typed = await source.read();
      if (!typed) continue;
      if ("python" in typed || isFunctionSpec(typed.value)) {
        const built = functionOf(source, typed, release);
        await save((target) => saveBuiltFunction(target, built, replacing, workspace));
        continue;
      }
      const { spec, draft } = typed.byLine(() => draftOf(typed.value, release));
      const text = () => typed.byLine(() => pairOf(spec, draft, release !== undefined));
      const finish = () => save((target) => saveBuilt(target, text(), replacing, workspace)).catch(fail);
      const blocks = toBeFilled(spec, draft);
      if (blocks.length > 0) waiting.push({ path: label.path, blocks, draft, finish });
      else await finish();
    } catch (error) {
      fail(error);
    }
  }
  await fillAll(waiting, options.instanceForms, context);
  for (const { finish } of waiting) await finish();

  // Only now, since they may call each other.
  const project = new Project(workspace);
  const playbooks = [...entries.values()].flatMap((entry) => entry ?? []);
  for (const entry of playbooks) {
    if (entry.status !== "written") continue;
    const loaded = await redoing(() => loadPair(pairOnDisk(entry.path, workspace)));
    const target = await project.targetAt(entry.path);
    entry.findings = project.notInBaseline(project.allFindings(loaded as Loaded, target), target);
    if (loaded?.kind === "function") entry.kind = "function";
  }
  return playbooks;
}

function functionOf({ name: file, stem }: SpecSource, given: Typed | { python: string }, release: Release | undefined) {
  const name = basename(stem);
  if (!("python" in given)) return given.byLine(() => buildFunction(name, given.value, release));
  try {
    return functionFromPython(name, given.python, release);
  } catch (error) {
    throw error instanceof Mistakes ? new InputError(`${file}: ${error.message}`) : error;
  }
}

function draftOf(value: unknown, release: Release | undefined) {
  if (isObject(value) && "coa" in value)
    throw mistake(hint`This is a playbook, not a spec. \`soarctl spec\` writes its spec.`);
  const spec = checked(specSchema, value);
  return { spec, draft: buildPlaybook(spec, release) };
}

/** The playbooks of one run count as siblings and children of each other, and their earlier builds do not. */
async function fillAll(waiting: Waiting[], instanceForms: InstanceForms, { workspace, remark }: SourceContext) {
  const replaced = new Set(waiting.map(({ path }) => workspace.locate(path)));
  const siblings = new Siblings(workspace, replaced, (forms) => {
    for (const { path, draft, blocks } of waiting)
      forms.add(
        path,
        draft.blocks.filter((block) => !blocks.includes(block)),
      );
  });
  const unsaved = (block: Block, caller: string) => {
    const call = block.type === "playbook" ? callOf(block) : undefined;
    const namesakes = waiting.filter(
      ({ path }) => call?.repository === "local" && basename(path, ".json") === basename(call.name),
    );
    const child = namesakes.find(({ path }) => dirname(path) === dirname(caller)) ?? namesakes[0];
    return child && childForm(child.draft.playbook.coa);
  };
  const files = { project: new Project(workspace), siblings };
  const fillings = await findForms(waiting, { files, instanceForms, unsaved, remark });
  for (const [at, { draft }] of waiting.entries()) for (const filling of fillings[at] ?? []) fillBlock(draft, filling);
}
