import { Workspace } from "@astral-sh/ruff-wasm-nodejs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compile } from "../../src/compile/compile.ts";
import { whyNotWritable } from "../../src/compile/pair.ts";
import { action, api, child, code, customFunction, decision, format, playbook, prompt } from "../support/graphs.ts";

const ruff = new Workspace({ "target-version": "py313", lint: { select: ["F821"] } }, 1);
const hostile = fc
  .array(
    fc.constantFrom(
      '"',
      '"""',
      "'",
      "\\",
      "\n",
      "\r",
      "\0",
      "#",
      ")",
      "]",
      " ",
      "é",
      "\u2028",
      "injected()",
      "artifact:*.",
      "container:",
      "x:formatted_data",
      "x:custom_function:",
    ),
    { minLength: 1, maxLength: 8 },
  )
  .map((parts) => parts.join(""));

const PLACES: Record<string, (text: string) => any> = {
  "a parameter": (text) =>
    playbook([
      action("run", "run query", "splunk", { query: text, [`k${text}`]: { template: text, parameters: [text] } }),
    ]),
  "an asset": (text) => playbook([action("run", text, text, {})]),
  "a template": (text) => playbook([format("note", text, [text], { advanced: { separator: text, scope: text } })]),
  "a description": (text) =>
    playbook([format("note", "x", [], { advanced: { description: text } })], undefined, {
      data: { description: text },
    }),
  "a condition": (text) => playbook([decision("ask", [["yes", [text, text, text]]])]),
  "a prompt": (text) => playbook([prompt("ask", text, text, [text], text)]),
  "a child's input": (text) => playbook([child("run", "Child", { [`k${text}`]: [text, text] })]),
  "a callee": (text) => playbook([child("run", text, {}), customFunction("call", text, { [text]: text })]),
  "a code block's ports": (text) => playbook([code("work", [text], [text], "    pass\n")]),
  "a platform call": (text) => playbook([api("say", { comment: { comment: text } })]),
  "a block's name": (text) => playbook([format(`b${text}`, "x")]),
};

test.each(Object.keys(PLACES))("text in %s is refused or stays text", (place) => {
  let compiledCount = 0;
  const staysText = (text: string) => {
    const compiled = compile(PLACES[place](text));
    if (whyNotWritable(compiled)) return;
    compiledCount += 1;
    expect(ruff.check(compiled.python).map(({ message }) => message)).toEqual([]);
  };
  fc.assert(fc.property(hostile, staysText), { seed: 7, numRuns: 150 });
  expect(compiledCount).toBeGreaterThan(10);
});

test.each([
  [action("run", "ping", 'fw"+injected()+"', {}), "asset"],
  [prompt("ask", "CORP\\new", "m", [], "q"), "approver"],
  [format("note", "x", [], { advanced: { description: "a\rinjected()" } }), "carriage return"],
  [format("2nd_note", "x"), "cannot name a function"],
  [format("class", "x"), "cannot name a function"],
  [format("json", "x"), "cannot name a function"],
  [action("run", "ping", "fw", { "1st": { template: "x", parameters: [] } }), "cannot start with a digit"],
  [api("say", { "comment(); injected": {} }), "not the name of a platform call"],
  [{ ...format("route", "x"), type: "switchboard" }, 'the block type "switchboard"'],
])("refusal %#: names the cause", (block, cause) => {
  expect(whyNotWritable(compile(playbook([block])))).toContain(cause);
});
