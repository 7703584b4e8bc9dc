// Reading one page of a list or all of them, and going on where a result was cut short.
import { InputError } from "../platform/errors.ts";
import { samePage } from "./errors.ts";
import type { Records } from "./fit.ts";
import { type InventoryPage, type InventorySearch, inventoryPage, MAX_INVENTORY_PAGE, trimmed } from "./inventory.ts";
import type { Page, Paging } from "./records.ts";
import type { Services } from "./service.ts";

export const MAX_RECORDS = 100_000;
export const MAX_PAGE = 100;

interface PagingContext {
  shell: boolean;
  progress(done: number): void;
  remark(text: string): void;
}

interface Pager<Page, Position> {
  read(services: Services, position: Position | undefined): Promise<Page>;
  next(page: Page): Position | undefined;
  size(page: Page): number;
}

/** At a shell each page has a deadline of its own, so that a long list is not mistaken for a stalled one. */
async function everyPage<Page, Position>(services: Services, context: PagingContext, pager: Pager<Page, Position>) {
  const pages: Page[] = [];
  const seen = new Set<Position>();
  for (let position: Position | undefined, records = 0; records <= MAX_RECORDS; ) {
    const page = await pager.read(context.shell ? services.renewed() : services, position);
    pages.push(page);
    records += Math.max(1, pager.size(page));
    position = pager.next(page);
    if (position === undefined) return pages;
    if (seen.has(position)) throw samePage();
    seen.add(position);
    context.progress(records);
  }
  throw new InputError(`There are more than ${MAX_RECORDS} records. Filter them.`);
}

/** A client that follows `endCursor` must not skip the records that were dropped. */
export const EDGES: Records<Page> = {
  key: "edges",
  resume({ edges, pageInfo }, kept) {
    const endCursor = edges[kept - 1]?.cursor;
    const hint = "Pass next_after as after to go on.";
    return { pageInfo: { ...pageInfo, hasNextPage: true, endCursor }, next_after: endCursor, hint };
  },
};

type ReadPage = (services: Services, paging: Paging) => Promise<Page>;

export async function paged(
  input: Paging & { all?: boolean },
  services: Services,
  context: PagingContext,
  read: ReadPage,
) {
  if (!input.all) return read(services, { first: input.first, after: input.after });
  const pages = await everyPage<Page, string>(services, context, {
    read: (own, after = input.after) => read(own, { first: MAX_PAGE, after }),
    next: (page) => page.next_after,
    size: (page) => page.edges.length,
  });
  return {
    edges: pages.flatMap(({ edges }) => edges),
    pageInfo: { hasNextPage: false },
    totalCount: pages[0]?.totalCount,
  };
}

export async function pagedInventory(
  input: InventorySearch & { all?: boolean },
  fields: string[],
  services: Services,
  context: PagingContext,
): Promise<InventoryPage> {
  const remarks = new Set<string>();
  const limit = input.all ? MAX_INVENTORY_PAGE : input.limit;
  let cursor: string | undefined;
  const read = async (own: Services, skip = input.skip) => {
    const page = await inventoryPage(own, { ...input, skip, limit }, cursor);
    cursor = page.cursor;
    return { ...page, data: trimmed(page.data, fields, (remark) => remarks.add(remark)) };
  };
  const pager = {
    read,
    next: (page: InventoryPage) => page.next_skip,
    size: (page: InventoryPage) => page.data.length,
  };
  const pages = input.all ? await everyPage(services, context, pager) : [await read(services)];
  for (const remark of remarks) context.remark(remark);
  const { pagination } = pages[0] as InventoryPage;
  return { data: pages.flatMap(({ data }) => data), pagination, next_skip: pages.at(-1)?.next_skip };
}

export const ITEMS: Records<InventoryPage> = {
  key: "data",
  resume: ({ pagination }, kept) => ({ next_skip: pagination.skip + kept, hint: "Pass next_skip as skip to go on." }),
};
