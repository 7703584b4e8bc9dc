// What the runner and its confined process say to each other, one line of JSON at a time.
import type { Code } from "./program.ts";
import type { RunResult } from "./result.ts";
import type { Answer, Scenario } from "./scenario.ts";
import type { ActionQuestion } from "./soar/instance.ts";

/** A program's code is sent once, and then known by its number. */
export interface SentProgram {
  id: number;
  code?: Code;
}

export interface Job {
  program: SentProgram;
  scenario: Scenario;
  seconds: number;
  countsLines: boolean;
  /** Whether to ask about actions that no mock answers. */
  asks: boolean;
  history?: boolean;
  isTrial?: boolean;
  unlisted?: boolean;
}

export type ToProcess =
  /** Files by their paths, in base64. It comes first. */
  | { packages: Record<string, string> }
  | { job: Job }
  | { reply: SentProgram | Answer | null }
  /** Why a question has no answer. */
  | { refusal: string };

export type Question =
  { callee: { caller: number; kind: Code["kind"]; reference: string } } | { action: ActionQuestion };

export type FromProcess =
  /** It comes first, with a snapshot in base64 if a new one had to be made. */
  | { ready: { snapshot?: string } }
  | Question
  /** `isLast` after a time limit, which may have cut this conversation short too. */
  | { result: RunResult; isLast?: boolean }
  | { bug: string };
