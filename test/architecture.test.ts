import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";
import { depthFirst } from "../src/playbook/walks.ts";
import { ROOT } from "./support/cli.ts";

const LAYERS = [
  ["cli"],
  ["guard"],
  ["mcp"],
  ["operations"],
  ["gate"],
  ["sandbox", "ship"],
  ["testing"],
  ["project"],
  ["sources"],
  ["soar", "splunk", "sentinelone"],
  ["run"],
  ["lint", "diff", "author", "render"],
  ["refactor"],
  ["analysis"],
  ["compile"],
  ["playbook"],
  ["languages"],
  ["platform", "viewer"],
];
const PURE = ["lint", "diff", "author", "render", "refactor", "analysis", "compile", "playbook", "languages"];

const SOURCE = join(ROOT, "src");
const folderOf = (path: string) => relative(SOURCE, path).split(sep)[0];
const layerOf = (folder: string) => LAYERS.findIndex((row) => row.includes(folder));
const sourceFiles = readdirSync(SOURCE, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ts"));
const imports = sourceFiles.flatMap((name) => {
  const file = join(SOURCE, name);
  const specifiers = [...readFileSync(file, "utf8").matchAll(/(?:\bfrom |\bimport\()"([^"]+)"/g)].map(
    (match) => match[1],
  );
  return specifiers.map((specifier) => ({
    name,
    from: folderOf(file),
    specifier,
    target: join(dirname(file), specifier),
  }));
});
const described = (found: typeof imports) => found.map(({ name, specifier }) => `${name} imports ${specifier}`);

test("imports point down the layers, never up or along a row", () => {
  const internal = imports.filter(({ specifier }) => specifier.startsWith(".") && specifier.endsWith(".ts"));
  expect(internal.length).toBeGreaterThan(100);
  const wrong = internal.filter(
    ({ from, target }) =>
      layerOf(from) < 0 || (from !== folderOf(target) && layerOf(folderOf(target)) <= layerOf(from)),
  );
  expect(described(wrong)).toEqual([]);
});

test("the pure layers reach no files, network or process", () => {
  const impure = /^node:(fs|child_process|net|https?|os|process|v8)|^undici|platform\/(files|git|http|workspace)/;
  const pure = imports.filter(({ from, name }) => PURE.includes(from) || name.startsWith(join("run", "soar", sep)));
  expect(described(pure.filter(({ specifier }) => impure.test(specifier)))).toEqual([]);
});

test("the gate knows neither playbooks nor outside systems", () => {
  const known = imports.filter(
    ({ from, specifier, target }) =>
      from === "gate" && specifier.startsWith(".") && !["gate", "languages", "platform"].includes(folderOf(target)),
  );
  expect(described(known)).toEqual([]);
});

test("only the MCP server and the guard import the MCP SDK", () => {
  const users = imports.filter(
    ({ from, specifier }) => specifier.startsWith("@modelcontextprotocol") && !["mcp", "guard"].includes(from),
  );
  expect(described(users)).toEqual([]);
});

test("no files import each other in a circle, not even for types", () => {
  const importsOf = new Map<string, string[]>();
  for (const { name, target } of imports)
    importsOf.set(join(SOURCE, name), [...(importsOf.get(join(SOURCE, name)) ?? []), target]);
  const { cycles } = depthFirst(importsOf.keys(), (file) => importsOf.get(file) ?? []);
  expect(cycles.map((cycle) => cycle.map((file) => relative(SOURCE, file)).join(" → "))).toEqual([]);
});

test("the folders of operations do not import each other", () => {
  const partOf = (path: string) => /^operations[\\/]([^\\/]+)[\\/]/.exec(path)?.[1];
  const across = imports.filter(({ name, target }) => {
    const [own, other] = [partOf(name), partOf(relative(SOURCE, target))];
    return own && other && own !== other;
  });
  expect(described(across)).toEqual([]);
});

test("only the command line's entry point sets V8's flags", () => {
  const setters = sourceFiles.filter((name) => readFileSync(join(SOURCE, name), "utf8").includes("setFlagsFromString"));
  expect(setters).toEqual([join("cli", "v8-flags.ts")]);
});

test("no export is a variable, since the build copies exports once", () => {
  const withVariables = sourceFiles.filter((name) =>
    /^export (let|var) /m.test(readFileSync(join(SOURCE, name), "utf8")),
  );
  expect(withVariables).toEqual([]);
});

test("only languages/python knows the Python parser", () => {
  const users = imports.filter(
    ({ name, specifier }) => specifier.startsWith("@lezer") && !name.includes(`${sep}python${sep}`),
  );
  expect(described(users)).toEqual([]);
});

test("the viewer, which runs in browsers, shares no module with the rest", () => {
  const crossing = imports.filter(
    ({ from, specifier, target }) =>
      (from === "viewer") !== (specifier.startsWith(".") && folderOf(target) === "viewer"),
  );
  expect(described(crossing)).toEqual([]);
});
