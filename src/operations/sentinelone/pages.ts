// Lists that go on from a cursor.

import type { Style } from "../../platform/terminal.ts";
import { MAX_PAGE } from "../../sentinelone/paging.ts";
import type { Page } from "../../sentinelone/records.ts";
import { all } from "./shell-fields.ts";
import { integer, text } from "./tool.ts";
import { countText, recordsText } from "./views.ts";

export const paging = {
  first: integer.min(1).max(MAX_PAGE).default(10).describe("Page size."),
  after: text.optional().describe("The next_after of the last page."),
  all,
};

export function pageText({ edges, totalCount, next_after }: Page, columns: string[] | undefined, style: Style): string {
  const footer = countText(edges.length, totalCount, next_after && `--after ${next_after}`);
  return recordsText(
    edges.map(({ node }) => node),
    columns,
    style,
    footer,
  );
}
