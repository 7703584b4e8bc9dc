// Keeps a draft's hand-written code in step with the edits of its canvas.
import { Canvas } from "../../analysis/taken-over.ts";
import { type CodeField, codeFieldsOf } from "../../playbook/custom-code.ts";
import { followInCode, strayHandover, type Unfollowed } from "../../refactor/follow.ts";
import { applyShift, type Shift, strandedBy } from "../../refactor/positions.ts";
import type { Draft } from "../draft.ts";
import { EditRefused } from "../edit-pair.ts";
import { mistake } from "../mistakes.ts";

const keyOf = ({ block, field }: Omit<CodeField, "text">) => `${block?.id} ${field}`;

/** Code follows a run of edits at once, so that a state between two of them cannot stand in the way. */
export class CodeKeeper {
  /** What the code was last brought in line with. */
  private canvas: Canvas;
  /** The ids of pasted blocks, whose code was written for another playbook. */
  readonly pasted = new Set<string>();
  private readonly problems = new Map<string, Unfollowed>();

  constructor(private readonly draft: Draft) {
    this.canvas = this.snapshot();
  }

  /** Code that an edit wrote since the last call is taken to be meant for the canvas as it is now. */
  catchUp(): void {
    const { playbook, state, notes } = this.draft;
    const known = new Map(codeFieldsOf(this.canvas.playbook).map((code) => [keyOf(code), code.text]));
    const texts = new Map(codeFieldsOf(playbook).map((code) => [keyOf(code), code.text]));
    for (const key of this.problems.keys()) if (texts.get(key) !== known.get(key)) this.problems.delete(key);
    const followed = followInCode(new Canvas(playbook, state), (code) =>
      known.get(keyOf(code)) === code.text ? this.canvas : undefined,
    );
    for (const problem of followed.problems) this.problems.set(keyOf(problem), problem);
    notes.push(...followed.notes);
    this.accept();
  }

  /** After a change that has seen to the code itself. */
  accept(): void {
    this.canvas = this.snapshot();
  }

  /** Renumbers what refers to the items of a list that was just changed. */
  shift(shift: Shift): void {
    const { playbook, state } = this.draft;
    const [stranded] = strandedBy(shift, playbook);
    if (stranded) {
      const reader = stranded.reader?.data.functionName ?? "The playbook";
      const what =
        shift.of(stranded.text) === undefined
          ? `a ${shift.noun} that this would remove`
          : "whose order this would change";
      const message = `${reader} reads ${stranded.text}, ${what}. Change that ${stranded.code ? "code" : "block"} first.`;
      throw shift.noun === "branch" && !stranded.code
        ? mistake(message, "block", "branches")
        : new EditRefused(message);
    }
    for (const each of [playbook, this.canvas.playbook]) applyShift(shift, each, state);
  }

  /** Refuses the edits if some code could not follow them. */
  finish(): void {
    this.catchUp();
    for (const block of this.draft.blocks.filter(({ id, customCode }) => customCode && this.pasted.has(id))) {
      const drawn = this.canvas.sectionOf(block.id, "block")?.text ?? "";
      const stray = strayHandover(block.customCode ?? "", drawn, this.draft.playbook.coa.data.globalCustomCode ?? "");
      const problem = {
        block,
        field: "customCode",
        reason: `it calls \`${stray}\`, to which no edge leads here`,
      } as const;
      if (stray) this.problems.set(keyOf(problem), problem);
    }
    if (this.problems.size > 0) throw new EditRefused([...this.problems.values()].map(refusalOf).join("\n"));
  }

  private snapshot(): Canvas {
    const { playbook, state } = this.draft;
    return new Canvas(structuredClone(playbook), { ...state, keyOrder: new Map(state.keyOrder) });
  }
}

const SHORT_FIELDS = {
  userCode: "code",
  customCode: "function_code",
  joinCustomCode: "join_code",
  globalCustomCode: "global_code",
};

function refusalOf({ block, field, reason }: Unfollowed): string {
  const isWhole = field === "customCode" || field === "joinCustomCode";
  const short = !block && isWhole ? "file_code" : SHORT_FIELDS[field];
  const owner = block ? `The ${short} of ${block.data.functionName}` : `The playbook's ${short}`;
  const wayOut = isWhole ? ", or to null to let the canvas generate it" : "";
  return `${owner} is hand-written and cannot follow this edit, since ${reason}. End the same list of edits by setting ${short} to what should run${wayOut}.`;
}
