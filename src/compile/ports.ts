import { identifier } from "../playbook/blocks.ts";
import type { BlockContext } from "./context.ts";
import { call, indent, type Paragraph, quote } from "./python-text.ts";
import { Reads } from "./reads.ts";

interface Port {
  name: string;
  datapaths?: (string | null | undefined)[] | null;
  deduplicate?: boolean | null;
}

/** The dictionary of a child playbook's inputs, or of this playbook's outputs, and the reads that fill it. */
export function portDictionary(variable: string, ports: Port[], context: BlockContext): Paragraph[] {
  if (ports.length === 0) return [[`${variable} = {}`]];
  const reads = new Reads(context);
  // Ports that combine the same values share one variable, named after them all, last first.
  const combined = new Map<string, string>();
  const values = ports.map(({ name, datapaths, deduplicate }) => {
    const columns = (datapaths ?? []).map((datapath) => reads.column(datapath));
    if (columns.length > 1 || (deduplicate && columns.length > 0)) {
      const concatenation = call("phantom.concatenate", ...columns, deduplicate && "dedup=True");
      combined.set(concatenation, `${identifier(name)}_${combined.get(concatenation) ?? "combined_value"}`);
      return concatenation;
    }
    if (context.dialect.portsAreLists && !reads.datapathIn(datapaths?.[0])) return `[${columns.join("")}]`;
    return columns[0] ?? '""';
  });
  const entries = ports.map(
    ({ name }, at) => `${quote(identifier(name))}: ${combined.get(values[at] as string) ?? values[at]},`,
  );
  return [
    ...reads.paragraphs(),
    [...combined].map(([concatenation, name]) => `${name} = ${concatenation}`),
    [`${variable} = {`, ...indent(entries), "}"],
  ];
}
