// A classic playbook in the shape of a modern one, for the commands that only look at a graph.
import { type ClassicGraph, classicGraph } from "../analysis/classic-graph.ts";
import { layOut } from "../author/layout.ts";
import { InputError } from "../platform/errors.ts";
import type { JsonObject } from "../platform/json.ts";
import { normalisePython } from "../playbook/seal.ts";
import { blockFunctionsOf } from "../run/program.ts";
import type { LoadedDocument, LoadedPlaybook } from "../sources/load.ts";

export type LoadedClassic = LoadedPlaybook & ClassicGraph;

export function withClassicGraph({ document, ...files }: LoadedDocument): LoadedClassic {
  if (files.python === undefined)
    throw new InputError(
      `${files.pythonPath}: is missing, and a classic playbook's blocks are read from it. Restore it from git, or export it again.`,
    );
  return { ...files, ...classicGraphOf(document, files.python), kind: "playbook" };
}

/** The Python alone is enough: the document gives only settings. */
export function classicGraphOf(document: JsonObject, saved: string): ClassicGraph {
  const python = normalisePython(saved);
  const graph = classicGraph(document, python, blockFunctionsOf(python));
  layOut(graph.playbook);
  return graph;
}
