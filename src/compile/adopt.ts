// Moves hand edits from the Python into the graph, each into the narrowest place that keeps it.
import { hunksBetween } from "../platform/hunks.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { normalisePython } from "../playbook/seal.ts";
import { type Compiled, compile } from "./compile.ts";
import { type Difference, differencesBetween } from "./differences.ts";
import type { Drift } from "./drift.ts";
import {
  GLOBAL_CODE_END,
  GLOBAL_CODE_START,
  HTML_ENTITIES,
  headerText,
  IMPORTS,
  USER_CODE_END,
  USER_CODE_START,
} from "./function-text.ts";

export const ADOPTED_AS = {
  markers: "between the Custom Code markers",
  block: "as the block's custom code; its settings in the editor no longer apply",
  join: "as the custom code of the block's join",
  global: "as global custom code",
  description: "as the playbook's description",
  file: "as the whole playbook's custom code; its graph no longer applies",
} as const;

export interface Adoption {
  /** The function that was edited; empty for code outside any. */
  name: string;
  as: keyof typeof ADOPTED_AS;
}

export interface Adopted {
  compiled: Compiled;
  adoptions: Adoption[];
}

export function adopt(original: Playbook, python: string, { differences, compiled: { state } }: Drift): Adopted {
  const playbook = structuredClone(original);
  const placed = differences.map((difference) => place(difference, playbook));
  if (!placed.includes(undefined)) {
    const compiled = compile(playbook, state);
    // The header and extra code have moved to the global section; any other difference means that an edit was lost.
    const isKept = ({ kind, section }: Difference) =>
      kind === "extra" || kind === "moved" || section?.role === "header";
    if (differencesBetween(compiled.sections, normalisePython(python)).every(isKept)) {
      return { compiled, adoptions: placed.flatMap((adoptions) => adoptions ?? []) };
    }
  }
  const whole = structuredClone(original);
  whole.coa.data.customCode = normalisePython(python);
  return { compiled: compile(whole), adoptions: [{ name: "", as: "file" }] };
}

/** Undefined when the graph has no place for this edit. */
function place({ kind, name, section, saved }: Difference, playbook: Playbook): Adoption[] | undefined {
  if (kind === "moved") return [];
  if (kind === "extra") {
    // Global code runs before the blocks are defined, so a statement that may use one has to stay where it is.
    const blocks = Object.values(playbook.coa.data.nodes);
    const usesBlock = blocks.some(({ data }) =>
      name ? name === data.functionName : saved.includes(data.functionName),
    );
    return usesBlock ? undefined : [addGlobalCode(playbook, name, `\n${saved.trimEnd()}`)];
  }
  if (kind === "missing" || !section) return undefined;
  if (section.role === "header") return placeHeader(saved, playbook);
  const block = playbook.coa.data.nodes[section.block?.id ?? ""];
  if (!block) return undefined;
  if (section.role === "block") return [{ name, as: placeFunction(saved.trimEnd(), section.text.trimEnd(), block) }];
  if (section.role !== "join") return undefined;
  block.joinCustomCode = saved.trimEnd();
  return [{ name, as: "join" }];
}

function placeFunction(saved: string, generated: string, block: Block): Adoption["as"] {
  const ours = cut(generated, USER_CODE_START, USER_CODE_END);
  const theirs = cut(saved, USER_CODE_START, USER_CODE_END);
  if (!block.customCode && ours && theirs?.inside && ours.before === theirs.before && ours.after === theirs.after) {
    block.userCode = theirs.inside;
    return "markers";
  }
  block.customCode = saved;
  return "block";
}

function placeHeader(saved: string, playbook: Playbook): Adoption[] | undefined {
  const { data } = playbook.coa;
  const adoptions: Adoption[] = [];
  const globalCode = cut(saved, GLOBAL_CODE_START, GLOBAL_CODE_END)?.inside;
  if (
    globalCode !== undefined &&
    globalCode !== cut(headerText(playbook), GLOBAL_CODE_START, GLOBAL_CODE_END)?.inside
  ) {
    data.globalCustomCode = globalCode;
    adoptions.push({ name: "", as: "global" });
  }

  const docstring = /^"""\n([\s\S]*?)\n"""\n/;
  const [savedText, ourText] = [saved, headerText(playbook)].map((header) => docstring.exec(header)?.[1]);
  if (savedText !== undefined && savedText !== ourText) {
    data.description = Object.entries(HTML_ENTITIES).reduceRight(
      (text, [plain, entity]) => text.replaceAll(entity, plain),
      savedText.replaceAll("\\n", "\n"),
    );
    adoptions.push({ name: "", as: "description" });
  }

  const code = (header: string) => header.replace(docstring, "");
  const lines = hunksBetween(code(headerText(playbook)), code(saved), 0).flatMap((hunk) => hunk.lines);
  const lostCode = lines.some((line) => line[0] === "-" && line.length > 1);
  if (lostCode || !IMPORTS.split("\n").every((line) => saved.includes(line))) return undefined;
  const added = lines
    .filter((line) => line[0] === "+")
    .map((line) => line.slice(1))
    .join("\n")
    .trim();
  if (!added) return adoptions;
  // Lines on both sides of the global section would change their order, and a future import must come first.
  if (added.includes("__future__") || (globalCode?.trim() && !saved.trimEnd().endsWith(added))) return undefined;
  return [...adoptions, addGlobalCode(playbook, "", added)];
}

function addGlobalCode({ coa: { data } }: Playbook, name: string, code: string): Adoption {
  data.globalCustomCode = `${data.globalCustomCode?.trimEnd() ?? ""}\n${code}\n`;
  return { name, as: "global" };
}

function cut(
  text: string,
  opening: string,
  closing: string,
): { before: string; inside: string; after: string } | undefined {
  const start = text.indexOf(opening);
  const end = text.lastIndexOf(closing);
  if (start < 0 || end < start + opening.length) return undefined;
  return { before: text.slice(0, start), inside: text.slice(start + opening.length, end), after: text.slice(end) };
}
