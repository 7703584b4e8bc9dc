// Changes as a reader meets them: the ones that matter in full, and the rest counted.
import type { Hunk } from "../platform/hunks.ts";
import { hunkLines, type Style } from "../platform/terminal.ts";
import { count } from "../platform/text.ts";
import type { Statement } from "../playbook/statement.ts";
import type { Change } from "./change.ts";
import { isCodeField, quoted, subjectName } from "./wording.ts";

/** A change as results carry it. */
export type ReportedChange = Pick<Change, "kind" | "impact" | "block" | "type" | "id" | "message" | "hunks"> & {
  field?: string;
  before?: unknown;
  after?: unknown;
};

const NAMES_SHOWN = 5;

/** Drops what only applying needs: whole blocks, edges, the editor's state, and texts that hunks already show. */
export function reportedChanges(changes: Change[]): ReportedChange[] {
  return changes.map((change) => {
    const { kind, impact, block, type, id, message, hunks } = change;
    const hasValues = "before" in change && !hunks && (impact !== "bookkeeping" || kind === "renumbered");
    const field = change.kind === "field" ? change.path.join(".") : undefined;
    const [before, after] = hasValues ? [change.before, change.after] : [];
    return { kind, impact, block, type, id, field, message, before, after, hunks };
  });
}

export function statementsOf(changes: ReportedChange[]): Statement[] {
  const renamed = new Set(changes.filter(({ kind }) => kind === "renamed").map(({ id }) => id));
  // The editor makes a block's name from its label, so both change together.
  const isImplied = ({ id, impact, message }: ReportedChange) =>
    renamed.has(id) && impact === "notes" && message.startsWith("label ");
  const statements = changes
    .filter((change) => (change.impact === "behaviour" || change.impact === "notes") && !isImplied(change))
    .map((change) => ({
      id: change.id,
      subject: subjectName(change),
      message: change.message,
      lines: linesOf(change.hunks),
      isPython: change.kind === "python" || isCodeField(change.field?.split(".") ?? []),
      listsSettings: /^added(?:$|[,;])/.test(change.message),
    }));
  const layout = layoutSummary(changes, statements.length === 0);
  return layout ? [...statements, { subject: "layout", message: layout, lines: [] }] : statements;
}

export function changeLines(changes: ReportedChange[], style: Style): string[] {
  return statementsOf(changes).flatMap(({ subject, message, lines }) => [
    `${style.name(subject)}: ${message}`,
    ...hunkLines(lines, style).map((line) => `  ${line}`),
  ]);
}

function linesOf(hunks: Hunk[] = []): string[] {
  return hunks.flatMap(({ lines }, at) => {
    const isBlankContext = (line: string, index: number) =>
      line.trim() === "" && (index === 0 || index === lines.length - 1);
    return [...(at > 0 ? [" ⋮"] : []), ...lines.filter((line, index) => !isBlankContext(line, index))];
  });
}

/** What the editor only remembers is worth a word when nothing else changed. */
function layoutSummary(changes: ReportedChange[], isAll: boolean): string {
  const blocks = (verb: string, chosen: ReportedChange[]) => {
    const names = [...new Set(chosen.map(({ block }) => (block === undefined ? "the playbook" : quoted(block))))];
    if (names.length === 0) return [];
    return `${verb} ${isAll && names.length <= NAMES_SHOWN ? names.join(", ") : count(names.length, "block")}`;
  };
  const ofKind = (wanted: ReportedChange["kind"]) => changes.filter(({ kind }) => kind === wanted);
  const remembered = changes.filter(({ kind, impact }) => isAll && impact === "bookkeeping" && kind !== "renumbered");
  return [
    blocks("moved", ofKind("moved")),
    blocks("renumbered", ofKind("renumbered")),
    blocks("editor state changed in", remembered),
    changes.filter(({ kind, impact }) => impact === "layout" && kind !== "moved").map(({ message }) => message),
  ]
    .flat()
    .join("; ");
}
