// Lists that go on from a cursor.
import type { Context } from "../../gate/operation.ts";
import type { Style } from "../../platform/terminal.ts";
import type { Records } from "../../sentinelone/fit.ts";
import type { Page, Paging } from "../../sentinelone/records.ts";
import type { Services } from "../../sentinelone/service.ts";
import { all, everyPage } from "./shell.ts";
import { integer, text } from "./tool.ts";
import { countText, recordsText } from "./views.ts";

const MAX_PAGE = 100;

export const paging = {
  first: integer.min(1).max(MAX_PAGE).default(10).describe("Page size."),
  after: text.optional().describe("The next_after of the last page."),
  all,
};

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

export async function paged(input: Paging & { all?: boolean }, services: Services, context: Context, read: ReadPage) {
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

export function pageText({ edges, totalCount, next_after }: Page, columns: string[] | undefined, style: Style): string {
  const footer = countText(edges.length, totalCount, next_after && `--after ${next_after}`);
  return recordsText(
    edges.map(({ node }) => node),
    columns,
    style,
    footer,
  );
}
