// The two lists of a site: what the repository holds, and what it needs from outside.
import { count } from "../../platform/text.ts";
import { type Document, joined, SECTIONS, type Table, type Words } from "./document.ts";
import type { Subject } from "./subjects.ts";
import { findingBadges, folderOf, isCallable, linkTo, nounOf, openingOf, testsBadge, testsState } from "./wording.ts";

const NAMES_SHOWN = 3;

export function indexPage(subjects: Subject[]): Document {
  const here = subjects.filter(({ file }) => file !== undefined);
  const kinds = new Set(here.map(({ kind }) => kind));
  const hasTests = here.some(({ source }) => source?.tests);
  const columns = ["Name", "Type", "Apps", "Findings", ...(hasTests ? ["Tests"] : [])];
  const rows = here.map(indexRow).map((row) => ({ ...row, cells: row.cells.slice(0, columns.length) }));
  // A list adds the last "s" itself.
  const noun = [...kinds].join(" and ").slice(0, -1);
  return { page: "index", title: SECTIONS.index, lead: tallyOf(here), body: { table: { noun, columns, rows } } };
}

export function dependenciesPage(subjects: Subject[]): Document {
  const outside = subjects.filter(({ file }) => file === undefined);
  const rows = outside.map((subject) => ({
    cells: [linkTo(subject), kindOf(subject), firstOf(subject.usedBy.map(({ user }) => linkTo(user)))],
    facets: { Kind: [kindOf(subject)] },
  }));
  return {
    page: "dependencies",
    title: SECTIONS.dependencies,
    lead:
      rows.length > 0
        ? `What an instance must have for these playbooks to run: ${tallyOf(outside)}.`
        : "Nothing here names one.",
    body: rows.length > 0 && { table: { noun: "name", columns: ["Name", "Kind", "Used by"], rows } },
  };
}

function indexRow(subject: Subject): Table["rows"][number] {
  const { source, error, uses, isUnused } = subject;
  const { description = "", findings = [], tags = [], labels = [], category, tests } = source ?? {};
  const apps = uses.flatMap(({ used }) => (used.kind === "apps" ? used.name : []));
  const [type, folder] = [source?.type ?? "unreadable", folderOf(subject)];
  const purpose = openingOf(error ?? description);
  const shownFolder = folder !== "custom_functions/" && folder;
  const hidden = [
    purpose === description ? "" : description,
    category,
    ...tags,
    ...labels,
    ...uses.map(({ used }) => used.name),
  ];
  return {
    cells: [
      [linkTo(subject), shownFolder ? [" ", { code: shownFolder }] : undefined, purpose && { aside: purpose }],
      error ? { badge: type, tone: "bad" } : type,
      firstOf(apps),
      findingBadges(findings),
      testsBadge(tests),
    ],
    facets: {
      Type: [type],
      Category: category ? [category] : [],
      Label: labels,
      App: apps,
      Folder: shownFolder ? [shownFolder] : [],
      Findings: findings.length > 0 ? findings.map(({ severity }) => `${severity}s`) : ["none"],
      Tests: [testsState(tests)],
      Callers: [subject.usedBy.length > 0 ? "called" : isUnused ? "named by no call" : "starts by itself"],
    },
    words: hidden.filter(Boolean).join(" "),
  };
}

function kindOf(subject: Subject): string {
  const noun = nounOf(subject.kind);
  return isCallable(subject) && !subject.isMissing ? `${noun} of another repository` : noun;
}

function firstOf(names: Words[]): Words {
  const more = names.length - NAMES_SHOWN;
  return [joined(names.slice(0, NAMES_SHOWN)), more > 0 && ` and ${more} more`];
}

/** Such as `3 playbooks, 1 function`. */
export function tallyOf(subjects: Subject[]): string {
  const kinds = [...new Set(subjects.map(({ kind }) => kind))];
  return kinds
    .map((kind) => count(subjects.filter((subject) => subject.kind === kind).length, nounOf(kind)))
    .join(", ");
}
