// Moves hand edits from the Python into the graph, each into the narrowest place that keeps it.
import { hunksBetween } from "../platform/hunks.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { normalisePython } from "../playbook/seal.ts";
import { type Compiled, compile } from "./compile.ts";
import type { Difference } from "./differences.ts";
import { type Drift, findDrift } from "./drift.ts";
import { cutAtMarkers, descriptionOf, headerText, IMPORTS } from "./function-text.ts";
import { THE_CUSTOM_CODE } from "./meaning/compare-sections.ts";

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

export function adopt(original: Playbook, python: string, { differences }: Drift): Adopted {
  const playbook = structuredClone(original);
  const placed = differences.map((difference) => place(difference, playbook));
  if (!placed.includes(undefined)) {
    const after = findDrift(playbook, python);
    // The header and extra code have moved to the global section; any other difference means that an edit was lost.
    if (after.differences.every(({ kind, section }) => kind === "extra" || section?.role === "header"))
      return { compiled: after.compiled, adoptions: placed.flatMap((adoptions) => adoptions ?? []) };
  }
  const whole = structuredClone(original);
  whole.coa.data.customCode = normalisePython(python);
  return { compiled: compile(whole), adoptions: [{ name: "", as: "file" }] };
}

/** Undefined when the graph has no place for this edit. */
function place(difference: Difference, playbook: Playbook): Adoption[] | undefined {
  const { kind, name, section, saved } = difference;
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
  if (section.role === "block") return [{ name, as: placeFunction(difference, block) }];
  if (section.role !== "join") return undefined;
  block.joinCustomCode = saved.trimEnd();
  return [{ name, as: "join" }];
}

function placeFunction({ saved, causes = [] }: Difference, block: Block): Adoption["as"] {
  const inside = cutAtMarkers(saved, "Custom Code")?.inside;
  if (!block.customCode && inside !== undefined && causes.every(({ subject }) => subject === THE_CUSTOM_CODE)) {
    block.userCode = inside;
    return "markers";
  }
  block.customCode = saved.trimEnd();
  return "block";
}

function placeHeader(saved: string, playbook: Playbook): Adoption[] | undefined {
  const { data } = playbook.coa;
  const adoptions: Adoption[] = [];
  const globalCode = cutAtMarkers(saved, "Global Custom Code")?.inside;
  if (globalCode !== undefined && globalCode !== cutAtMarkers(headerText(playbook), "Global Custom Code")?.inside) {
    data.globalCustomCode = globalCode;
    adoptions.push({ name: "", as: "global" });
  }

  const docstring = /^"""\n([\s\S]*?)\n"""\n/;
  const [savedText, ourText] = [saved, headerText(playbook)].map((header) => docstring.exec(header)?.[1]);
  if (savedText !== undefined && savedText !== ourText) {
    data.description = descriptionOf(savedText.replaceAll("\\n", "\n"));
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
