// How each version of the editor writes its Python.

import type { Playbook } from "../schema.ts";
import { type Feature, storedBy } from "./features.ts";
import { schemaLevel } from "./releases.ts";

/** The first schema `5.0.N` with each habit and, if it was dropped again, the last. */
const HABITS = {
  /** `artifact:LABEL.…` is a datapath, and not text. */
  artifactLabels: [4],
  /** Required parameters are `{field, data_type}` and no longer plain names. */
  typedRequiredParameters: [5],
  /** `block:formatted_data.*` makes one call per item. */
  formatListsFanOut: [5],
  /** Rows of filtered artifacts carry their artifact's id, as unfiltered ones always did. */
  filteredArtifactsLinked: [5],
  /** A typed `true` or `false` becomes a boolean, as `True` and `False` always did. */
  lowerCaseBooleans: [6],
  decorator: [8],
  /** A code block's output that was never saved reads as None. */
  guardedRunData: [8],
  promptRole: [8],
  /** A playbook's input or output is a list even when empty or typed in. */
  portsAreLists: [8],
  /** The datapaths of a template inside an action parameter are also collected and looped over. */
  templateParametersRead: [9],
  delimiter: [10],
  loopState: [11],
  approverWording: [15],
  /** Conditions are repeated as `conditions_dps`, and decisions name their results. */
  conditionDatapaths: [17],
  /** `save_block_result` in place of `save_run_data`, and code blocks save their inputs too. */
  blockResults: [17],
  /** A synchronous child playbook gets a callback even when no edge leaves it. */
  alwaysCallsBack: [17],
  /** Joins wait even for blocks whose names are listed as not required. */
  optionalNamesIgnored: [17, 19],
  joinsWaitForCode: [20],
  calledMarker: [22],
  /** A join that waits for code blocks also looks for their markers. */
  joinsCheckMarkers: [22],
} satisfies Record<string, Span>;

type Span = [first: number, last?: number];

export type Dialect = Record<keyof typeof HABITS, boolean> & {
  /** The instance had Mission Control, whose editor also reads each artifact's `external_id`. */
  missionControl: boolean;
  /** The playbook works on a finding: it has no `container:`, calls its event a notable, and links no results to artifacts. */
  enterpriseSecurity: boolean;
};

const habitsByLevel = new Map<number, Dialect>();

/** Schemas that more than one editor wrote. `versions` are the SOAR releases known to have written each variant. */
const VARIANTS: { schema: number; versions?: RegExp; habits: Partial<Dialect> }[] = [
  { schema: 8, versions: /^5\.[34]\./, habits: { guardedRunData: false, promptRole: false } },
  { schema: 8, habits: { templateParametersRead: true } },
  { schema: 9, habits: { decorator: false } },
  { schema: 9, habits: habitsOf(6) },
  { schema: 11, habits: { loopState: false } },
  { schema: 17, versions: /^6\.4\.0\./, habits: { conditionDatapaths: false } },
  // No save shows when between 5.0.3 and 5.0.12 this began.
  ...[4, 5, 6, 8, 9, 10, 11].map((schema) => ({ schema, habits: { artifactLabels: false } })),
  ...[22, 23, 24].map((schema) => ({ schema, habits: { joinsCheckMarkers: false } })),
];

function habitsOf(level: number): Dialect {
  const known = habitsByLevel.get(level);
  if (known) return known;
  const dialect = { missionControl: false, enterpriseSecurity: false } as Dialect;
  for (const [habit, [first, last = Number.POSITIVE_INFINITY]] of Object.entries<Span>(HABITS)) {
    dialect[habit as keyof typeof HABITS] = level >= first && level <= last;
  }
  habitsByLevel.set(level, dialect);
  return dialect;
}

/** The dialects that a playbook's Python may be in, the likeliest first. */
export function dialectsOf({ coa }: Playbook): [Dialect, ...Dialect[]] {
  const level = schemaLevel(coa.schema);
  const usual = { ...habitsOf(level), enterpriseSecurity: coa.playbook_type === "es" };
  const dialects: [Dialect, ...Dialect[]] = [usual];
  for (const { schema, versions, habits } of VARIANTS) {
    if (schema !== level) continue;
    if (versions?.test(coa.version ?? "")) dialects.unshift({ ...usual, ...habits });
    else dialects.push({ ...usual, ...habits });
  }
  if (!storedBy(coa.schema).stores("missionControl")) return dialects;

  const withMissionControl = dialects.map((dialect) => ({ ...dialect, missionControl: true }));
  if (Object.values(coa.data.nodes).some(({ type }) => type === "missionControl"))
    dialects.unshift(...withMissionControl);
  else dialects.push(...withMissionControl);
  return dialects;
}

/** The dialect to assume with nothing but the graph to go on. */
export function dialectOf(playbook: Playbook): Dialect {
  return dialectsOf(playbook)[0];
}

/** The editor whose nodes are being written or read. */
export interface Editor {
  dialect: Dialect;
  stores(feature: Feature): boolean;
}
