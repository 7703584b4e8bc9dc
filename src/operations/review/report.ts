// A diff as a document: the changes in words beside a picture that marks them.

import { factsOfPlaybook } from "../../diff/added.ts";
import { diffGraphs } from "../../diff/graph-diff.ts";
import { overlayOf } from "../../diff/overlay.ts";
import { reportedChanges, statementsOf } from "../../diff/text.ts";
import type { Context } from "../../gate/operation.ts";
import { InputError } from "../../platform/errors.ts";
import { hint } from "../../platform/hint.ts";
import { hunksBetween } from "../../platform/hunks.ts";
import type { Playbook } from "../../playbook/schema.ts";
import type { Statement } from "../../playbook/statement.ts";
import type { Batch } from "../../project/batch.ts";
import { blockDetailsOf, settingOf } from "../../project/block-details.ts";
import { withClassicGraph } from "../../project/classic.ts";
import type { Compared } from "../../project/compare.ts";
import { markdownOf } from "../../render/markdown.ts";
import { reviewPageOf } from "../../render/page/review.ts";
import { pictureOf } from "../../render/picture.ts";
import type { Chapter } from "../../render/report.ts";
import { svgOf } from "../../render/svg.ts";
import { concealSecretsIn } from "../../sources/conceal.ts";
import type { Loaded } from "../../sources/load.ts";
import type { RunComparison } from "../../testing/compare/compare-runs.ts";
import { runStatements } from "./runs.ts";

export function reportOf(
  changed: Compared[],
  { playbooks }: Batch<{ status: string }>,
  format: "markdown" | "html" | "svg",
  context: Context,
): string {
  const unreadable = playbooks.flatMap((entry): Chapter[] =>
    "message" in entry
      ? [
          {
            title: entry.path,
            status: "error",
            statements: [{ subject: "not read", message: entry.message, lines: [] }],
          },
        ]
      : [],
  );
  // A page shows every block, and not only those that changed.
  if (format === "html") for (const { before, after } of changed) concealSecretsIn([before, after], context);
  const chapters = [...unreadable, ...changed.map((compared) => chapterOf(compared, format === "html", context))];
  if (format !== "svg") return (format === "html" ? reviewPageOf : markdownOf)(chapters);
  const [first, second] = chapters;
  if (first?.picture && !second) return svgOf(first.picture);
  const cause =
    unreadable[0]?.statements[0]?.message ?? `${changed.filter(({ isClassic }) => !isClassic).length} changed.`;
  throw new InputError(hint`An SVG shows one changed playbook's graph: ${cause} For any number, use --format html.`);
}

/** Redacted first, since a secret that has been escaped or wrapped can no longer be found. */
function chapterOf(
  { path, status, isClassic, changes, before, after, ...runs }: Compared & Partial<RunComparison>,
  isPage: boolean,
  { redact }: Context,
): Chapter {
  const [old, now] = [before, after].map((loaded) => {
    const playbook = graphOf(loaded, isPage && (isClassic || !before || !after));
    return playbook && redact({ playbook, python: isPage ? loaded?.python : undefined });
  });
  // The changes of a classic playbook are to its text, and name no block.
  const marked = isClassic && old && now ? diffGraphs(old.playbook, now.playbook) : changes;
  const overlay = overlayOf(old?.playbook, now?.playbook, marked);
  const picture = overlay && pictureOf((after ?? before)?.name ?? "", overlay.playbook, overlay);
  // A removed block may be drawn under another id than it had.
  const drawn = changes.map((change) =>
    change.kind === "removed" ? { ...change, id: overlay?.idOfRemoved(change.id) } : change,
  );
  const statements = redact([...statementsOf(reportedChanges(drawn)), ...runStatements({ ...runs, changes })]);
  const chapter = { title: path, status: isClassic ? "classic" : status, picture, statements };
  if (!isPage) return chapter;
  if (!overlay) return after ? chapter : { ...chapter, statements: [removedCode(redact(before?.python ?? ""))] };

  const earlier = [...(old ? blockDetailsOf(old) : [])].map(
    ([id, own]) => [overlay.idOfRemoved(id) ?? id, own] as const,
  );
  const isNew = now && !before && after?.kind === "playbook";
  return {
    ...chapter,
    details: new Map([...earlier, ...(now ? blockDetailsOf(now) : [])]),
    settings: isNew ? factsOfPlaybook(now.playbook).map(settingOf) : undefined,
  };
}

function removedCode(python: string): Statement {
  const lines = hunksBetween(python, "").flatMap((hunk) => hunk.lines);
  return { subject: "playbook", message: "removed", lines, isPython: true };
}

function graphOf(loaded: Loaded | undefined, drawsClassic: boolean): Playbook | undefined {
  if (loaded?.kind === "playbook") return loaded.playbook;
  const isDrawn = drawsClassic && loaded?.kind === "classic" && loaded.python !== undefined;
  return isDrawn ? withClassicGraph(loaded).playbook : undefined;
}
