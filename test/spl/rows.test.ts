import { expect, test } from "vitest";
import { parseSpl } from "../../src/languages/spl/parse.ts";
import { mostRows } from "../../src/languages/spl/rows.ts";

const ANY = Number.POSITIVE_INFINITY;

test.each([
  ["", ANY],
  ["| head", 10],
  ["| head 7 | table host | head 50", 7],
  ["| head limit=7", 7],
  ["| head (bytes>5)", ANY],
  ["| head bytes>5", ANY],
  ["| head 0", ANY],
  ["| head 7 | mvexpand ports", ANY],
  ["| head 7 | append [search index=main]", ANY],
  ["[search index=main | head 7]", ANY],
  ["| stats count, dc(host) as hosts | eval a=1", 1],
  ["| head 7 | stats count BY host", ANY],
  ["| stats count `grouping`", ANY],
  ["| top user", 10],
  ["| rare limit=3 user", 3],
  ["| top limit=0 user", ANY],
  ["| top user by host", ANY],
  ["| tstats count where index=main", 1],
  ["| tstats append=t prestats=t count where index=main", ANY],
])("index=main %s gives at most %d rows", (rest, most) => {
  expect(mostRows(parseSpl(`index=main ${rest}`).stages)).toBe(most);
});
