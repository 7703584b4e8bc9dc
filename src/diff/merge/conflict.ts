import type { JsonPath } from "../../playbook/json.ts";
import type { Block } from "../../playbook/schema.ts";
import { subjectOf } from "../change.ts";
import { subjectName } from "../wording.ts";
import { specField } from "./spec-field.ts";

export type Side = "ours" | "theirs";
export type Three<Value> = Record<"base" | Side, Value>;

export const SIDES = ["ours", "theirs"] as const;

export function otherSide(side: Side): Side {
  return side === "ours" ? "theirs" : "ours";
}

export function eachOf<From, To>(three: Three<From>, map: (value: From, name: "base" | Side) => To): Three<To> {
  return { base: map(three.base, "base"), ours: map(three.ours, "ours"), theirs: map(three.theirs, "theirs") };
}

export interface Conflict {
  /** What names it when it is settled: `BLOCK.FIELD`, `playbook.FIELD` or `python`. */
  id: string;
  block?: string;
  field: string;
  message: string;
  /** The side that the result holds. */
  kept: Side;
}

/** The sides that a person chose: by a conflict's id, and under `*` for all the others. */
export type Choices = ReadonlyMap<string, Side>;

/** Decides each conflict once, and remembers which of them nobody has settled. */
export class ConflictResolver {
  readonly open: Conflict[] = [];
  readonly settled: Conflict[] = [];
  private readonly decided = new Map<string, Side>();

  constructor(private readonly choices: Choices) {}

  /** One that decides alike, for a trial whose conflicts do not count. */
  forTrial(): ConflictResolver {
    const trial = new ConflictResolver(this.choices);
    for (const [id, side] of this.decided) trial.decided.set(id, side);
    return trial;
  }

  /** `fallback` is the side that loses the least work. */
  decide(block: Block | undefined, path: JsonPath, message: string, fallback: Side = "ours"): Side {
    const field = specField(path.join("."), !block);
    const subject = block ? subjectOf(block) : {};
    const id = path[0] === "python" ? field : `${subject.block ?? "playbook"}.${field}`;
    const earlier = this.decided.get(id);
    if (earlier) return earlier;
    const choice = this.choices.get(id) ?? this.choices.get("*");
    const kept = choice ?? fallback;
    this.decided.set(id, kept);
    (choice ? this.settled : this.open).push({
      id,
      block: subject.block,
      field,
      message: `${subjectName(subject)}: ${message}`,
      kept,
    });
    return kept;
  }
}
