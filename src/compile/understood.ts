// Under a good seal, a difference is either an edit of the graph or our own misreading of it. It is an edit if the compiler
// gives the saved text from the graph as it was before, and only then is the editor's Python replaced unasked.
import { splitAtFunctions } from "../languages/python/outline.ts";
import { blocksOf, functionName } from "../playbook/blocks.ts";
import { Graph } from "../playbook/graph.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { shapeFault } from "../playbook/shape.ts";
import { type Compiled, compile, type Section } from "./compile.ts";
import type { Difference } from "./differences.ts";
import type { Drift } from "./drift.ts";
import { compileLikeSaved } from "./editor-state.ts";
import { bannerIn, cutAtMarkers, IMPORTS } from "./function-text.ts";
import { compareSection } from "./meaning/compare-sections.ts";
import { outputsReadBack, settingsReadBack } from "./meaning/read-back.ts";

/** The differences that we cannot show to be edits. `earlierGraphs` is asked only if reading the values back is not enough. */
export function notUnderstood(
  { differences, compiled }: Drift,
  python: string,
  earlierGraphs: () => Playbook[],
): Difference[] {
  const isRewired = differences.some(
    ({ kind, section, saved }) =>
      kind !== "changed" || (section?.role !== "join" && routesIn(saved) !== routesIn(section?.text ?? "")),
  );
  const open = differences.filter((difference) => !isReadBack(difference, compiled, isRewired));
  if (open.length === 0) return open;
  const earlier = earlierGraphs().map((playbook) => compileLikeSaved(playbook, python).python);
  const given = new Set(
    earlier.flatMap((text) => splitAtFunctions(text, () => true).map((piece) => piece.text.trim())),
  );
  const isGiven = ({ saved }: Difference) =>
    splitAtFunctions(saved, () => true).every(({ text }) => text.trim() === "" || given.has(text.trim()));
  return open.filter((difference) => !isGiven(difference));
}

function isReadBack({ kind, name, section, saved }: Difference, compiled: Compiled, isRewired: boolean): boolean {
  if (kind === "missing") return true;
  if (!section) return isOfRemovedBlock(name, saved, compiled.playbook);
  const { role, block } = section;
  if (role === "header") return withoutFreeText(saved) === IMPORTS.trim();
  // The graph holds the whole text, so there is nothing to misread.
  if (!block || (role === "join" ? block.joinCustomCode : role === "block" && block.customCode)) return true;
  // What a join waits for is worked out, not stored, so only a change of the edges explains another list.
  if (role === "join") return isRewired && withoutWaits(saved) === withoutWaits(section.text);
  return (
    withoutRoutes(saved) ===
    withoutRoutes(role === "block" ? withValuesPutBack(section, block, saved, compiled) : section.text)
  );
}

function withValuesPutBack(section: Section, block: Block, saved: string, { playbook, state }: Compiled): string {
  const meaning = compareSection(section, saved).saved;
  if (!meaning) return "";
  const earlier = {
    ...block,
    data: settingsReadBack(block, meaning),
    userCode: cutAtMarkers(saved, "Custom Code")?.inside,
  };
  // Its function depends on no other block, but for the calls that are left out of the comparison.
  const { coa } = playbook;
  const alone = { coa: { ...coa, output_spec: outputsReadBack(meaning), data: { nodes: { [block.id]: earlier } } } };
  if (shapeFault(JSON.parse(JSON.stringify(alone)))) return "";
  return (
    compile(alone as Playbook, { ...state, kept: undefined }).sections.find(({ role }) => role === "block")?.text ?? ""
  );
}

/** Each line and argument by which generated code hands over to another block. */
const ROUTE =
  /^ +\w+\((?:container=container|action=action, success=success, container=container, [\w=, ]+)\)$|, (?:dispatch_)?callback=\w+|^ +(?:pass|else:|# call '\w+' block|# check for 'else' condition \d+)$/gm;

function routesIn(text: string): string {
  return String(text.match(ROUTE));
}

function withoutRoutes(text: string): string {
  return bannerIn(text)
    .rest.replace(ROUTE, "")
    .replace(/\n\s*\n/g, "\n")
    .trim();
}

function withoutWaits(join: string): string {
  const waits =
    /^ +(?! )(?:#.*|if phantom\.completed\([^()]*\)[\w ]*:|required_code_blocks_completed = .*|.*key="join_\w+_called".*|return)$/gm;
  return join.replace(waits, "").replace(/\s+/g, " ").trim();
}

function withoutFreeText(header: string): string {
  const cut = cutAtMarkers(header, "Global Custom Code");
  return (cut ? cut.before + cut.after : header).replace(/^"""\n.*\n"""\n/, "").trim();
}

/** It opens as generated functions do, and is no helper that some other editor writes for a block which is still there. */
function isOfRemovedBlock(name: string, saved: string, playbook: Playbook): boolean {
  const isGenerated = saved.includes(`**kwargs):\n    phantom.debug("${name}() called")\n`);
  const isHelper = (block: Block) => name.startsWith(`${functionName(block)}_`) && name.endsWith("callback");
  return isGenerated && (new Graph(playbook).ownerOf(name) !== undefined || !blocksOf(playbook).some(isHelper));
}
