// Faults in the pictures of real playbooks, and how drawing grows: npm run bench -- pictures FOLDER
import { overlayOf } from "../src/diff/overlay.ts";
import { objectsIn, valueAt } from "../src/platform/json.ts";
import { Workspace } from "../src/platform/workspace.ts";
import { blocksOf } from "../src/playbook/blocks.ts";
import type { Playbook } from "../src/playbook/schema.ts";
import { withClassicGraph } from "../src/project/classic.ts";
import { type Picture, pictureOf } from "../src/render/picture.ts";
import { svgOf } from "../src/render/svg.ts";
import { findPairs } from "../src/sources/find.ts";
import { loadPair } from "../src/sources/load.ts";
import { corpusFolder, printTable } from "./corpus-files.ts";
import { FAULTS, faultsIn } from "./picture-faults.ts";

const context = {
  workspace: Workspace.unconfined(corpusFolder()),
  readStdin: async () => Buffer.alloc(0),
  remark() {},
};
const found = (await findPairs([], context)).flatMap((pair) => {
  try {
    const loaded = loadPair(pair);
    if (loaded?.kind === "classic")
      return {
        ...withClassicGraph(loaded),
        isClassic: true,
        cells: objectsIn(valueAt(loaded.document, "coa.data.joint.cells")),
      };
    return loaded?.kind === "playbook" ? { ...loaded, isClassic: false, cells: [] } : [];
  } catch (error) {
    console.error(`Not read: ${(error as Error).message}`);
    return [];
  }
});

function piled(playbook: Playbook): Playbook {
  const copy = structuredClone(playbook);
  for (const block of blocksOf(copy)) Object.assign(block, { x: 0, y: 0 });
  return copy;
}

const modern = found.filter(({ isClassic }) => !isClassic);
const sets: Record<string, Picture[]> = {
  Modern: modern.map(({ jsonPath, playbook }) => pictureOf(jsonPath, playbook)),
  Classic: found.flatMap(({ jsonPath, playbook, isClassic }) => (isClassic ? pictureOf(jsonPath, playbook) : [])),
  "Modern, each as a diff from the one before": modern.slice(1).flatMap(({ jsonPath, playbook }, at) => {
    const overlay = overlayOf(modern[at].playbook, playbook, []);
    return overlay ? pictureOf(jsonPath, overlay.playbook, overlay) : [];
  }),
  "Modern, with every block in one place": modern.map(({ jsonPath, playbook }) => pictureOf(jsonPath, piled(playbook))),
};
const rows = Object.entries(sets).map(([name, pictures]) => {
  const faults = pictures.map((picture) => faultsIn(svgOf(picture)));
  for (const [at, own] of faults.entries())
    if (own[0]) console.error(`${name}: ${pictures[at].title}: ${own[0].join(": ")}`);
  if (faults.flat().length > 0) process.exitCode = 1;
  return [
    name,
    pictures.length,
    ...FAULTS.map((kind) => faults.filter((own) => own.some(([fault]) => fault === kind)).length),
  ];
});
printTable(["Pictures", "Count", ...FAULTS], rows);

const drawn = found.filter(({ cells }) => cells.length > 0);
const whole = drawn.filter(
  ({ cells, playbook }) => cells.filter(({ type }) => type !== "link").length === blocksOf(playbook).length,
);
console.log(`${whole.length} of ${drawn.length} classic playbooks get as many blocks as their saved drawing has.\n`);

/** Blocks ten to a row, each with a labelled arrow to another and one to the last. */
function grid(size: number, targetOf: (at: number) => number): Picture {
  const shapes = Array.from({ length: size }, (_, at) => {
    return {
      id: `${at}`,
      type: "action",
      name: `block ${at}`,
      detail: "",
      x: (at % 10) * 340,
      y: Math.floor(at / 10) * 180,
    };
  });
  const arrows = shapes.flatMap((from, at) => [
    { from, to: shapes[targetOf(at) % size], label: "else" },
    { from, to: shapes[size - 1], label: "" },
  ]);
  return { title: "grid", shapes, arrows };
}

function cpuMilliseconds(picture: Picture): number {
  const times = [0, 1, 2, 3, 4].map(() => {
    const start = process.cpuUsage();
    svgOf(picture);
    return process.cpuUsage(start).user / 1000;
  });
  return Math.min(...times);
}

const targets = { "the next row": (at: number) => at + 11, anywhere: (at: number) => at * 7919 };
printTable(
  ["Arrows lead to", "200 blocks, ms", "2,000 blocks, ms", "Ratio"],
  Object.entries(targets).map(([name, targetOf]) => {
    const [large, small] = [2000, 200].map((size) => cpuMilliseconds(grid(size, targetOf)));
    return [name, small.toFixed(0), large.toFixed(0), (large / small).toFixed(1)];
  }),
);
