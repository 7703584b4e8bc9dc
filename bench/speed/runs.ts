// The commands that run a playbook's code, through both faces, on few and many blocks and artifacts.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { printTable } from "../corpus-files.ts";
import { race, scratch, soarctl } from "../timing.ts";
import { costText, FACES, growthText, type Job } from "./faces.ts";
import { type Input, ladders, largeGraph, smallGraph } from "./inputs.ts";

const out = join(scratch, "generated");

function running(path: string, artifacts: number): Job {
  const given = join(scratch, `artifacts-${artifacts}.json`);
  const cefOf = (at: number) => ({ sourceAddress: `10.0.${at >> 8}.${at & 255}` });
  writeFileSync(
    given,
    JSON.stringify({ artifacts: Array.from({ length: artifacts }, (_, at) => ({ cef: cefOf(at) })) }),
  );
  return { args: ["run", path, "--given", given], tool: "playbook_run", input: { path, given } };
}

const ON_A_GRAPH: Record<string, (input: Input) => Job> = {
  run: ({ before }) => running(before, 1),
  "test --generate": ({ before }) => ({
    args: ["test", "--generate", before, "--out", out],
    tool: "playbook_test",
    input: { generate: true, paths: [before], out },
  }),
  "check --run": ({ before }) => ({
    args: ["check", "--run", before],
    tool: "playbook_check",
    input: { paths: [before], run: true },
  }),
  "diff --run": ({ before, after }) => ({
    args: ["diff", "--run", before, after],
    tool: "playbook_diff",
    input: { before, after, run: true },
  }),
  extract: ({ before: path }) => ({
    args: ["extract", path, "summary_0", "--name", "Child", "--dry-run"],
    tool: "playbook_extract",
    input: { path, blocks: ["summary_0"], name: "Child", dry_run: true },
  }),
};

export async function printRuns(): Promise<void> {
  const short = ladders(6).before;
  // The first run of all makes Python's snapshot.
  race([soarctl("run", short)], 1);
  const cases: [command: string, of: string, small: Job, large: Job][] = [
    ["run", "1,000 artifacts", running(short, 1000), running(short, 10_000)],
    ...Object.entries(ON_A_GRAPH).map(([command, job]): (typeof cases)[number] => [
      command,
      smallGraph.label,
      job(smallGraph),
      job(largeGraph),
    ]),
  ];
  const rows: string[][] = [];
  for (const [command, of, ...jobs] of cases) {
    for (const [face, measure] of Object.entries(FACES)) {
      const costs = [];
      for (const job of jobs) {
        costs.push(await measure(job));
        rmSync(out, { recursive: true, force: true });
      }
      rows.push([`\`${command}\``, face, of, ...costs.map(costText), growthText(costs[0], costs[1])]);
    }
  }
  printTable(["Command", "Face", "Input", "On that", "On ten times that", "Ratio"], rows);
}
