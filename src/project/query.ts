import { locate } from "../lint/locate.ts";
import type { compileQuery } from "../lint/query.ts";
import { secretsInJson } from "../lint/secrets.ts";
import { InputError } from "../platform/errors.ts";
import { describeBlock } from "../playbook/describe.ts";
import { Graph } from "../playbook/graph.ts";
import type { LoadedPlaybook } from "../sources/load.ts";
import type { LoadedClassic } from "./classic.ts";

interface Match {
  path: string;
  playbook: string;
  line: number;
  /** Null for a query on playbooks. */
  block: string | null;
  type?: string;
  does?: string;
}

export function prefixingErrors<Value>(work: () => Value, prefix: string): Value {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${prefix}: ${error.message}`) : error;
  }
}

export function matchesIn(loaded: LoadedPlaybook | LoadedClassic, query: ReturnType<typeof compileQuery>): Match[] {
  const blocks = prefixingErrors(() => query(loaded.name, new Graph(loaded.playbook), loaded.python), loaded.jsonPath);
  // The blocks of a classic playbook are read from its Python.
  const lines = "lines" in loaded ? loaded.lines : undefined;
  const places = locate(
    blocks.map((block) => ({ block, at: block && lines && { pythonLine: lines.get(block) ?? 1 } })),
    loaded,
  );
  return blocks.map((block, at) => ({
    path: places[at]?.file ?? loaded.jsonPath,
    playbook: loaded.name,
    line: places[at]?.line ?? 1,
    block: block?.data.functionName ?? null,
    type: block?.type,
    does: block && secretsInJson(loaded).length === 0 ? describeBlock(block).replace(/\s+/g, " ") : undefined,
  }));
}
