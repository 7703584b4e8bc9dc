// From a spec to the playbook that the editor would have saved.

import { identifier } from "../../playbook/blocks.ts";
import type { Block, Edge, Playbook } from "../../playbook/schema.ts";
import { shapeFault } from "../../playbook/shape.ts";
import { dialectOf } from "../../playbook/versions/dialect.ts";
import { storedBy } from "../../playbook/versions/features.ts";
import { NEWEST_RELEASE, type Release, releaseWith } from "../../playbook/versions/releases.ts";
import { edgeBetween } from "../../refactor/rename.ts";
import type { ShortBlock } from "../blocks/kind.ts";
import { assertAvailable, checkedBlock } from "../blocks/kinds.ts";
import { Draft, END, START } from "../draft.ts";
import { edgesFor } from "../flow.ts";
import { layOut } from "../layout.ts";
import { mapAll, mistake, unknownName, within } from "../mistakes.ts";
import { patched } from "../patch.ts";
import { releaseNamed } from "../releases.ts";
import { expandSettings } from "../settings.ts";
import type { Spec } from "./schema.ts";

const MISSING_BLOCK = /^#(.*)$/s;

/** `target` replaces the version that the spec records. */
export function buildPlaybook(spec: Spec, target?: Release): Draft {
  const shorts = blocksIn(spec);
  const draft = emptyDraft(
    target ? { ...spec, python: undefined, habits: undefined } : spec,
    target ?? releaseIn(spec),
    shorts,
  );
  const taken = new Set(spec.edges?.flatMap(({ from, to }) => [from, to]));
  const freshId = (): string => {
    const id = draft.freshId();
    return taken.has(`#${id}`) ? freshId() : id;
  };
  const blocks = mapAll(shorts, ([name, short]) =>
    within(["blocks", name], () => {
      // A spec that records its schema came from a real playbook, which shows what that schema has.
      if (target || spec.schema === undefined) assertAvailable(short, draft.editor);
      return draft.add(name, short, freshId());
    }),
  );

  const flows = mapAll(shorts, ([name, short], at) => {
    const block = blocks[at] as Block;
    const lanes =
      short.type === "start" ? [startTargets(spec, draft)] : within(["blocks", name], () => draft.targetsOf(short));
    if (short.optional) within(["blocks", name], () => draft.setOptionalJoins(block, short.optional));
    if (short.sent_by) within(["blocks", name], () => draft.setDispatchers(block, short.sent_by));
    return edgesFor(
      block,
      lanes.map((lane) => lane ?? []),
    );
  });
  draft.playbook.coa.data.edges = [...flows.flat(), ...explicitEdges(spec, draft)];
  const fault = shapeFault(draft.playbook);
  if (fault) throw mistake(`The playbook's ${fault.path.join(".")} would be malformed: expected ${fault.expected}.`);
  layOut(draft.playbook);
  return draft;
}

/** Start and End come first, as their ids do. Only a playbook that is all custom code can lack them. */
function blocksIn({ start, blocks = {}, file_code }: Spec): [name: string, ShortBlock][] {
  const isBare = file_code !== undefined && start === undefined && Object.keys(blocks).length === 0;
  const all = isBare ? {} : { [START]: { type: "start" }, [END]: { type: "end" }, ...blocks };
  const functions = new Map<string, string>();
  return mapAll(Object.entries(all), ([name, given]) =>
    within(["blocks", name], () => {
      const short = checkedBlock(given);
      const reserved = name === START ? "start" : name === END ? "end" : undefined;
      if (reserved ? short.type !== reserved : short.type === "start" || short.type === "end")
        throw mistake(`${START} is the one block of type start, and ${END} the one of type end.`);
      if (!/^\w+$/.test(name) && !short.extra)
        throw mistake(`A block's name is its function's, such as ${identifier(name)}. Put other text in its label.`);
      const twin = functions.get(identifier(name));
      if (twin !== undefined && !short.extra) throw mistake(`It would have the same function as ${twin}. Rename one.`);
      functions.set(identifier(name), name);
      return [name, short];
    }),
  );
}

function releaseIn({ soar, schema }: Spec): Release {
  if (soar === undefined && schema === undefined) return NEWEST_RELEASE;
  if (schema === undefined) return within(["soar"], () => releaseNamed(String(soar)));
  if (!/^\d+(\.\d+)*$/.test(schema)) throw mistake("A schema is numbers with dots, such as 5.0.23.", "schema");
  const usual = releaseWith(schema);
  // SOAR records a full build number, so a short version was typed, perhaps above a schema that was exported.
  if (
    /^[5-9]\.\d$/.test(String(soar)) &&
    !usual.version.startsWith(`${soar}.`) &&
    releaseNamed(String(soar)).schema !== usual.schema
  )
    throw mistake(`This is not a schema of SOAR ${soar}. Remove it, and the python and habits beside it.`, "schema");
  return { ...usual, schema, version: String(soar ?? usual.version) };
}

function emptyDraft(spec: Spec, release: Release, shorts: [string, ShortBlock][]): Draft {
  const playbook = patched(expandSettings(spec, release, storedBy(release.schema)), spec.extra) as Playbook;
  const fault = shapeFault(playbook);
  if (fault) throw mistake(`Expected ${fault.expected}.`, "extra", ...fault.path);
  // The dialect depends on which types of block there are.
  const nodes = Object.fromEntries(shorts.map(([name, { type }]) => [name, { type } as Block]));
  const usual = dialectOf({ coa: { ...playbook.coa, data: { nodes } } });
  const stray = Object.keys(spec.habits ?? {}).find((habit) => !Object.hasOwn(usual, habit));
  if (stray !== undefined) throw mistake(unknownName("habit", stray, Object.keys(usual)), "habits", stray);
  return new Draft(playbook, { dialect: { ...usual, ...spec.habits } });
}

function startTargets({ start = [] }: Spec, draft: Draft): string[] {
  return within(["start"], () => mapAll([start].flat(), (name) => draft.target(name).id));
}

function explicitEdges({ edges = [] }: Spec, draft: Draft): Edge[] {
  const idOf = (name: string) => MISSING_BLOCK.exec(name)?.[1] ?? draft.named(name).id;
  return mapAll(edges, ({ from, to, extra }, at) =>
    within(["edges", at], () => patched(edgeBetween(idOf(from), idOf(to)), extra) as Edge),
  );
}
