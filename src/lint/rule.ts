import type { Call, Repositories } from "../analysis/callees.ts";
import type { Code, Snippet } from "../analysis/code.ts";
import type { Filling } from "../analysis/forms.ts";
import type { JsonPath } from "../playbook/json.ts";
import type { Block } from "../playbook/schema.ts";
import type { Files, Subject } from "./subject.ts";

export type { Files, Subject };

export type Place = { pythonLine: number } | { jsonPath: JsonPath } | { snippet: Snippet; line: number };

/** A change to the graph that is the only right answer to a finding. */
export type Fix = { set: JsonPath; to: string } | { removeEdge: number } | Filling;

export interface Report {
  /** Says what is wrong, quoting the values, then after a semicolon how to fix it. */
  message: string;
  /** In its place where the files hold a secret, for a message that quotes parts of values, which no search for the secret would find. */
  messageWithoutValues?: string;
  block?: Block;
  /** For a block that is in no graph. */
  blockName?: string;
  /** By default, the block's place in the JSON. */
  at?: Place;
  /** It rests on something that we could not confirm, so it is at most a warning. */
  uncertain?: boolean;
  /** It matters less than the rule's other findings. */
  atMost?: Severity;
  fix?: Fix;
  scenario?: object;
}

/** A call of a child or custom function. It has no `name` if code works that out during the run. */
export interface CallSite extends Omit<Call, "name">, Pick<Report, "block" | "at"> {
  name?: string;
  /** A block makes it, and not hand-written code. */
  isDrawn: boolean;
}

export type Options = Record<string, number | string | string[]>;

export interface Rule<Own extends Options = Options> {
  /** Also the name of its source file, its fixtures and its page. */
  name: string;
  summary: string;
  /** What goes wrong in a run if the finding is ignored. */
  why: string;
  /** What a config may set, with the defaults. */
  options?: Own;
  /** It knows more than the rule of the same name, and runs in its place. */
  isRefinement?: true;
  /** Runs when there is a graph. */
  check?(subject: Subject, options: Own): Iterable<Report>;
  /** Runs on whatever files there are. */
  checkFiles?(files: Files, code: Code[], ruleNames: () => string[]): Iterable<Report>;
  /** Runs on the hand-written Python of playbooks and custom functions. */
  checkCode?(code: Code, options: Own): Iterable<Report>;
  /** Runs on the calls that blocks and hand-written Python make, if there are any. */
  checkCalls?(sites: CallSite[], files: Files, library: Repositories, options: Own): Iterable<Report>;
}

export const SEVERITIES = ["error", "warning", "notice"] as const;
export type Severity = (typeof SEVERITIES)[number];

export type RuleSet = readonly (readonly [rule: Rule, severity: Severity, options?: Options])[];

export interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  file: string;
  line: number;
  block: string | null;
  /** The line that is pointed at. Left out wherever it could show a secret. */
  excerpt?: string;
  fix?: Fix;
  /** For a fault that a run showed: what to give `run` to see it again. */
  scenario?: object;
}
