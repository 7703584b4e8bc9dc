import { Ajv } from "ajv";
import fc from "fast-check";
import { expect, test } from "vitest";
import { functionDrift } from "../../src/author/functions/drift.ts";
import { buildFunction, describeFunction } from "../../src/author/functions/spec.ts";
import { functionJsonSchema } from "../../src/author/spec/json-schema.ts";
import { readTyped, writeYaml } from "../../src/author/yaml.ts";
import { pythonFaults } from "../../src/languages/python/ruff.ts";
import { soarJson } from "../../src/playbook/json.ts";
import { Repo } from "../review/repository.ts";
import { Scratch } from "../support/cli.ts";
import { connect } from "../support/mcp.ts";
import { formatted } from "./samples.ts";

const SPEC = {
  type: "function",
  description: "Tidies names.",
  inputs: { names: { list: true, contains: "user name", description: "The names.", placeholder: "ana" } },
  outputs: { tidied: "The result." },
  code: 'first = 1\n\nsecond = 2\n\nreturn {"tidied": names}\n',
};

function pairOf(more = {}) {
  const { document, python } = buildFunction("tidy", { ...SPEC, ...more });
  return { json: soarJson({ ...document, custom_function_id: "0" }), python };
}

function holding(pairs: Record<string, object>): Scratch {
  const scratch = new Scratch();
  for (const [folder, more] of Object.entries(pairs)) {
    scratch.write(`${folder}/tidy.json`, pairOf(more).json);
    scratch.write(`${folder}/tidy.py`, pairOf(more).python);
  }
  return scratch;
}

test("an assistant builds a function from a spec, and gets that spec back", async () => {
  const scratch = new Scratch();
  const { call } = await connect(scratch.root, ["--workspace", "."]);
  expect((await call("playbook_new", { name: "tidy", spec: SPEC })).text).toContain("1 custom function: 1 written");
  expect(scratch.read("tidy.py")).toMatch(
    /^def tidy\(names=None, \*\*kwargs\):\n.*\n {8}names \(CEF type: user name\): The names\.\n.*Below This Line #+\n {4}first = 1\n/s,
  );
  expect(readTyped((await call("playbook_spec", { paths: ["tidy.py"] })).text, "").value).toMatchObject(SPEC);
  expect((await call("playbook_show", { path: "tidy.json" })).text).toMatch(/names +list +user name +The names/);

  expect((await call("playbook_new", { name: "tidy", spec: { ...SPEC, description: "New." } })).text).toContain(
    "1 written",
  );
  scratch.replace("tidy.py", "first = 1", "first = 9");
  expect((await call("playbook_new", { name: "tidy", spec: SPEC })).text).toContain("1 refused");
});

test("any text stays text in the docstring, and survives a spec", () => {
  const text = fc
    .array(fc.constantFrom("a", " ", "\n", '"""', '"', "\\", "\\N", "\\u", ": ", "Args:", "é"))
    .map((parts) => parts.join(""));
  const property = fc.property(text, text, (description, about) => {
    const built = buildFunction("tidy", { ...SPEC, description, inputs: { names: about } });
    expect(pythonFaults(built.python).filter(({ kind }) => kind === "syntax")).toEqual([]);
    expect(functionDrift("tidy", built.document, built.python).status).toBe("clean");
    const spec = writeYaml(describeFunction("tidy", built.document, built.python));
    expect(buildFunction("tidy", readTyped(spec, "").value)).toEqual(built);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test("a .py gives its .json, is left as it was, and can be built again after an edit", () => {
  const scratch = new Scratch();
  const python = pairOf().python.replace("names=None", "names: list = None").replaceAll("\n", "\r\n");
  scratch.write("tidy.py", python);
  expect(scratch.json(["new", "tidy.py"]).first).toMatchObject({ status: "written", findings: [] });
  expect(scratch.read("tidy.py")).toBe(python);
  const { inputs, outputs } = JSON.parse(pairOf().json);
  expect(JSON.parse(scratch.read("tidy.json"))).toMatchObject({ inputs: [{ ...inputs[0], placeholder: "" }], outputs });
  scratch.replace("tidy.py", "**kwargs", "limit=None, **kwargs");
  scratch.run(["new", "tidy.py"]);
  expect(scratch.read("tidy.json")).toContain('"limit"');
  scratch.replace("tidy.py", /Returns a .*:/, "Returns:");
  expect(scratch.json(["new", "tidy.py"]).first.message).toContain("SOAR's own heading");
  scratch.replace("tidy.py", "names (CEF", "nmaes (CEF");
  expect(scratch.json(["new", "tidy.py"]).first.message).toContain('no parameter "nmaes". Did you mean "names"?');
});

test("drift shows a disagreement, which adopting or compiling settles without loss", () => {
  const scratch = holding({ custom_functions: {} });
  const file = "custom_functions/tidy.py";
  const wider = pairOf({ inputs: { ...SPEC.inputs, limit: "" } });
  scratch.write("custom_functions/tidy.json", wider.json);
  expect(scratch.run(["drift"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("limit is only in the .json"),
  });
  scratch.run(["compile"]);
  expect(scratch.read(file)).toBe(wider.python);

  scratch.replace(file, "The names.", "Some names.");
  expect(scratch.json(["compile", file]).first.status).toBe("refused");
  expect(scratch.json(["drift", file, "--adopt"]).first.status).toBe("clean");
  expect(scratch.read("custom_functions/tidy.json")).toBe(wider.json.replace("The names.", "Some names."));
});

test("a folder of playbooks still gives only its playbooks", () => {
  const scratch = new Scratch("playbooks");
  scratch.replace("custom_functions/defang_url.py", "brackets=None", "dots=None");
  const { code, statuses, stderr } = scratch.json(["drift"]);
  expect([code, statuses.defang_url, stderr]).toEqual([
    0,
    undefined,
    expect.stringContaining("drift in 1 custom function"),
  ]);
});

const change = (input: string, from: string, to: string) => ({
  inputs: { ...SPEC.inputs, [input]: "" },
  code: SPEC.code.replace(from, to),
});
const both = pairOf({
  inputs: { ...SPEC.inputs, a: "", b: "" },
  code: SPEC.code.replace("= 1", "= 10").replace("= 2", "= 20"),
});

test("two sides that each add an input and change a line merge; the same line is a conflict", () => {
  const sides = { base: {}, ours: change("a", "= 1", "= 10"), theirs: change("b", "= 2", "= 20") };
  const scratch = holding({ ...sides, rival: change("b", "= 1", "= 11") });
  const merging = (theirs: string) => ["merge", "base/tidy.json", "ours/tidy.json", `${theirs}/tidy.json`];
  expect(scratch.json([...merging("theirs"), "--out", "tidy.json"]).first.status).toBe("merged");
  expect({ json: scratch.read("tidy.json"), python: scratch.read("tidy.py") }).toEqual(both);
  expect(scratch.json(merging("rival"))).toMatchObject({ code: 1, first: { conflicts: [{ id: "python" }] } });
});

test("git merges both halves of a function that each side changed, and stops where they changed one line", () => {
  const repo = new Repo();
  const save = (more: object) => {
    repo.write("custom_functions/tidy.json", pairOf(more).json);
    repo.write("custom_functions/tidy.py", pairOf(more).python);
  };
  save({});
  repo.commit();
  repo.run(["git-setup"]);
  repo.diverge(
    () => save(change("a", "= 1", "= 10")),
    () => save(change("b", "= 2", "= 20")),
  );
  expect(repo.attempt("merge", "other")).toMatchObject({ code: 0 });
  expect(repo.git("status", "--porcelain")).toBe("");
  expect({ json: repo.read("custom_functions/tidy.json"), python: repo.read("custom_functions/tidy.py") }).toEqual(
    both,
  );

  repo.git("checkout", "--quiet", "-b", "rival", "other~");
  save(change("c", "= 1", "= 11"));
  repo.commitUnchecked("rival");
  expect(repo.attempt("merge", "main").code).toBe(1);
  expect(repo.read("custom_functions/tidy.py")).toMatch(/<{7}.*first = 11\n.*first = 10\n.*>{7}/s);
});

test("the schema for editors is current", async () => {
  await expect(formatted(JSON.stringify(functionJsonSchema()), "json")).toMatchFileSnapshot(
    "../../schemas/function.schema.json",
  );
  expect(new Ajv({ strict: false }).validate(functionJsonSchema(), SPEC)).toBe(true);
});
