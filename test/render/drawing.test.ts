import { existsSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { FAULTS, faultsIn } from "../../bench/picture-faults.ts";
import { MARKS, type Mark } from "../../src/render/marks.ts";
import { COLOURS } from "../../src/render/palette.ts";
import { type Picture, pictureOf } from "../../src/render/picture.ts";
import { svgOf } from "../../src/render/svg.ts";
import { blocksIn, connect, edited, firewall, named, RUNS } from "../diff/versions.ts";
import { Scratch } from "../support/cli.ts";
import { format, playbook } from "../support/graphs.ts";

const ALL_MARKS = Object.keys(MARKS) as Mark[];

/** Blocks on a coarse grid, so that many overlap or stand in each other's way, with arrows in every direction. */
const pictures = fc
  .tuple(
    fc.array(fc.tuple(fc.nat(6), fc.nat(12), fc.nat(30)), { minLength: 1, maxLength: 16, size: "max" }),
    fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat(12), fc.nat(20)), { maxLength: 20, size: "max" }),
  )
  .map(([blocks, edges]): Picture => {
    const shapes = blocks.map(([column, row, words], at) => {
      const name = `${"word ".repeat(words)}${at}`;
      return { id: `${at}`, type: "action", name, detail: "", x: column * 130, y: row * 45, mark: ALL_MARKS[words] };
    });
    const arrows = edges.map(([from, to, words, mark]) => ({
      from: shapes[from % shapes.length],
      to: shapes[to % shapes.length],
      label: "word ".repeat(Math.max(0, words - 5)),
      mark: ALL_MARKS[mark],
    }));
    return { title: "test", shapes, arrows };
  });

test("wherever blocks were saved, no arrow runs behind one or along another arrow, and no label sits on another", () => {
  fc.assert(
    fc.property(pictures, (picture) => void expect(faultsIn(svgOf(picture))).toEqual([])),
    RUNS,
  );
});

test("nor in a tangle whose long arrows give up the search for a lane", () => {
  const shapes = Array.from({ length: 200 }, (_, at) => {
    return {
      id: `${at}`,
      type: "action",
      name: `block ${at}`,
      detail: "",
      x: (at % 10) * 340,
      y: Math.floor(at / 10) * 180,
    };
  });
  const arrows = shapes.map((from, at) => ({ from, to: shapes[(at * 7919 + 1) % 200], label: "else" }));
  expect(faultsIn(svgOf({ title: "tangle", shapes, arrows }))).toEqual([]);
});

test("the judge of pictures finds each fault", () => {
  const block = (id: string, x: number, y: number, name = id) =>
    `<g data-block="${id}"><title/><rect x="${x}" y="${y}" width="100" height="40"/><text font-size="14">${name}</text></g>`;
  const arrow = (from: string, to: string, path: string, label = "") =>
    `<g data-from="${from}" data-to="${to}"><title/><path d="${path}"/><path d="M50 300"/>${label}</g>`;
  const svg = [
    block("a", 0, 0),
    block("b", 0, 100),
    block("c", 0, 300),
    block("d", 90, 310, "A"),
    arrow("a", "c", "M50 40L50 300"),
    arrow("b", "d", "M50 140L50 300", '<g><rect x="30" y="200" width="40" height="20"/></g>'),
  ];
  expect(new Set(faultsIn(`<svg>${svg.join("")}</svg>`).map(([fault]) => fault))).toEqual(new Set(FAULTS));
});

test.each([
  ["end", (at: number) => `${"Look up the reputation of the address ".repeat(9)}${at}`],
  ["middle", (at: number) => `${"a ".repeat(200)}${at}${" b".repeat(200)}`],
  ["case and invisible characters", (at: number) => `${at % 2 ? "Add" : "add"} note${"\u200b".repeat(at)}`],
  ["functions", () => "Add note"],
])("blocks whose names differ only in their %s can be told apart", (_, nameAt) => {
  const graph = edited((copy) => {
    for (const [at, { data }] of blocksIn(copy).entries()) data.advanced = { customName: nameAt(at) };
  });
  const picture = pictureOf("test", graph);
  expect(faultsIn(svgOf(picture))).toEqual([]);
  const names = picture.shapes.map(({ name }) => name.replaceAll("\u200b", "").toLowerCase());
  expect(new Set(names).size).toBe(names.length);
});

test("each mark differs from the others without colour, on a block and on an arrow", () => {
  const [from, to] = pictureOf("test", firewall()).shapes;
  const seen = (picture: Omit<Picture, "title">) =>
    svgOf({ title: "", ...picture }).replace(/<title>.*?<\/title>| (data-mark|fill|stroke)="[^"]*"/g, "");
  const marks = [undefined, ...ALL_MARKS];
  const blocks = marks.map((mark) => seen({ shapes: [{ ...from, mark }], arrows: [] }));
  const arrows = marks.map((mark) => seen({ shapes: [from, to], arrows: [{ from, to, label: "else", mark }] }));
  expect([new Set(blocks).size, new Set(arrows).size]).toEqual([marks.length, marks.length]);
});

test("a picture uses only the palette, whose colours a page can tell apart and darken", () => {
  const picture = pictureOf("test", firewall());
  for (const [at, part] of [...picture.shapes, ...picture.arrows].entries()) part.mark = ALL_MARKS[at % 8];
  const palette = Object.values(COLOURS);
  expect(palette).toEqual(expect.arrayContaining(svgOf(picture).match(/(?<=")#[0-9a-f]+/g) ?? [""]));
  expect(new Set(palette).size).toBe(palette.length);
});

test("graph writes no text under the name of an image", () => {
  const scratch = new Scratch();
  scratch.add("a", firewall());
  const { code, stderr } = scratch.run(["graph", "a.json", "--out", "a.PNG"]);
  expect([code, existsSync(scratch.path("a.PNG"))]).toEqual([2, false]);
  expect(stderr).toContain("ends in .svg");
});

test("the Markdown picture of a large playbook keeps every arrow between the blocks that it shows", () => {
  const before = playbook(Array.from({ length: 30 }, (_, at) => format(`step_${at}`, "text")));
  connect(before, "step_9", "step_11");
  const scratch = new Scratch();
  scratch.add("a", before);
  scratch.add(
    "b",
    edited((graph) => Object.assign(named(graph, "step_10").data, { template: "other" }), before),
  );
  const { stdout } = scratch.run(["diff", "a.json", "b.json", "--format", "markdown"]);
  expect(stdout.match(/(?<=\[")step \d+/g)).toEqual(["step 9", "step 10", "step 11"]);
  expect(stdout.match(/b\d --> b\d/g)?.sort()).toEqual(["b0 --> b1", "b0 --> b2", "b1 --> b2"]);
});
