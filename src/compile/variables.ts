// The names that the editor gives to collected rows and to the columns cut from them. Custom code depends on them.
import { identifier, withPythonNames } from "../playbook/blocks.ts";
import { type Datapath, firstKey, withPath } from "../playbook/datapath.ts";
import type { Dialect } from "../playbook/versions/dialect.ts";

/** A list and the variable that loops over it. */
export interface Rows {
  rows: string;
  row: string;
}

/** The label of artifacts, the playbook input or output, or the list in a custom function's result, that a datapath reads. Each is a source of its own. */
export function portOf({ kind, path, filter }: Datapath): string {
  if (kind === "artifact" && !path.startsWith("*")) return firstKey(path);
  if (kind === "playbook_input" || kind === "playbook_output") return firstKey(path);
  return kind === "custom_function_result" && !filter ? path.slice(0, Math.max(0, path.indexOf(".*"))) : "";
}

/** Datapaths with the same source are collected together, and share a loop. */
export function rowSourceOf(datapath: Datapath): string {
  return withPath(withPythonNames(datapath), portOf(datapath));
}

const eventWord = ({ enterpriseSecurity }: Dialect) => (enterpriseSecurity ? "notable" : "container");
const plain = (rows: string): Rows => ({ rows, row: `${rows}_item` });
const paired = (prefix: string, suffix = ""): Rows => ({
  rows: `${prefix}_data${suffix}`,
  row: `${prefix}_item${suffix}`,
});

/** `ordinal` counts the block's earlier sources of the same kind. */
export function rowNames(datapath: Datapath, ordinal: number, dialect: Dialect): Rows {
  const { kind, path, filter } = datapath;
  const block = identifier(datapath.block ?? "");
  const port = identifier(portOf(datapath));
  if (filter) {
    switch (kind) {
      case "custom_function_result":
        return plain(`filtered_cf_result_${ordinal}`);
      case "playbook_input":
        return plain(`filtered_input_${ordinal}_${port}`);
      case "playbook_output":
        return plain(`filtered_output_${ordinal}_${block}_output_${port}`);
      default:
        return paired(`filtered_${kind === "artifact" ? kind : "result"}_${ordinal}`, `_${identifier(filter.block)}`);
    }
  }
  switch (kind) {
    case "artifact":
      return block
        ? paired("inputs", `_${ordinal}`)
        : paired(`${path.startsWith("*.") ? eventWord(dialect) : "artifact"}_artifact`);
    case "action_result":
      return paired(`${block}_result`);
    case "custom_function_result":
      return plain(`${block}_${port || "_result"}`);
    case "playbook_input":
      return plain(`${block || "playbook"}_input_${port}`);
    case "playbook_output":
      return plain(`${block}_output_${port}`);
    case "playbook":
      return plain(`${identifier(firstKey(path))}_data`);
    default:
      return plain(`${kind}_data`);
  }
}

export function columnName(
  datapath: Datapath,
  { rows, row, ordinal }: Rows & { ordinal: number },
  index: number,
  dialect: Dialect,
): string {
  const { kind, path, filter } = datapath;
  const block = identifier(datapath.block ?? "");
  if (kind === "playbook_input" || kind === "playbook_output") {
    return rows + (identifier(path.slice(portOf(datapath).length)) || "_values");
  }
  if (filter) {
    if (kind === "artifact") return `filtered_artifact_${ordinal}${identifier(path)}`;
    return `filtered_${kind === "custom_function_result" ? "cf_" : ""}result_${ordinal}_${identifier(path)}`;
  }
  switch (kind) {
    case "artifact": {
      if (block) return `${row}_${index}`;
      const cef = dialect.missionControl || dialect.enterpriseSecurity ? "fields" : "cef";
      return `${path.startsWith("*") ? eventWord(dialect) : "artifact"}_artifact_${path.startsWith("*.cef.") ? cef : "header"}_item_${index}`;
    }
    case "action_result":
      if (path === "message") return `${block}_result_message`;
      return /^(parameter|summary)\./.test(path) ? `${block}_${identifier(path)}` : `${row}_${index}`;
    case "custom_function_result":
      return `${block}_${identifier(path)}`;
    case "playbook":
      return identifier(path.replace(".", "__"));
    default:
      return `${kind}_${identifier(path)}`;
  }
}
