// What the page of one playbook or function says of it.
import { type JsonObject, objectsIn } from "../../platform/json.ts";
import { Graph } from "../../playbook/graph.ts";
import type { Playbook } from "../../playbook/schema.ts";
import { normalisePython } from "../../playbook/seal.ts";
import { branchesOf } from "../../render/page/path.ts";
import { type Marks, pictureOf } from "../../render/picture.ts";
import { type Port, type Source, SUBJECT_KINDS, type Tests } from "../../render/site/subjects.ts";
import { blockDetailsOf } from "../block-details.ts";
import type { Read } from "./read-repository.ts";

export type Redact = <Data>(data: Data) => Data;

/** With what no test reaches, by the names of blocks. Branches are counted from 1. */
export type Tested = Tests & { missed?: { blocks: string[]; branches: { block: string; branch: number }[] } };

/** Redacted first, since a secret that has been escaped or wrapped can no longer be found. */
export function sourceOf({ loaded, member, findings }: Read, tests: Tested | undefined, redact: Redact): Source {
  const python = redact(normalisePython(loaded.python ?? ""));
  const playbook = loaded.kind === "playbook" ? redact(loaded.playbook) : undefined;
  const graph = playbook && new Graph(playbook);
  const common = {
    tests: tests && { ...tests, cases: redact(tests.cases) },
    computed: member.computed.flatMap(({ kind, line }) =>
      SUBJECT_KINDS.some((shown) => shown === kind) ? { noun: kind.slice(0, -1), line } : [],
    ),
    findings: findings.map(({ rule, severity, message, file, line, block }) => ({
      rule,
      severity,
      message: redact(message),
      block: block === null ? undefined : graph?.named(block)?.id,
      line: file === loaded.pythonPath ? line : undefined,
    })),
  };
  if (!playbook || !graph) {
    const document = "document" in loaded ? redact(loaded.document) : {};
    return {
      ...common,
      ...settingsOf(document, document),
      type: member.kind === "functions" ? "function" : "Python-only",
      python,
    };
  }
  const { coa } = playbook;
  const details = blockDetailsOf({ playbook, python });
  const firstLine = [...details.values()].reduce(
    (least, { code }) => Math.min(least, code[0]?.firstLine ?? least),
    Infinity,
  );
  return {
    ...common,
    ...settingsOf(playbook, { ...coa, ...coa.data, inputs: coa.input_spec, outputs: coa.output_spec }),
    type: coa.playbook_type === "data" ? "input" : coa.playbook_type || "automation",
    graph: { picture: pictureOf(redact(loaded.name), playbook, gapsIn(graph, tests)), details },
    python: python
      .split("\n", Math.min(firstLine - 1, python.length))
      .join("\n")
      .trimEnd(),
  };
}

/** A function's JSON has no schema, and holds at its top what a playbook holds further in. */
function settingsOf(top: JsonObject | Playbook, inner: JsonObject) {
  return {
    description: textIn(inner.description),
    notes: textIn(inner.notes),
    category: textIn(top.category),
    tags: textsIn(top.tags),
    labels: textsIn(top.labels),
    trigger: textIn(inner.playbook_trigger),
    isDraft: top.draft_mode === true,
    version: textIn(inner.version ?? inner.platform_version),
    inputs: objectsIn(inner.inputs).map(portOf),
    outputs: objectsIn(inner.outputs).map(portOf),
  };
}

function portOf(port: JsonObject): Port {
  return {
    name: textIn(port.name ?? port.data_path),
    description: textIn(port.description),
    contains: textsIn(port.contains ?? port.contains_type).filter((type) => type !== "*"),
    datapaths: textsIn(port.datapaths),
  };
}

function gapsIn(graph: Graph, tests: Tested | undefined): Marks {
  const { blocks = [], branches = [] } = tests?.missed ?? {};
  const edges = branches.flatMap(({ block, branch }) => {
    const from = graph.named(block);
    return from ? graph.edgesFrom(from).filter((edge) => branchesOf(edge).includes(branch)) : [];
  });
  return {
    blockMarks: new Map(blocks.flatMap((name) => graph.named(name) ?? []).map(({ id }) => [id, "uncovered"])),
    edgeMarks: new Map(edges.map((edge) => [edge, "uncovered"])),
  };
}

function textIn(value: unknown): string {
  return typeof value === "string" ? value.replaceAll("\r\n", "\n").trim() : "";
}

function textsIn(list: unknown): string[] {
  return Array.isArray(list) ? list.map(textIn).filter(Boolean) : [];
}
