// A classic playbook in the shape of a modern one, for the commands that only look at a graph.
import { type ClassicGraph, classicGraph } from "../analysis/classic-graph.ts";
import { layOut } from "../author/layout.ts";
import { InputError } from "../platform/errors.ts";
import { normalisePython } from "../playbook/seal.ts";
import { blockFunctionsOf } from "../run/program.ts";
import type { LoadedDocument, LoadedPlaybook } from "../sources/load.ts";

export type LoadedClassic = LoadedPlaybook & ClassicGraph;

export function withClassicGraph({ document, ...files }: LoadedDocument): LoadedClassic {
  if (files.python === undefined)
    throw new InputError(
      `${files.pythonPath}: is missing, and a classic playbook's blocks are read from it. Restore it from git, or export it again.`,
    );
  const python = normalisePython(files.python);
  const graph = classicGraph(document, python, blockFunctionsOf(python));
  layOut(graph.playbook);
  return { ...files, ...graph, kind: "playbook" };
}
