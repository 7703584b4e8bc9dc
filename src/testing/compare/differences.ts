// How two runs differ in what reaches the outside. The names of blocks, and the order of calls, do not count.
import { isObject, type JsonObject } from "../../platform/json.ts";
import { shorten } from "../../platform/text.ts";
import { nothingUnlisted } from "../../run/soar/unlisted.ts";
import { effectsOf } from "../effects.ts";
import { leavesOf } from "../generate/scenarios/paths.ts";
import type { BlockEvent, Trial } from "../generate/scenarios/trial.ts";
import { shown } from "../match.ts";
import { type RenamingOf, withKeys } from "./renamed-callees.ts";

interface Effect {
  /** Such as "a comment" or "`block_url`". */
  subject: string;
  /** Effects of one kind can be two forms of the same. */
  kind: string;
  /** What is said of it when only one run has it. */
  verb: string;
  value: unknown;
  /** Compared, but never shown: any of them may hold a secret. */
  headers?: JsonObject;
}

type Call = BlockEvent<"call">;
type IsSecret = (value: unknown) => boolean;

const FIELDS_SHOWN = 3;

export function differencesOf(
  before: Trial,
  after: Trial,
  renamingOf: RenamingOf,
  isSecret: IsSecret,
): { headline: string; detail: string }[] {
  const later = unrunCalls(after);
  const earlier = unrunCalls(before).map((call) => underLaterNames(call, later, renamingOf));
  const [old, now] = [effectsIn(before, earlier), effectsIn(after, later)];
  const take = (from: Effect[], fits: (effect: Effect) => boolean) => {
    const at = from.findIndex(fits);
    return at < 0 ? undefined : from.splice(at, 1)[0];
  };
  const texts = new Map([...old, ...now].map((one) => [one, `${one.kind} ${canonical([one.value, one.headers])}`]));
  const fresh = now.filter((one) => !take(old, (other) => texts.get(other) === texts.get(one)));
  const say = (value: unknown) => (isSecret(value) ? "a hidden value" : shorten(shown(value), 160));
  const alone = ({ subject, verb, value }: Effect, when: string) => ({
    headline: `${subject} ${when} ${verb}`,
    detail: say(value),
  });
  const changed = fresh.map((one) => {
    const twin =
      take(old, ({ subject, kind }) => subject === one.subject && kind === one.kind) ??
      take(old, ({ kind }) => kind === one.kind);
    return twin ? { headline: `${one.subject} differs`, detail: changesBetween(twin, one, say) } : alone(one, "now");
  });
  return [...changed, ...old.map((one) => alone(one, "no longer"))];
}

function effectsIn({ run, scenario }: Trial, calls: Call[]): Effect[] {
  const { actions, prompts, requests, notes, comments, pins, vault, created, ...state } = effectsOf(run, scenario);
  const ofBlock = (block: string, kind: string, value: unknown) => ({
    subject: `\`${block}\``,
    kind,
    verb: "runs",
    value,
  });
  const { headers, elsewhere, objects, automations } = run.unlisted ?? nothingUnlisted();
  const records = {
    note: notes,
    comment: comments,
    pin: pins,
    file: vault,
    container: created,
    "change to another container": elsewhere,
    "saved object": objects,
  };
  const { artifacts, tasks, outputs, lists } = state;
  const withoutIds = (rows: JsonObject[] = []) =>
    rows.map(({ id: _, ...row }) => row).filter((row) => Object.keys(row).length > 0);
  const fields = Object.keys(state.container);
  const wholes = {
    "run's status": run.status,
    output: outputs,
    "content of custom lists": lists ?? scenario.lists,
    "number of artifacts": run.artifacts.length,
    "number of new artifacts that start playbooks": automations,
    "list of deleted files": scenario.vault
      ?.map(({ name }) => name)
      .filter((name) => !run.vault.some((file) => file.name === name)),
  };
  return [
    ...actions.map(({ block, action, assets, parameters, ...manner }) =>
      ofBlock(block, action, {
        action,
        assets: assets.toSorted(),
        parameters: parameters.map(withoutBlanks),
        ...manner,
      }),
    ),
    ...prompts.map(({ block, ...prompt }) => ofBlock(block, "prompt", prompt)),
    ...calls.map(({ block, name, inputs }) => ofBlock(block, name, { name, inputs: inputs.map(withoutBlanks) })),
    ...requests.map((value, at) => ({
      subject: "a request",
      kind: "request",
      verb: "goes out",
      value,
      headers: headers[at],
    })),
    ...Object.entries({ ...records, artifact: withoutIds(artifacts), task: withoutIds(tasks) }).flatMap(
      ([noun, rows]) =>
        rows.map((value) => ({
          subject: `a${noun === "artifact" ? "n" : ""} ${noun}`,
          kind: noun,
          verb: "gets written",
          value,
        })),
    ),
    ...fields.map((field) => ({
      subject: `the case's ${field}`,
      kind: `case ${field}`,
      verb: "changes",
      value: state.container[field],
    })),
    ...Object.entries(wholes).map(([kind, value]) => ({ subject: `the ${kind}`, kind, verb: "is", value })),
    ...(run.exception
      ? [{ ...ofBlock(run.exception.block ?? "on_start", "exception", run.exception.type), verb: "raises" }]
      : []),
  ];
}

/** What a real function or child does shows in the other effects. The calls of children count, as their actions do. */
function unrunCalls({ run }: Trial): Call[] {
  const events = run.trace.flatMap(({ playbook, block, events }) =>
    events.map((one) => ({ ...one, block, place: `${playbook} ${block}` })),
  );
  const real = new Set(events.flatMap((one) => (one.event === "result" && one.origin === "real" ? one.place : [])));
  return events.flatMap((one) => (one.event === "call" && !real.has(one.place) ? one : []));
}

/** As it would be written after its callee was renamed. */
function underLaterNames(call: Call, later: Call[], renamingOf: RenamingOf): Call {
  const { kind, block } = call;
  const rank = (one: Call) => Number(one.block === block) * 2 + Number(one.name === call.name);
  for (const { name } of later.filter((one) => one.kind === kind).sort((a, b) => rank(b) - rank(a))) {
    const renaming = renamingOf(kind, call.name, name);
    if (renaming) return { ...call, name, inputs: call.inputs.map((set) => withKeys(set, renaming.inputs)) };
  }
  return call;
}

/** The classic editor passes "" for a parameter that was left empty, and the modern one leaves it out. */
function withoutBlanks(set: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(set).filter(([, value]) => value !== "" && value !== null));
}

function canonical(value: unknown): string {
  const sorted = (_: string, inner: unknown) =>
    isObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner;
  return JSON.stringify(value, sorted);
}

function changesBetween(before: Effect, after: Effect, say: (value: unknown) => string): string {
  const [old = {}, now = {}] = [before.headers, after.headers];
  const headers = Object.keys({ ...old, ...now })
    .filter((name) => old[name] !== now[name])
    .map(
      (name) =>
        `the header or option ${say(name)} ${!(name in old) ? "is new" : name in now ? "has another value" : "is gone"}`,
    );
  const isSame = canonical(before.value) === canonical(after.value);
  return [...(isSame ? [] : [fieldChanges(before.value, after.value, say)]), ...headers].join("; ");
}

function fieldChanges(before: unknown, after: unknown, say: (value: unknown) => string): string {
  const fieldsOf = (value: unknown) => new Map([...leavesOf(value)].map(([path, leaf]) => [path.join("."), leaf]));
  const [old, now] = [fieldsOf(before), fieldsOf(after)];
  const paths = [...new Set([...now.keys(), ...old.keys()])].filter((path) => old.get(path) !== now.get(path));
  const change = (was: unknown, is: unknown) => `${say(was)} is now ${say(is)}`;
  const listed = paths.slice(0, FIELDS_SHOWN).map((path) => `${path} ${change(old.get(path), now.get(path))}`.trim());
  return listed.join("; ") + (paths.length > FIELDS_SHOWN ? "; and more" : "") || change(before, after);
}
