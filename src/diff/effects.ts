// What the two graphs do not show: canvas changes that hand-written code ignores, and the order of a block's calls.
import { mismatchesIn } from "../analysis/mismatches.ts";
import { hasTakenOverCode, type TakenOver, takenOverIn } from "../analysis/taken-over.ts";
import type { Section } from "../compile/compile.ts";
import { savedKeyOrder } from "../compile/key-order.ts";
import { blocksOf, callsCustomFunction, functionName } from "../playbook/blocks.ts";
import { Graph } from "../playbook/graph.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { normalisePython } from "../playbook/seal.ts";
import { dialectOf } from "../playbook/versions/dialect.ts";
import { CannotFollow } from "../refactor/carry.ts";
import { followFunction } from "../refactor/follow.ts";
import { type Change, subjectOf } from "./change.ts";
import { matchBlocks } from "./match.ts";
import { isSame } from "./values.ts";
import { quoted } from "./wording.ts";

const originsOf = (before: Playbook, after: Playbook) =>
  new Map([...matchBlocks(before, after)].map(([earlier, later]) => [later, earlier]));

/** With no `before`, all that the code does otherwise than the canvas shows. */
export function ignoredChanges(before: Playbook | undefined, after: Playbook): Change[] {
  if (!hasTakenOverCode(after)) return [];
  const state = { dialect: dialectOf(after) };
  const [graph, oldGraph] = [new Graph(after), before && new Graph(before)];
  const origins = before && originsOf(before, after);
  const hasRenames = [...(origins ?? [])].some(([later, earlier]) => functionName(later) !== functionName(earlier));
  const earlier = new Map(
    (before ? takenOverIn(before, state) : []).map((own) => [`${own.role} ${own.block.id}`, own]),
  );
  return takenOverIn(after, state).flatMap((own): Change[] => {
    const was = earlier.get(`${own.role} ${origins?.get(own.block)?.id}`);
    if (was?.text === own.text && was.drawn === own.drawn) return [];
    const known = was && oldGraph ? mismatchesIn(was, oldGraph) : [];
    const mismatches = mismatchesIn(own, graph);
    const isKnown = (message: string) => known.some((other) => other.message === message);
    // After a rename in the code too, the same mismatches go by other names.
    const isRespelt = was?.text !== own.text && mismatches.length <= known.length && hasRenames;
    const fresh = isRespelt ? [] : mismatches.flatMap(({ message }) => (isKnown(message) ? [] : message));
    const isIgnored = was?.text === own.text && !agrees(was, own);
    if (!isIgnored && fresh.length === 0) return [];
    const code = `the hand-written ${quoted(own.name)}`;
    const message =
      fresh.length === 0
        ? `the change on the canvas has no effect, since ${code} runs and did not change`
        : `${isIgnored ? "the change on the canvas has no effect" : "the canvas does not show what runs"}: ${code} ${fresh.join(", and ")}`;
    return [{ kind: "no-effect", ...subjectOf(own.block), impact: "behaviour", message }];
  });
}

/** Whether the code has nothing to do to follow the canvas, as when the canvas was brought in line with it. */
function agrees(was: TakenOver, own: TakenOver): boolean {
  const sectionOf = ({ role, name, block, drawn }: TakenOver): Section => ({
    role,
    name,
    block,
    text: drawn,
    generated: drawn,
  });
  try {
    return followFunction(sectionOf(was), sectionOf(own), own.text) === own.text;
  } catch (error) {
    if (error instanceof CannotFollow) return false;
    throw error;
  }
}

interface Saved {
  playbook: Playbook;
  python: string;
}

export const hasSeveralCalls = (block: Block) =>
  block.type === "utility" &&
  !block.customCode &&
  !callsCustomFunction(block) &&
  Object.keys(block.data.values ?? {}).length > 1;

/** The graph holds a block's platform calls as a mapping, so only the Python has their order. */
export function reorderedCalls(before: Saved, after: Saved): Change[] {
  const blocks = blocksOf(after.playbook).filter(hasSeveralCalls);
  if (blocks.length === 0 || before.python === after.python) return [];
  const [old, now] = [before, after].map(({ playbook, python }) => savedKeyOrder(playbook, normalisePython(python)));
  const origins = originsOf(before.playbook, after.playbook);
  return blocks.flatMap((block): Change[] => {
    const [was = [], is = []] = [old?.get(origins.get(block)?.id ?? ""), now?.get(block.id)];
    const inBoth = (calls: readonly string[]) => calls.filter((call) => was.includes(call) && is.includes(call));
    if (isSame(inBoth(was), inBoth(is))) return [];
    const [earlier, later] = [was, is].map((calls) => calls.map(quoted).join(", then "));
    const message = `now calls ${later}; it called ${earlier}`;
    return [{ kind: "call-order", ...subjectOf(block), impact: "behaviour", message }];
  });
}
