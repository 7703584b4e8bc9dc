// What a site is about. Secrets are already hidden in all of it.
import type { BlockDetails } from "../page/block.ts";
import type { Picture } from "../picture.ts";

export const SUBJECT_KINDS = ["playbooks", "functions", "assets", "apps", "lists"] as const;
export type SubjectKind = (typeof SUBJECT_KINDS)[number];

/** Whatever has a page of its own. */
export interface Subject {
  kind: SubjectKind;
  name: string;
  /** Its page, from the top of the site, without an extension. */
  page: string;
  /** For a playbook or function that is here: its file, under the folder that was named. */
  file?: string;
  source?: Source;
  /** Why its file could not be read. */
  error?: string;
  /** It is called as one of this repository, which lacks it. */
  isMissing?: boolean;
  /** Only a call can start it, and nothing here calls it. */
  isUnused?: boolean;
  uses: Use[];
  usedBy: Use[];
}

export interface Use {
  user: Subject;
  used: Subject;
  /** The ids of the user's blocks whose settings name it. None, if only code does. */
  blocks: string[];
}

export interface Source {
  /** Such as `automation`, `input`, `classic` or `function`. */
  type: string;
  description: string;
  notes: string;
  category: string;
  tags: string[];
  labels: string[];
  trigger: string;
  isDraft: boolean;
  /** The release of SOAR that saved it. */
  version: string;
  inputs: Port[];
  outputs: Port[];
  /** Where its code works out the name of something that it uses, so that no page can be linked. */
  computed: { noun: string; line: number }[];
  findings: Finding[];
  tests?: Tests;
  graph?: { picture: Picture; details: Map<string, BlockDetails> };
  /** The Python that belongs to no block. */
  python: string;
}

export interface Port {
  name: string;
  description: string;
  contains: string[];
  /** Where an output's values come from. */
  datapaths: string[];
}

export interface Finding {
  rule: string;
  severity: string;
  message: string;
  /** The id of its block. */
  block?: string;
  /** In the `.py`. */
  line?: number;
}

export interface Tests {
  cases: { name: string; status: "pass" | "fail" | "error" | "not run"; file: string }[];
  /** Some test file could not be read, or the playbook could not be run. */
  isBroken: boolean;
  coverage?: Partial<Record<"blocks" | "branches" | "lines", { covered: number; total: number }>>;
}
