// The store that carries values from one block of a run to another.
import type { Dialect } from "../playbook/versions/dialect.ts";
import { quote } from "./python-text.ts";

export function saveResult(key: string, value: string, dialect: Dialect): string {
  return `phantom.${dialect.blockResults ? "save_block_result" : "save_run_data"}(key=${quote(key)}, value=${value})`;
}

export function loadResult(key: string, dialect: Dialect): string {
  const read = `phantom.get_run_data(key=${quote(key)})`;
  return dialect.guardedRunData
    ? `json.loads(_ if (_ := ${read}) != "" else "null")  # pylint: disable=used-before-assignment`
    : `json.loads(${read})`;
}
