// The same edits on every playbook, or every block, that a query matches.
import { basename } from "node:path";
import { Mistakes } from "../author/mistakes.ts";
import type { Typed } from "../author/yaml.ts";
import { compileQuery } from "../lint/query.ts";
import { wordAsMeant } from "../platform/as-meant.ts";
import { describeError, InputError, UserError } from "../platform/errors.ts";
import { isObject } from "../platform/json.ts";
import { isInterference } from "../platform/redo.ts";
import { Graph } from "../playbook/graph.ts";
import type { Concealer, SourceContext } from "../sources/context.ts";
import { eachPair } from "./batch.ts";
import { withClassicGraph } from "./classic.ts";
import { type EditJob, type EditOptions, type EditResult, editPlaybooks } from "./edit.ts";
import { prefixingErrors } from "./query.ts";

/** `skipped` is a playbook that matches, and has no graph on disk to edit. */
type Outcome = EditResult | { path: string; status: "refused" | "skipped" | "error"; message: string };
export type ManyResult = Outcome & { name: string };

/** For each op that works on one block, the field that names it. */
const SUBJECT_FIELDS = new Map<unknown, string>([
  ["set", "name"],
  ["remove", "name"],
  ["rename", "name"],
  ["add", "after"],
  ["paste", "after"],
  ["insert", "from"],
  ["connect", "from"],
  ["disconnect", "from"],
]);

export async function editMatching(
  { path, where, edits }: { path: string; where: string; edits: Typed },
  options: EditOptions,
  context: SourceContext & Concealer,
): Promise<{ playbooks: ManyResult[] }> {
  const query = prefixingErrors(() => compileQuery(where, "blocks"), "where");
  const jobs = new Map<string, EditJob>();
  const others: Outcome[] = [];
  const { playbooks } = await eachPair([path], context, (loaded) => {
    if (loaded.kind === "function" || loaded.kind === "python-only") return undefined;
    const { playbook } = loaded.kind === "playbook" ? loaded : withClassicGraph(loaded);
    const matches = prefixingErrors(() => query(loaded.name, new Graph(playbook)), loaded.jsonPath);
    const names = matches.flatMap((block) => block?.data.functionName ?? []);
    if (names.length === 0) return { status: "searched" };
    if (loaded.kind === "playbook" && loaded.pair.origin === "disk")
      jobs.set(loaded.jsonPath, { loaded, edits: forBlocks(edits, names) });
    else {
      const message = loaded.kind === "classic" ? "it is a classic playbook" : "it is not a pair of files on disk";
      others.push({ path: loaded.jsonPath, status: "skipped", message: `${names.join(", ")} matched, but ${message}` });
    }
    return { status: "searched" };
  });
  // A file that cannot be read may be one that matches.
  const unreadable = playbooks.flatMap((entry) => ("message" in entry ? entry.message : []));
  if (unreadable.length > 0) throw new InputError([...unreadable, "Nothing was written."].join("\n"));

  const onFailure = ({ loaded }: EditJob, error: unknown) => {
    if (!(error instanceof UserError) || isInterference(error)) throw error;
    const message = describeError(error).replace(`${loaded.jsonPath}: `, "");
    others.push({ path: loaded.jsonPath, status: error instanceof InputError ? "error" : "refused", message });
  };
  const edited = await editPlaybooks([...jobs.values()], { ...options, onFailure }, context);
  return { playbooks: [...edited, ...others].map((entry) => ({ name: basename(entry.path, ".json"), ...entry })) };
}

/** An edit that leaves its block out is made for each of these. Any other is made once. */
function forBlocks(edits: Typed, names: string[]): Typed {
  const isList = Array.isArray(edits.value);
  const made = [edits.value].flat().flatMap((edit, origin) => {
    const field = isObject(edit) ? SUBJECT_FIELDS.get(wordAsMeant(edit.op, [...SUBJECT_FIELDS.keys()])) : undefined;
    if (!isObject(edit) || !field || field in edit) return { edit, origin };
    return names.map((name) => ({ edit: { ...edit, [field]: name }, origin }));
  });
  const atTypedPlaces = <Result>(work: () => Result) => {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Mistakes)) throw error;
      const placeOf = (at: unknown) => (isList ? [made[Number(at)]?.origin ?? 0] : []);
      throw new Mistakes(
        error.list.map(({ path: [at, ...rest], message }) => ({ path: [...placeOf(at), ...rest], message })),
      );
    }
  };
  return { ...edits, value: made.map(({ edit }) => edit), byLine: (work) => edits.byLine(() => atTypedPlaces(work)) };
}
