// Actions and custom functions run once per row: these lines build the `parameters` list that says so.
import { withPythonNames } from "../playbook/blocks.ts";
import { artifactSelector, withPath } from "../playbook/datapath.ts";
import type { BlockContext } from "./context.ts";
import { INDENT, indent, type Paragraph } from "./python-text.ts";
import type { Reads } from "./reads.ts";

/** Collects the ids that tie each source's rows to their artifacts, and gives those of the source that was read last as a dictionary. */
export function linkToArtifacts(reads: Reads, { dialect }: BlockContext): string | undefined {
  const fields = dialect.missionControl ? ["id", "external_id"] : ["id"];
  let link: string | undefined;
  for (const { first, row, datapaths } of reads.collections.sort((a, b) => a.lastRead - b.lastRead)) {
    const { kind, filter } = first;
    const isLinked =
      kind === "artifact" ? !filter || dialect.filteredArtifactsLinked : kind === "action_result" && !filter;
    if (!isLinked) continue;
    const prefix =
      kind === "artifact"
        ? withPath(withPythonNames(first), `${artifactSelector(first)}.`)
        : withPath(first, "parameter.context.artifact_");
    const entries = fields.map((field) => `'artifact_${field}': ${row}[${datapaths.push(prefix + field) - 1}]`);
    link = `{${entries.join(", ")}}`;
  }
  return link;
}

/** A row is skipped when one of the `required` expressions is None. */
export function parameterList(
  { name }: BlockContext,
  reads: Reads,
  entries: string[],
  required: string[] = [],
): Paragraph[] {
  const { loops } = reads;
  const headings = loops.map(({ row, rows }) => `for ${row} in ${rows}:`);
  if (required.length > 0) headings.push(`if ${required.map((value) => `${value} is not None`).join(" and ")}:`);
  const lines = [
    ...(loops.length > 0 ? [`# build parameters list for '${name}' call`] : []),
    ...headings.map((heading, depth) => INDENT.repeat(depth) + heading),
    ...indent(["parameters.append({", ...indent(entries), "})"], headings.length),
  ];
  return [["parameters = []"], entries.length > 0 ? lines : []];
}
