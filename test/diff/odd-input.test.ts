import fc from "fast-check";
import { expect, test } from "vitest";
import { checked } from "../../src/author/mistakes.ts";
import { buildPlaybook } from "../../src/author/spec/build.ts";
import { pairOf, specOf } from "../../src/author/spec/pair.ts";
import { specSchema } from "../../src/author/spec/schema.ts";
import { compile } from "../../src/compile/compile.ts";
import { diffVersions } from "../../src/diff/diff.ts";
import { mergePairs } from "../../src/diff/merge/merge.ts";
import { parseDocument } from "../../src/playbook/parse.ts";
import { pictureOf } from "../../src/render/picture.ts";
import { svgOf } from "../../src/render/svg.ts";
import { damaged, unlessRefused } from "../support/odd.ts";
import { edited, firewall, named, RUNS, saved } from "./versions.ts";

const base = saved(firewall());

const load = (json: string) => (parseDocument(json, "odd.json") as any).playbook;

function expectHandled(graph: any, other = base.playbook) {
  const [ours, theirs] = [graph, other].map((playbook) => ({ ...base, playbook }));
  if (compile(graph).python !== base.python) expect(["behaviour", "notes"]).toContain(diffVersions(base, ours).status);
  expect(svgOf(pictureOf("odd", graph))).not.toContain("NaN");
  expect(load(mergePairs({ base, ours, theirs }, new Map()).text.json)).toBeDefined();
}

test("any graph that loads can be compared, drawn and merged", () => {
  const loadable = damaged(base.playbook)
    .map((graph) => unlessRefused(() => load(JSON.stringify(graph))))
    .filter(Boolean);
  fc.assert(fc.property(loadable, loadable, expectHandled), RUNS);
});

test.each<[string, (graph: any) => unknown]>([
  ["an edge to `constructor`", (graph) => Object.assign(graph.coa.data.edges[1], { targetNode: "constructor" })],
  ["a blank comparison", (graph) => named(graph, "is_bad").data.conditions[0].comparisons.fill({})],
])("%s", (_, edit) => expectHandled(edited(edit)));

test("a damaged spec is refused with a message, or gives a playbook that loads", () => {
  const specs = damaged(JSON.parse(JSON.stringify(specOf(base.playbook, base.python).spec)));
  const property = fc.property(specs, (given) => {
    const pair = unlessRefused(() => {
      const spec = checked(specSchema, given);
      return pairOf(spec, buildPlaybook(spec), false);
    });
    if (pair) expect(load(pair.json)).toBeDefined();
  });
  fc.assert(property, RUNS);
});
