import fc from "fast-check";
import { expect, test } from "vitest";
import { printable } from "../../src/platform/terminal.ts";
import { hunkOf, pythonOf } from "../../src/render/page/code.ts";
import { add, edited, named, RUNS } from "../diff/versions.ts";
import { Scratch } from "../support/cli.ts";
import { format } from "../support/graphs.ts";
import { connect } from "../support/mcp.ts";

const textIn = (markup: unknown) =>
  String(markup)
    .replace(/<[^>]*>/g, "")
    .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(Number(code)));

const pieces = fc.constantFrom(
  '"',
  "'",
  '"""',
  "\\",
  "#",
  "\n",
  "  ",
  "def ",
  "if",
  "r",
  "1",
  "<b>",
  "&",
  "😀",
  "\x1b",
);
const codes = fc.array(pieces, { maxLength: 30 }).map((parts) => `${parts.join("")}x`);

test("colouring and marking change no character", () => {
  fc.assert(
    fc.property(codes, codes, (before, after) => {
      expect(textIn(pythonOf(before))).toBe(printable(`${before}\n`));
      const signed = (sign: string, code: string) => code.split("\n").map((line) => sign + line);
      const hunk = hunkOf([...signed("-", before), ...signed("+", after)], true);
      expect(textIn(hunk)).toBe(printable(`${before}\n${after}\n`));
    }),
    RUNS,
  );
});

test("a string keeps its colour across lines, and a # in it starts no comment", () => {
  const markup = String(pythonOf('text = """a\n\n# if\n""" # done'));
  const coloured = [...markup.matchAll(/class="(string|comment|keyword)">([^<]+)/g)].map(([, kind, text]) => [
    kind,
    textIn(text),
  ]);
  expect(coloured).toEqual([
    ["string", '"""a'],
    ["string", "# if"],
    ["string", '"""'],
    ["comment", "# done"],
  ]);
});

test("a page that is printed, and so searched for secrets once more, is the page that is written", () => {
  const scratch = new Scratch();
  const userCode =
    '    password = "Xq7-in-code"\n    token = None\n    headers = {"Authorization": token, "secret": 1}\n';
  scratch.add(
    "a",
    edited((graph) => Object.assign(named(graph, "tally"), { userCode })),
  );
  scratch.add(
    "b",
    edited((graph) => add(graph, format("report", "Done", []), "tally"), JSON.parse(scratch.read("a.json"))),
  );
  scratch.run(["diff", "a.json", "b.json", "--out", "page.html"]);
  expect(scratch.read("page.html")).not.toContain("Xq7");
  expect(scratch.run(["diff", "a.json", "b.json", "--format", "html"]).stdout).toBe(scratch.read("page.html"));
});

test("an assistant can have the page of tests written, without the secrets of their scenarios", async () => {
  const scratch = new Scratch();
  scratch.write("custom_functions/login.py", "def login(password=None, **kwargs):\n    return {'said': password}\n");
  const tests = [
    { name: "<b>logs in", given: { inputs: { password: "Xq7-given" } }, expect: { outputs: { said: "" } } },
  ];
  scratch.write("login.test.yaml", JSON.stringify({ version: 1, playbook: "custom_functions/login.py", tests }));
  const { call } = await connect(scratch.root, ["--workspace", "."]);
  expect((await call("playbook_test", { out: "tests.html" })).text).toContain("tests.html: written");
  const page = scratch.read("tests.html");
  expect([textIn(page).includes("<b>logs in"), page.includes("«redacted»"), page.includes("Xq7")]).toEqual([
    true,
    true,
    false,
  ]);
});
