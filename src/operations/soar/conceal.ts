// A value that reads hide for where it stands is hidden in a write's preview, hold and audit record too.

import type { Context } from "../../gate/operation.ts";
import { isObject } from "../../platform/json.ts";
import type { Fields, SoarClient } from "../../soar/client.ts";
import { findList, rowsOf } from "../../soar/custom-lists.ts";
import { appOf, findOne } from "../../soar/find.ts";
import type { RawTarget } from "../../soar/raw-request.ts";
import { passwordsIn } from "../../soar/run-passwords.ts";

/** The list's first row names its secret columns. */
export function concealCells(list: Fields, rows: unknown[], { conceal }: Context): void {
  const [header = []] = rowsOf(list);
  conceal([header, ...rows.filter((row) => String(row) !== String(header))]);
  conceal(rows);
}

/** An app says which of its parameters and settings are passwords, whatever their names. */
export function concealDeclared(values: Fields, declared: unknown, { conceal }: Context): void {
  conceal({ password: passwordsIn(values, declared) });
}

export async function concealPayload(soar: SoarClient, { steps }: RawTarget, payload: Fields, context: Context) {
  const [type, id] = steps;
  if (type === "decided_list" && id !== undefined) {
    const { content, append_rows, update_rows } = payload;
    const rows = [content, append_rows, update_rows].flatMap((some) => Object.values(some ?? []));
    concealCells(await findList(soar, id), rows, context);
  }
  if (type === "asset" && isObject(payload.configuration)) {
    const asset = id === undefined ? undefined : await findOne(soar, "asset", id);
    const app = asset && (await appOf(soar, asset).catch(() => undefined));
    concealDeclared(payload.configuration, app?.configuration, context);
  }
}
