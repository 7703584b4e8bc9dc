// What the kinds of fault share.
import type { RunRuleName } from "../../lint/run-rules.ts";
import type { Scenario } from "../../run/scenario.ts";
import type { Path } from "../generate/scenarios/paths.ts";
import type { Trial } from "../generate/scenarios/trial.ts";

/** One thing that goes wrong in a scenario. */
export interface Mishap {
  kind:
    | "failure"
    | "child-failure"
    | "no-results"
    | "timeout"
    | "no-artifacts"
    | "other-artifact"
    | "several-artifacts"
    | "no-field"
    | "no-input"
    | "zero-counts"
    | "output-gap"
    | "number";
  /** Such as "when look_up fails". */
  when: string;
  /** The part of the scenario that it changes. */
  path: Path;
  /** Whether a smaller scenario still has it. */
  isIn(scenario: Scenario): boolean;
  /** Nothing in the playbook says that it can happen. */
  isUnlikely?: boolean;
  /** It can explain only these exceptions, and no other kind of fault. */
  raises?: RegExp;
}

/** A run with a mishap, beside the same run without it. */
export interface BadDay extends Mishap {
  trial: Trial;
  usual: Trial;
}

export interface Fault {
  rule: RunRuleName;
  block: string | null;
  /** In the `.py`. By default, where the block starts. */
  line?: number;
  /** What goes wrong, then after a semicolon how to put it right. A baseline knows it by the first part. */
  message: string;
  /** In its place, if it quotes a secret. */
  messageWithoutValues?: string;
  /** The static rules that can report the same fault, and the other blocks on which they may do so. */
  repeats: { rules: string[]; blocks?: string[] };
  /** It rests on a guess about SOAR that its run does not list. */
  isGuess?: boolean;
  /** Faults of one rule and cause are one finding, since one change puts them all right. */
  cause?: string;
  /** The run that shows it. */
  trial?: Trial;
  /** Whether a smaller scenario still has what the message speaks of. */
  fits?(scenario: Scenario): boolean;
  /** Whether the run of a smaller scenario shows it too. */
  showsIn?(trial: Trial): boolean | Promise<boolean>;
}

/** The static rules for a datapath that gives nothing. */
export const EMPTY_DATAPATH = [
  ...["malformed-datapath", "unknown-block", "not-upstream", "wrong-form", "mistaken-for-container"],
  ...["undeclared-input", "unknown-output", "unknown-condition", "other-condition", "unfiltered-source"],
  ...["unknown-answer", "unawaited-child", "unset-output", "misspelt-output", "unlisted-output"],
];
