// Finding containers by what their artifacts hold. SOAR only narrows the artifacts; each is judged here.
import { holdsIndicator, spellingsOf } from "../languages/indicators.ts";
import { once } from "../platform/once.ts";
import { unlessStatus } from "./answer.ts";
import type { Page, Row, SoarClient } from "./client.ts";
import { type Conditions, NEWEST_FIRST, where } from "./filters.ts";
import { containersAmong, pageScoped } from "./scoped.ts";

const FIELDS = ["cef", "name", "description", "source_data_identifier"];
/** The most that are read for one field. */
export const MAX_ARTIFACTS = 1000;

export interface IndicatorSearch {
  indicator: string;
  /** What the containers must meet. */
  conditions: Conditions;
  /** Searching what is hidden would spell it out, one guess at a time. */
  redact<Data>(data: Data): Data;
}

/** Newest first, each with `found_in`. It is partial if there were more artifacts than could be read. */
export async function containersHolding(soar: SoarClient, { indicator, conditions, redact }: IndicatorSearch) {
  const pages = await candidatesFor(soar, indicator, conditions);
  const holds = holdsIndicator(indicator);
  const places = new Map<unknown, string[]>();
  for (const artifact of new Map(pages.flatMap(({ rows }) => rows).map((row) => [row.id, row])).values()) {
    const [path] = textsOf(redact(artifact)).find(([, text]) => holds(text)) ?? [];
    const known = places.get(artifact.container) ?? [];
    if (path) places.set(artifact.container, [...known, `artifact ${artifact.id} ${path}`]);
  }
  const containers = await containersAmong(soar, [...places.keys()], where(conditions));
  return {
    rows: containers.sort((a, b) => b.id - a.id).map((row) => ({ ...row, found_in: places.get(row.id) })),
    partial: pages.some(({ count, rows }) => count > rows.length),
  };
}

/** SOAR has no OR, so each field and spelling is a request of its own. */
function candidatesFor(soar: SoarClient, indicator: string, conditions: Conditions): Promise<Page[]> {
  const { label, create_time__gte, create_time__lte } = conditions;
  const narrowed = {
    container__label: label,
    container__create_time__gte: create_time__gte,
    container__create_time__lte: create_time__lte,
  };
  const newest = (more: Conditions, size = MAX_ARTIFACTS) =>
    pageScoped(soar, "artifact", { ...where(more), ...NEWEST_FIRST }, size);
  const unfiltered = once(async () => (await newest(narrowed).catch(unlessStatus(400))) ?? newest({}));

  /** No release is known for certain to search inside `cef`, and one that cannot may just match nothing. */
  const searchesCef = once(async () => {
    const [sample] = (await newest({}, 25)).rows.flatMap(({ id, cef }) =>
      // One character proves it, and puts no secret into a request's address.
      leavesOf(cef, "cef").flatMap(([, text]) => /[a-z\d]/i.exec(text)?.map((part) => ({ id, part })) ?? []),
    );
    return sample !== undefined && (await newest({ id: sample.id, cef__icontains: sample.part }, 1)).count > 0;
  });

  const parts = new Set([indicator, ...spellingsOf(indicator)].map(plainPartOf));
  const asked = FIELDS.flatMap((field) => [...parts].map((part) => ({ field, part })));
  return Promise.all(
    asked.map(async ({ field, part }) => {
      const page = await newest({ ...narrowed, [`${field}__icontains`]: part }).catch(unlessStatus(400));
      const isSound = page && (field !== "cef" || page.count > 0 || (await searchesCef(soar)));
      return isSound ? page : unfiltered(soar);
    }),
  );
}

/** The longest stretch that reads the same inside JSON text, which is what SOAR searches in `cef`. */
function plainPartOf(text: string): string {
  const stretches = text.match(/[ !#-[\]-~]{1,200}/g) ?? [];
  return stretches.reduce((longest, stretch) => (stretch.length > longest.length ? stretch : longest), "");
}

type Leaf = [path: string, text: string];

function textsOf(artifact: Row): Leaf[] {
  return FIELDS.flatMap((field) => leavesOf(artifact[field], field));
}

function leavesOf(value: unknown, path: string): Leaf[] {
  if (value === null || value === undefined) return [];
  if (typeof value !== "object") return [[path, String(value)]];
  return Object.entries(value).flatMap(([key, item]) => leavesOf(item, `${path}.${key}`));
}
