// A diff as a document: the changes in words beside a picture that marks them.
import { overlayOf } from "../../diff/overlay.ts";
import { statementsOf } from "../../diff/text.ts";
import type { Context } from "../../gate/operation.ts";
import { InputError } from "../../platform/errors.ts";
import type { Batch } from "../../project/batch.ts";
import type { Compared } from "../../project/compare.ts";
import { htmlOf } from "../../render/html.ts";
import { markdownOf } from "../../render/markdown.ts";
import { pictureOf } from "../../render/picture.ts";
import type { Chapter } from "../../render/report.ts";
import { svgOf } from "../../render/svg.ts";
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
  const chapters = [...unreadable, ...changed.map((compared) => chapterOf(compared, context))];
  if (format !== "svg") return (format === "html" ? htmlOf : markdownOf)(chapters);
  const [first, second] = chapters;
  if (first?.picture && !second) return svgOf(first.picture);
  const cause =
    unreadable[0]?.statements[0]?.message ?? `${changed.filter(({ isClassic }) => !isClassic).length} changed.`;
  throw new InputError(`An SVG shows one changed playbook's graph: ${cause} For any number, use --format html.`);
}

/** Redacted first, since a secret that has been escaped or wrapped can no longer be found. */
function chapterOf(
  { path, status, changes, before, after, ...runs }: Compared & Partial<RunComparison>,
  { redact }: Context,
): Chapter {
  const [old, now] = [before, after].map((loaded) =>
    loaded?.kind === "playbook" ? redact(loaded.playbook) : undefined,
  );
  const overlay = overlayOf(old, now, changes);
  const picture = overlay && pictureOf((after ?? before)?.name ?? "", overlay.playbook, overlay);
  // A removed block may be drawn under another id than it had.
  const drawn = changes.map((change) =>
    change.kind === "removed" ? { ...change, id: overlay?.idOfRemoved(change.id) } : change,
  );
  return { title: path, status, picture, statements: redact([...statementsOf(drawn), ...runStatements(runs)]) };
}
