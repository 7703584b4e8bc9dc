// What the route files share.
import type { Fields, Row } from "../../soar/client.ts";
import { listing, shown } from "./listing.ts";
import { Refusal, type Store } from "./store.ts";
import { type TableName, words } from "./tables.ts";

export interface Call {
  store: Store;
  user: Row;
  /** The path's second step, decoded. */
  id: string;
  query: URLSearchParams;
  body: Fields;
}

/** Keyed as `GET container/:id/notes`. A route gives JSON, text (CSV) or bytes (an archive). */
export type Routes = Record<string, (call: Call) => unknown>;

/** The list and the item. `listed` narrows the list. */
export function readable(type: TableName, listed: (row: Row, call: Call) => boolean = () => true): Routes {
  return {
    [`GET ${type}`]: (call) =>
      listing(
        call.store,
        type,
        call.store.rows(type).filter((row) => listed(row, call)),
        call.query,
      ),
    [`GET ${type}/:id`]: ({ store, id, query }) => shown(store, type, store.get(type, id), query),
  };
}

/** The rows of `type` that point at the parent in the path. */
export function childrenOf(parent: TableName, type: TableName): Routes[string] {
  return ({ store, id, query }) =>
    listing(store, type, store.where(type, { [parent]: store.get(parent, id).id }), query);
}

export function removal(type: TableName): Routes[string] {
  return ({ store, id }) => {
    const row = store.named(type, id);
    store.remove(type, row);
    return saved(row);
  };
}

export function requireFields(body: Fields, fields: string): void {
  const absent = words(fields).find((field) => (body[field] ?? "") === "");
  if (absent) throw new Refusal(400, `Missing required field "${absent}".`);
}

/** The fields that an endpoint knows. The others are dropped, and the request still succeeds. */
export function known(body: Fields, fields: string): Fields {
  return Object.fromEntries(words(fields).flatMap((field) => (field in body ? [[field, body[field]]] : [])));
}

export function saved({ id }: Row): Fields {
  return { success: true, id };
}
