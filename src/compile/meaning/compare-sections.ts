// How one saved function, or the top of the file, differs from what the graph gives: in behaviour, in words for people, or in style.
import { firstCodeOffset } from "../../languages/python/outline.ts";
import { readPython } from "../../languages/python/read.ts";
import { commentsIn, docstringOf, isSameProgram } from "../../languages/python/same-code.ts";
import { hunksBetween } from "../../platform/hunks.ts";
import { DEFAULT_USER_CODE } from "../../playbook/field-classes.ts";
import type { Section } from "../compile.ts";
import { bannerIn, cutAtMarkers, descriptionOf } from "../function-text.ts";
import { compareFunctions, type FunctionComparison } from "./compare-functions.ts";
import { CUSTOM_CODE } from "./function-meaning.ts";
import type { Mismatch } from "./mismatches.ts";

export interface SectionComparison extends FunctionComparison {
  /** Descriptions, and the comments in custom code: what the graph holds too. */
  wording: Mismatch[];
  /** The comments that only the Python has, and that may be another editor's or a person's. */
  addedComments: string[];
}

export const THE_CUSTOM_CODE = "the custom code";
const PLACEHOLDER = DEFAULT_USER_CODE.replace("#", "").trim();

export function compareSection({ role, block, generated }: Section, saved: string): SectionComparison {
  const own = role === "join" ? block?.joinCustomCode : role === "block" ? block?.customCode : undefined;
  if (role === "file" || own) {
    // SOAR does not always add the parameter that old signatures lack.
    const written = own && isSameProgram(own, saved) ? own : generated;
    return { ...compareHandWritten(written, saved), addedComments: [] };
  }
  const title = role === "header" ? "Global Custom Code" : "Custom Code";
  const ours = cutAtMarkers(generated, title);
  const theirs = cutAtMarkers(saved, title) ?? cutAtText(saved, ours?.inside ?? "");
  const custom = compareHandWritten(ours?.inside ?? "", theirs?.inside ?? "");
  const hasCode = firstCodeOffset(ours?.inside ?? "") >= 0 && role !== "header";
  const [ourRest, theirRest] = [ours, theirs].map((cut, at) =>
    cut ? `${cut.before}${hasCode ? `${cut.margin}${CUSTOM_CODE}()\n` : ""}${cut.after}` : at === 0 ? generated : saved,
  ) as [string, string];

  const rest =
    role === "header" ? compareHeaders(ourRest, theirRest) : compareBodies(ourRest, theirRest, ours?.inside ?? "");
  // Custom code that could not be found would show again as calls that the graph lacks.
  const others = custom.mismatches.length > 0 && !theirs ? [] : rest.mismatches;
  return {
    ...rest,
    mismatches: [...custom.mismatches, ...others],
    wording: [...(theirs ? custom.wording : []), ...rest.wording],
  };
}

/** For an editor that marks custom code in some other way, or not at all. */
function cutAtText(saved: string, code: string): ReturnType<typeof cutAtMarkers> {
  const lines = code.split("\n").filter((line) => firstCodeOffset(line) >= 0);
  const [first, last] = [lines[0], lines.at(-1)];
  if (first === undefined || last === undefined) return undefined;
  const inside = code.slice(code.indexOf(first), code.lastIndexOf(last) + last.length);
  const start = saved.indexOf(`\n${inside}\n`) + 1;
  const margin = first.slice(0, firstCodeOffset(first));
  return start > 0
    ? { before: saved.slice(0, start), inside: code, after: saved.slice(start + inside.length), margin }
    : undefined;
}

function compareHandWritten(graph: string, python: string): Pick<SectionComparison, "mismatches" | "wording"> {
  if (graph.trim() === python.trim()) return { mismatches: [], wording: [] };
  if (!isSameProgram(graph, python)) return { mismatches: inLines(THE_CUSTOM_CODE, graph, python), wording: [] };
  const [ours, theirs] = [graph, python].map((code) =>
    commentsIn(code)
      .filter((words) => words !== PLACEHOLDER)
      .join("\n"),
  );
  return { mismatches: [], wording: inLines(THE_CUSTOM_CODE, ours as string, theirs as string) };
}

function inLines(subject: string, graph: string, python: string): Mismatch[] {
  return hunksBetween(graph, python, 0).flatMap(({ lines }) => {
    const side = (mark: string) =>
      lines.filter((line) => line[0] === mark && line.trim() !== mark).map((line) => line.slice(1));
    const [ours, theirs] = [side("-"), side("+")];
    const count = Math.max(ours.length, theirs.length);
    return Array.from({ length: count }, (_, at) => ({ subject, graph: ours[at], python: theirs[at] }));
  });
}

function commentsOnlyIn(code: string, other: string): string[] {
  const known = new Set(commentsIn(other));
  return commentsIn(code).filter((words) => !known.has(words));
}

function compareBodies(ours: string, theirs: string, customCode: string): SectionComparison {
  const [graph, python] = [bannerIn(ours), bannerIn(theirs)];
  const addedComments = commentsOnlyIn(python.rest, graph.rest);
  // Where the other comments differ too, the description may only be framed or worded in another way.
  const isFamiliar = addedComments.length === 0 && commentsOnlyIn(graph.rest, python.rest).length === 0;
  const isReworded = graph.words !== python.words;
  const description = {
    subject: "the description",
    graph: graph.words || undefined,
    python: python.words || undefined,
  };
  return {
    ...compareFunctions(ours, theirs, customCode),
    wording: isReworded && isFamiliar ? [description] : [],
    addedComments: isReworded && python.words ? [...addedComments, python.words] : addedComments,
  };
}

function compareHeaders(ours: string, theirs: string): SectionComparison {
  const [graph, python] = [ours, theirs].map((header) => {
    const { nodes, imports } = readPython(header);
    const statements = nodes[0]?.children ?? [];
    const docstring = statements[0] && docstringOf(statements[0]);
    const others = statements.filter((node) => node.type !== "ImportStatement" && docstringOf(node) === undefined);
    const imported = imports.map(
      ({ module, member, alias }) =>
        `${member ? `from ${module} import ${member}` : `import ${module}`}${alias ? ` as ${alias}` : ""}`,
    );
    return {
      description: descriptionOf(docstring ?? "")
        .replace(/\s+/g, " ")
        .trim(),
      code: [...new Set([...imported, ...others.map(({ text }) => text.trim())])].sort().join("\n"),
      rest: docstring === undefined ? header : header.slice(statements[0]?.to),
    };
  }) as [Header, Header];
  return {
    mismatches: inLines("the top of the file", graph.code, python.code),
    wording: inLines("the playbook's description", graph.description, python.description),
    addedComments: commentsOnlyIn(python.rest, graph.rest),
  };
}

type Header = Record<"description" | "code" | "rest", string>;
