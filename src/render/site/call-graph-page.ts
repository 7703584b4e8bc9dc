// What calls what: a picture for each family of playbooks that call each other, and a table of every call.
import { grouped } from "../../platform/grouped.ts";
import { count } from "../../platform/text.ts";
import { reachedFrom } from "../../playbook/walks.ts";
import { nameFrom, type Shape } from "../picture.ts";
import { depthsOf } from "../rows.ts";
import { type Document, joined, type Part, SECTIONS } from "./document.ts";
import type { Subject, Use } from "./subjects.ts";
import { isCallable, linkTo, nounOf, openingOf } from "./wording.ts";

const STEP = { across: 270, down: 200 };
const PER_ROW = 4;
/** Many playbooks share a few functions, so above this their arrows would hide the rest. */
const ARROWS_WITH_FUNCTIONS = 30;

export function callGraphPage(subjects: Subject[]): Document {
  const callsOf = ({ uses }: Subject) => uses.filter(({ used }) => isCallable(used));
  const callers = subjects.filter((subject) => callsOf(subject).length > 0);
  const families = familiesOf(callers);
  const inFamily = new Set(families.flat());
  const pictures = families.map((family) => {
    const calls = family.flatMap(callsOf);
    const drawn = calls.length <= ARROWS_WITH_FUNCTIONS ? calls : calls.filter(isChildCall);
    return { heading: headingOf(family), calls: drawn };
  });
  const others = callers.filter((caller) => !inFamily.has(caller)).flatMap(callsOf);
  if (others.length > 0 && others.length <= ARROWS_WITH_FUNCTIONS)
    pictures.push({ heading: "Other calls of functions", calls: others });

  const rows = callers.map((caller) => ({
    cells: [
      linkTo(caller),
      ...[true, false].map((isChild) =>
        joined(callsOf(caller).map((call) => isChildCall(call) === isChild && linkTo(call.used))),
      ),
    ],
  }));
  const table = { noun: "caller", columns: ["Caller", "Playbooks", "Functions"], rows };
  return {
    page: "call-graph",
    title: SECTIONS["call-graph"],
    lead:
      rows.length > 0
        ? "An arrow leads from a caller to what it calls. The table at the end has every call."
        : "Nothing here calls a playbook or function.",
    body: [
      pictures.map(({ heading, calls }, at) => [{ heading }, viewOf(heading, calls, `calls${at}`)]),
      rows.length > 0 && [{ heading: "Every call" }, { table }],
    ],
  };
}

function isChildCall({ used }: Use): boolean {
  return used.kind === "playbooks";
}

/** The largest first. */
function familiesOf(callers: Subject[]): Subject[][] {
  const relatives = ({ uses, usedBy }: Subject) => [
    ...uses.filter(isChildCall).map(({ used }) => used),
    ...usedBy.filter(isChildCall).map(({ user }) => user),
  ];
  const seen = new Set<Subject>();
  const families = callers.flatMap((caller) => {
    if (seen.has(caller) || !caller.uses.some(isChildCall)) return [];
    const family = reachedFrom([caller], relatives);
    for (const member of family) seen.add(member);
    return [family];
  });
  return families.sort((a, b) => b.length - a.length);
}

function headingOf(family: Subject[]): string {
  const [head = family[0] as Subject] = family
    .filter(({ usedBy }) => usedBy.length === 0)
    .sort((a, b) => b.uses.length - a.uses.length);
  return family.length > 1 ? `${head.name} and ${count(family.length - 1, "other")}` : head.name;
}

function viewOf(title: string, calls: Use[], key: string): Part {
  const shapes = placed(calls);
  const arrows = calls.map(({ user, used }) => ({
    from: shapes.get(user) as Shape,
    to: shapes.get(used) as Shape,
    label: "",
  }));
  const panels = [...shapes].map(([subject, { id }]) => ({
    id,
    notes: {
      paragraph: [linkTo(subject), subject.source?.description && { aside: openingOf(subject.source.description) }],
    },
  }));
  return { view: { picture: { title, shapes: [...shapes.values()], arrows }, key, noun: "name", panels } };
}

/** Callers stand above what they call, and each near the first of its callers. */
function placed(calls: Use[]): Map<Subject, Shape> {
  const depths = depthsOf(calls.map(({ user, used }) => ({ from: user, to: used })));
  const callers = grouped(calls, ({ user }) => user);
  // What nothing calls stands just above the first thing that it calls.
  for (const [user, own] of callers)
    if (!depths.has(user)) depths.set(user, Math.min(...own.map(({ used }) => depths.get(used) ?? 1)) - 1);
  const members = [...new Set(calls.flatMap(({ user, used }) => [user, used]))];
  const layers = [...grouped(members, (member) => depths.get(member) ?? 0)].sort(([a], [b]) => a - b);
  const namesakes = grouped(members, ({ name }) => name);
  const shapes = new Map<Subject, Shape>();
  const callerAt = ({ usedBy }: Subject) => usedBy.map(({ user }) => shapes.get(user)).find(Boolean)?.x ?? 0;
  let y = 0;
  for (const [, layer] of layers) {
    layer.sort((a, b) => Number(callers.has(a)) - Number(callers.has(b)) || callerAt(a) - callerAt(b));
    const perRow = Math.max(PER_ROW, Math.ceil(Math.sqrt(layer.length)));
    for (const [at, subject] of layer.entries()) {
      const inRow = Math.min(perRow, layer.length - (at - (at % perRow)));
      if (at % perRow === 0) y += STEP.down;
      const { name, kind, file, isMissing } = subject;
      shapes.set(subject, {
        id: String(shapes.size),
        type: nounOf(kind),
        name: nameFrom(namesakes.get(name)?.length === 1 ? name : (file ?? name)),
        detail: isMissing ? "missing" : file === undefined ? "in another repository" : "",
        x: ((at % perRow) - (inRow - 1) / 2) * STEP.across,
        y,
      });
    }
  }
  return shapes;
}
