import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { type Context, defineOperation } from "../../gate/operation.ts";
import { InputError } from "../../platform/errors.ts";
import { didYouMean } from "../../platform/text.ts";
import { Workspace } from "../../platform/workspace.ts";
import { toInstance } from "../../refactor/instance-names.ts";
import { diskFile } from "../../sources/disk.ts";
import { FUNCTIONS_FOLDER, placeOf } from "../../sources/instance.ts";
import type { Stored } from "../../sources/item.ts";
import { idsUsedBy, mapped, toSource, withIds } from "../../sources/mapping.ts";
import { isIgnored } from "../../sources/pair.ts";
import { type PairPaths, pathsOf, savePair } from "../../sources/save.ts";
import {
  type Comparison,
  compareAll,
  openSync,
  problemOf,
  recordAgreement,
  remotesOf,
  repo,
  STATES,
  type Sync,
} from "./sync.ts";
import { errorLine, type Line, lineOf, refusedLine, reportExitCode, reportOf, reportText } from "./sync-report.ts";
import { wholeFolder } from "./working-copy.ts";

const input = z.object({
  names: z.array(z.string()).default([]).describe("Playbooks or custom functions. Default: all of the repository."),
  out: z.string().default(".").describe("The folder."),
  repo,
  force: z.boolean().optional().describe("Replace local changes, keeping a copy."),
});

export default defineOperation({
  name: "soar_pull",
  description:
    "Write an instance's playbooks and custom functions as files. A local change is never overwritten unless forced.",
  toolset: "ship",
  effect: "read",
  writesFiles: true,
  byDefault: true,
  input,
  command: {
    words: "pull",
    positionals: ["names"],
    examples: ["--out playbooks", "Phishing_Triage --out playbooks --instance dev"],
  },

  async run(options, context) {
    const sync = await openSync(wholeFolder(options.out, context.workspace), options.repo, context);
    const remotes = await remotesOf(sync);
    const places =
      options.names.length > 0
        ? options.names.map((name) => placeNamed(name, [...remotes.keys()], sync))
        : [...remotes.keys()];
    const comparisons = await compareAll(sync, places, remotes, context);
    const sourceIds = new Map([...sync.ids, ...idsUsedBy([...sync.copy.locals.values()].map(({ item }) => item))]);
    const lines = comparisons.map((comparison) => {
      try {
        return pullOne(comparison, { ...sync, sourceIds }, options, context);
      } catch (error) {
        return errorLine(comparison, problemOf(error));
      }
    });
    sync.record.save(String(sync.repository.name));
    return reportOf(sync, lines);
  },
  text: reportText,
  exitCode: reportExitCode,
});

function placeNamed(given: string, places: string[], { repository }: Sync): string {
  const name = given.normalize().replace(/^soar:/, "");
  const bare = name.startsWith(`${repository.name}/`) ? name.slice(name.indexOf("/") + 1) : name;
  const place = [name, bare, placeOf("custom_function", bare)].find((candidate) => places.includes(candidate));
  if (place) return place;
  throw new InputError(
    `The repository ${repository.name} has nothing named "${given}".${didYouMean(bare, places) || " Choose the repository with --repo, and the folder with --out."}`,
  );
}

function pullOne(
  comparison: Comparison,
  { sourceIds, ...sync }: Sync & { sourceIds: Map<string, number> },
  { names, force }: z.output<typeof input>,
  { workspace }: Context,
): Line {
  const { state, problem, local } = comparison;
  if (problem && !(force && comparison.stored)) return errorLine(comparison, problem);
  // Only places that the instance lists are pulled.
  const stored = comparison.stored as Stored;
  if (state === "same") {
    recordAgreement(sync, comparison);
    return lineOf(comparison, "unchanged");
  }
  const isRestored = state === "deleted" && names.length > 0;
  const losesNothing = state === "behind" || state === "remote-only" || isRestored;
  if (!losesNothing && !force) {
    if (state === "ahead" || state === "deleted") return lineOf(comparison, "kept", { message: STATES[state] });
    const message = `${STATES[state]}; see \`soarctl status --diff\`, then merge the two, or take the instance's with --force`;
    return refusedLine(comparison, message);
  }

  const target = local ?? newPaths(comparison.place, stored, sync.copy.folder, workspace);
  const mappedBack = mapped(stored, toSource(sync.mapping, stored.pair.path));
  const incoming = mappedBack === stored ? stored : withIds(mappedBack, sourceIds);
  const seen = { [target.jsonPath]: local?.json, [target.pythonPath]: local?.python };
  const present = Object.keys(seen)
    .filter((path) => existsSync(workspace.locate(path)))
    .map((path) => ({ path, bytes: diskFile(path, workspace).read() }));
  // Such a file is not a playbook, was edited while the exports came, or has this name in other capitals.
  const unseen = present.find(({ path, bytes }) => new TextDecoder().decode(bytes) !== seen[path]);
  if (unseen && !force) {
    const message = `${unseen.path} holds something else; move it away, or replace it with --force`;
    return refusedLine(comparison, message);
  }
  const saved = losesNothing && !unseen ? [] : present.map(({ path, bytes }) => sync.record.keep(path, bytes));
  savePair(target, incoming, workspace);
  recordAgreement(sync, { ...comparison, local: incoming, outgoing: mapped(incoming, toInstance(sync.mapping)) });
  return lineOf(comparison, "written", { saved: saved.join(" and ") || undefined });
}

/** The name comes from the instance, so it is not trusted to stay in the folder, or to be found there again. */
function newPaths(place: string, { kind, pair }: Stored, folder: string, workspace: Workspace): PairPaths {
  const steps = place.split("/");
  const isMisplaced = kind !== "function" && steps[0] === FUNCTIONS_FOLDER;
  const isOdd = (step: string) =>
    step === "" || isIgnored(step) || (process.platform === "win32" ? /[<>:"\\|?*\p{Cc}]/u : /[\\\p{Cc}]/u).test(step);
  const inside = Workspace.confinedTo(workspace.locate(folder), { writable: true });
  if (isMisplaced || steps.some(isOdd) || !Object.values(pathsOf(place)).every((path) => inside.allows(path)))
    throw new InputError(`${pair.path}: its name cannot be that of a file in ${folder}. Rename it in SOAR.`);
  return pathsOf(join(folder, place));
}
