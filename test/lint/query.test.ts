import { expect, test } from "vitest";
import { evaluate, MAX_STEPS } from "../../src/languages/query/evaluate.ts";
import { parseQuery } from "../../src/languages/query/parse.ts";
import { Scratch } from "../support/cli.ts";
import { connect } from "../support/mcp.ts";

const FIELDS = { name: "Block_IP", list: [1, 2, 3], table: { key: "value" }, many: Array(200).fill(0) };
const answer = (source: string) => evaluate(parseQuery(source, Object.keys(FIELDS)), FIELDS, { steps: MAX_STEPS });

test("finds the blocks or playbooks that use something, from the CLI and over MCP", async () => {
  const scratch = new Scratch("playbooks");
  const where = 'customFunction == "defang_url"';
  const { matches } = scratch.json(["query", "--where", where]).result;
  expect(matches).toMatchObject([{ type: "utility", does: "local/defang_url" }]);
  expect(scratch.read(matches[0].path).split("\n")[matches[0].line - 1]).toContain(matches[0].block);
  expect(
    scratch.json(["query", "--on", "playbooks", "--where", `blocks.some(b => b.${where})`]).result.matches,
  ).toMatchObject([{ path: matches[0].path, block: null }]);
  const { call } = await connect(scratch.root);
  expect((await call("playbook_query", { where })).text).toContain(matches[0].block);
});

test.each([
  ['name.toLowerCase().startsWith("block")', true],
  ["/^block_ip$/i.test(name)", true],
  [`/^[a-f\\d]{32}$/.test("${"0a".repeat(16)}")`, true],
  ['/^(?<letter>\\u0041)[^]\\s\\/$/.test("A\\n\\u00a0/")', true],
  ['[/^b$/m.test("a\\nb"), /a.b/s.test("a\\nb"), /a.b/.test("a\\rb"), /\\W/i.test("A")]', [true, true, false, false]],
  ["list.filter(n => n > 1).map(n => n + 1).includes(4)", true],
  ['table["key"] + table.key.length', "value5"],
  ["table.gone.deeper.includes('x') ?? 'none'", "none"],
  ["table.gone == null ? -1 : 1", -1],
  ["name.constructor", undefined],
  ["table.__proto__", undefined],
  ['list["const" + "ructor"]', undefined],
  ["table + 1", undefined],
  [`/^(a+)+$/.test("${"a".repeat(100)}!")`, false],
])("%s gives %s", (source, expected) => {
  expect(answer(source)).toEqual(expected);
});

test.each([
  ["process.exit()", "no known method"],
  ["globalThis", "is not a field"],
  ["nam", 'Did you mean "name"?'],
  ["name = 1", "compare with =="],
  ["name.constructor.constructor('1')()", "not allowed"],
  ["import('node:fs')", "not allowed"],
  ["(() => 1)", "not allowed"],
  ["list.map(n => { while (true); })", "not allowed"],
  ["name; name", "one expression"],
  ["name ==", "does not parse"],
  ["/(a)\\1/.test(name)", "linear time"],
  [`${"!".repeat(200)}name`, "nests deeper"],
  ["many.map(a => many.map(b => many.map(c => many.map(d => 1))))", "too many steps"],
])("%s is refused", (source, reason) => {
  expect(() => answer(source)).toThrow(reason);
});
