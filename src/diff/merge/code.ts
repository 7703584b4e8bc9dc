// Each side's custom code was written for that side's canvas. It follows to the merged one, or is a conflict.
import { Canvas, withoutUserCode } from "../../analysis/taken-over.ts";
import { blocksOf } from "../../playbook/blocks.ts";
import type { CodeField } from "../../playbook/custom-code.ts";
import type { Playbook } from "../../playbook/schema.ts";
import { dialectOf } from "../../playbook/versions/dialect.ts";
import { followInCode } from "../../refactor/follow.ts";
import { clashIn, usesOf, variableChanges, withVariables } from "../../refactor/variables.ts";
import { setAt } from "../values.ts";
import { fieldName, quoted } from "../wording.ts";
import { type ConflictResolver, eachOf, otherSide, SIDES, type Side, type Three } from "./conflict.ts";
import { takeBlock } from "./take-block.ts";

/** All in one dialect, so that they differ only where the graphs do. */
function canvasesOf(merged: Playbook, playbooks: Three<Playbook>): [Canvas, Three<Canvas>] {
  const state = { dialect: dialectOf(merged) };
  return [new Canvas(merged, state), eachOf(playbooks, (playbook) => new Canvas(playbook, state))];
}

/** Gives each version's code between the markers the variable names of `preview`, which has the blocks as they will merge. */
export function alignVariables(preview: Playbook, playbooks: Three<Playbook>, resolver: ConflictResolver): void {
  const [now, canvases] = canvasesOf(preview, playbooks);
  for (const block of blocksOf(preview).filter(({ userCode, customCode }) => userCode && !customCode)) {
    const codes = eachOf(playbooks, ({ coa }) => coa.data.nodes[block.id]?.userCode ?? "");
    const drawn = (canvas: Canvas) => canvas.sectionOf(block.id, "block")?.text;
    const given = (canvas: Canvas) => withoutUserCode(drawn(canvas) ?? "")[0];
    if (SIDES.some((side) => !drawn(canvases[side])) || SIDES.every((side) => given(canvases[side]) === given(now)))
      continue;
    const changes = eachOf(canvases, (canvas) => variableChanges(drawn(canvas) ?? "", drawn(now) ?? ""));
    const oldLines = new Set(codes.base.split("\n"));
    const strandedIn = (side: Side) => {
      const isNewlyUsed = (name: string) =>
        usesOf(codes[side], name) > 0 &&
        codes[side].split("\n").some((line) => line.includes(name) && !oldLines.has(line));
      return [...changes[side].lost].find(isNewlyUsed) ?? clashIn(codes[side], changes[side].renamed);
    };
    const side = SIDES.find(strandedIn);
    if (side) {
      const name = quoted(strandedIn(side) ?? "");
      const message = `its custom code uses ${name} in ${side}, and ${otherSide(side)} changed what that holds`;
      const winner = resolver.decide(block, ["userCode"], message, side);
      takeBlock(playbooks[otherSide(winner)], playbooks[winner], block.id);
      continue;
    }
    eachOf(playbooks, ({ coa }, version) => {
      const own = coa.data.nodes[block.id];
      if (own?.userCode) own.userCode = withVariables(own.userCode, changes[version].renamed);
    });
  }
}

/** Carries what one side drew into the functions that the other took over. */
export function settleCode(merged: Playbook, playbooks: Three<Playbook>, resolver: ConflictResolver): string[] {
  const [now, canvases] = canvasesOf(merged, playbooks);
  const authorOf = ({ block, field }: Omit<CodeField, "text">): Side => {
    const textIn = ({ coa: { data } }: Playbook) =>
      ((block ? data.nodes[block.id] : data) as Partial<Record<typeof field, unknown>> | undefined)?.[field];
    const role = field === "joinCustomCode" ? "join" : "block";
    const drawn = (canvas: Canvas) =>
      block ? canvas.sectionOf(block.id, role)?.text : canvas.sections.map(({ text }) => text).join("");
    const authors = SIDES.filter((side) => textIn(playbooks[side]) === textIn(merged));
    return authors.find((side) => drawn(canvases[side]) === drawn(now)) ?? authors[0] ?? "ours";
  };
  const { problems, notes } = followInCode(now, (code) => canvases[authorOf(code)], { variablesFollowed: true });
  for (const problem of problems) {
    const { block, field, reason } = problem;
    const side = authorOf(problem);
    const message = `the ${fieldName([field])} of ${side} cannot follow the change in ${otherSide(side)}, since ${reason}`;
    const winner = playbooks[resolver.decide(block, [field], message, side)];
    if (block) takeBlock(merged, winner, block.id);
    else setAt(merged, ["coa", "data", field], winner.coa.data[field as "customCode"]);
  }
  return notes;
}
