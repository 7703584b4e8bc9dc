// The page of one playbook, function, asset, app or list.
import { grouped } from "../../platform/grouped.ts";
import { count, shorten } from "../../platform/text.ts";
import type { Tone } from "../page/parts.ts";
import { type Document, joined, type Part, type View, type Words } from "./document.ts";
import type { Finding, Port, Source, Subject, SubjectKind, Tests, Use } from "./subjects.ts";
import { findingBadges, isCallable, linkTo, nounOf, SEVERITY_TONES, testsBadge } from "./wording.ts";

const DETAIL_LENGTH = 300;
const USE_LABELS: Record<SubjectKind, string> = {
  playbooks: "Calls",
  functions: "Functions",
  assets: "Assets",
  apps: "Apps",
  lists: "Lists",
};
const TEST_TONES: Record<Tests["cases"][number]["status"], Tone> = {
  pass: "good",
  fail: "bad",
  error: "bad",
  "not run": "plain",
};
const TRIGGERS: Record<string, string> = {
  artifact_created: "When an artifact is created",
  container_resolved: "When a container is resolved",
};

export function subjectPage(subject: Subject): Document {
  const { kind, name, page, file, source } = subject;
  const type = source && source.type !== "function" ? `${source.type} ${nounOf(kind)}` : nounOf(kind);
  const badges = [
    { badge: type, tone: "info" } as const,
    source?.isDraft && ({ badge: "draft", tone: "warn" } as const),
    subject.isUnused && { badge: "no call names it" },
    source?.findings.length ? findingBadges(source.findings) : undefined,
    testsBadge(source?.tests),
  ];
  return { page, title: name, lead: joined([...badges, file], " "), body: bodyOf(subject) };
}

function bodyOf(subject: Subject): Part {
  const { source } = subject;
  if (!source) return [absenceOf(subject), usersOf(subject)];
  const { graph, description, python } = source;
  const about = [{ written: description }, aboutOf(subject, source)];
  if (!graph) return { narrow: [about, usersOf(subject)], wide: python !== "" && [{ heading: "Code" }, { python }] };
  const intro = [about, python !== "" && { python, foldedAs: "Code outside the blocks" }];
  return { view: { picture: graph.picture, intro, panels: panelsOf(subject, source) } };
}

function absenceOf(subject: Subject): Part {
  if (subject.error) return { paragraph: subject.error, tone: "bad" };
  if (subject.isMissing) return { paragraph: "It is called as one of this repository, which lacks it.", tone: "bad" };
  return isCallable(subject) && { paragraph: "It belongs to another repository, which is not part of this site." };
}

function aboutOf({ uses, usedBy }: Subject, source: Source): Part {
  const { category, tags, version, inputs, outputs, findings, tests, notes, graph } = source;
  const section = (heading: string, items: Words[]) => items.length > 0 && [{ heading }, { items }];
  const facts: [string, Words][] = [
    ["Trigger", triggerOf(source)],
    ["Called by", graph && joined(usedBy.map(({ user }) => linkTo(user)))],
    ...usesByKind(uses),
    ["Named as it runs", joined(source.computed.map(({ noun, line }) => `${noun} (line ${line})`))],
    ["Category", category],
    ["Tags", tags.join(", ")],
    ["Saved by", version && `SOAR ${version}`],
  ];
  return [
    { facts },
    section("Inputs", inputs.map(portLine)),
    section("Outputs", outputs.map(portLine)),
    notes !== "" && [{ heading: "Notes" }, { written: notes }],
    section(
      "Findings",
      findings.map((finding) => findingLine(finding, blockLink(source, finding.block))),
    ),
    tests && testsOf(tests, source),
  ];
}

function triggerOf({ type, trigger, labels }: Source): Words {
  if (type === "input") return "When another playbook calls it";
  if (type !== "automation" && type !== "classic") return trigger;
  const when = Object.hasOwn(TRIGGERS, trigger) ? TRIGGERS[trigger] : trigger || "On a container";
  if (labels.length === 0) return when;
  return [
    when,
    labels.includes("*")
      ? ", with any label"
      : [
          ", with the label ",
          joined(
            labels.map((code) => ({ code })),
            " or ",
          ),
        ],
  ];
}

function usesByKind(uses: Use[]): [string, Words][] {
  return [...grouped(uses, ({ used }) => used.kind)].map(([kind, own]) => [
    USE_LABELS[kind],
    joined(own.map(({ used }) => linkTo(used))),
  ]);
}

function portLine({ name, description, contains, datapaths }: Port): Words {
  const from = datapaths.length > 0 && ["From ", joined(datapaths.map((code) => ({ code })))];
  return [
    { code: name },
    contains.length > 0 && ` (${contains.join(", ")})`,
    description && ` ${description}`,
    from && { aside: from },
  ];
}

function findingLine({ rule, severity, message, line }: Finding, block?: Words): Words {
  const place = joined([rule, block, line !== undefined && `line ${line}`], " · ");
  return [{ badge: severity, tone: SEVERITY_TONES[severity] }, ` ${message}`, { aside: place }];
}

function testsOf({ cases, isBroken, coverage = {} }: Tests, source: Source): Part {
  const shares = Object.entries(coverage).flatMap(([kind, { covered, total }]) =>
    total > 0 ? `${covered} of ${total} ${kind === "lines" ? "lines of custom code" : kind}` : [],
  );
  const missed = source.graph?.picture.shapes.filter(({ mark }) => mark === "uncovered") ?? [];
  return [
    { heading: "Tests" },
    isBroken && { paragraph: ["Some could not be run. ", { code: "soarctl test" }, " says why."], tone: "bad" },
    {
      facts: [
        ["Covered", shares.join(", ")],
        ["Not reached", joined(missed.map(({ id }) => blockLink(source, id)))],
        ["Files", [...new Set(cases.map(({ file }) => file))].join(", ")],
      ],
    },
    { items: cases.map(({ name, status }) => [{ badge: status, tone: TEST_TONES[status] }, ` ${name}`]) },
  ];
}

/** From the top of the picture down. */
function panelsOf({ uses }: Subject, { graph, findings }: Source): View["panels"] {
  const findingsAt = grouped(findings, ({ block }) => block);
  const usesAt = grouped(
    uses.flatMap((use) => use.blocks.map((id) => ({ ...use, id }))),
    ({ id }) => id,
  );
  const shapes = graph?.picture.shapes.toSorted((a, b) => a.y - b.y || a.x - b.x) ?? [];
  return shapes.map(({ id, type, detail }) => {
    const [own = [], used = []] = [findingsAt.get(id), usesAt.get(id)];
    const callee = used.find(({ used }) => isCallable(used));
    const does = callee ? ["Calls ", linkTo(callee.used)] : shorten(detail, DETAIL_LENGTH);
    const notes = [
      { paragraph: does || (type === "start" ? "A run starts here." : type === "end" && "It runs last.") },
      { facts: usesByKind(used.filter((use) => use !== callee)) },
      own.length > 0 && { items: own.map((finding) => findingLine(finding)) },
    ];
    return { id, notes, details: graph?.details.get(id), markedLines: own.flatMap(({ line }) => line ?? []) };
  });
}

function usersOf({ usedBy }: Subject): Part {
  const rows = usedBy.map(({ user, blocks }) => ({
    cells: [
      linkTo(user),
      blocks.length > 0 ? joined(blocks.map((id) => blockLink(user.source, id, user.page))) : "in its code",
    ],
  }));
  const noun = usedBy.every(({ user }) => user.kind === "playbooks") ? "playbook" : "user";
  return (
    rows.length > 0 && [
      { heading: `Used by ${count(rows.length, noun)}` },
      { table: { noun, columns: ["Name", "Blocks"], rows } },
    ]
  );
}

function blockLink(source: Source | undefined, id: string | undefined, page?: string): Words {
  const shape = source?.graph?.picture.shapes.find((shape) => shape.id === id);
  return shape && { link: shape.name, page, block: shape.id };
}
