// Every offline command, through both faces, on every size that it takes.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { printTable } from "../corpus-files.ts";
import { scratch } from "../timing.ts";
import { type Cost, costText, FACES, growthText, type Job } from "./faces.ts";
import { type Input, largeGraph, one, smallGraph, tenThousand, thousand } from "./inputs.ts";
import { assetsByUse } from "./rename.ts";

const INPUTS = [one, thousand, tenThousand, smallGraph, largeGraph];

const onPaths = (word: string, path: string, options: Record<string, string> = {}): Job => ({
  args: [word, path, ...Object.entries(options).flatMap(([name, value]) => [`--${name}`, value])],
  tool: `playbook_${word}`,
  input: { paths: [path], ...options },
});
const onTwo = (word: string, { before, after }: Input): Job => ({
  args: [word, before, after],
  tool: `playbook_${word.replace("-", "_")}`,
  input: { before, after },
});

/** In order, since some read what an earlier one wrote under `out`. */
function jobsOn(input: Input, out: string): Job[] {
  const { before: path, after } = input;
  const [archives, specs] = [join(out, "archives"), join(out, "specs")];
  const asset = assetsByUse(path)[0]?.name ?? "";
  const onMany = [
    onPaths("check", path),
    onPaths("query", path, { where: "type == 'action'" }),
    onPaths("drift", path),
    onPaths("compile", path, { out: join(out, "compiled") }),
    onPaths("pack", path, { out: archives }),
    onPaths("unpack", archives, { out: join(out, "unpacked") }),
    onPaths("spec", path, { out: specs }),
    onPaths("new", specs, { out: join(out, "built") }),
    onTwo("diff", input),
    onTwo("layout-only", input),
    { ...onPaths("inventory", path), tool: "repository_inventory" },
    { ...onPaths("docs", path, { out: join(out, "site") }), tool: "repository_docs" },
    {
      args: ["rename", "asset", asset, "renamed", path, "--dry-run"],
      tool: "repository_rename",
      input: { kind: "asset", old: asset, new: "renamed", paths: [path], dry_run: true },
    },
  ];
  if (input.isFolder) return onMany;
  const merged = join(out, "merged.json");
  return [
    ...onMany,
    { args: ["show", path], tool: "playbook_show", input: { path } },
    { args: ["graph", path], tool: "playbook_graph", input: { path } },
    {
      args: ["merge", path, path, after, "--out", merged],
      tool: "playbook_merge",
      input: { base: path, ours: path, theirs: after, out: merged },
    },
    {
      args: ["edit", path, "{op: tidy}", "--dry-run"],
      tool: "playbook_edit",
      input: { path, edits: [{ op: "tidy" }], dry_run: true },
    },
    { args: ["block", "copy", path], tool: "block_copy", input: { path } },
  ];
}

export async function printOffline(): Promise<void> {
  const costs = new Map<string, Map<Input, Cost>>();
  for (const [face, measure] of Object.entries(FACES)) {
    for (const input of INPUTS) {
      const out = join(scratch, "out");
      for (const job of jobsOn(input, out)) {
        const row = `\`${job.tool
          .replace(/playbook_|repository_/, "")
          .replace("_only", "-only")
          .replace("_", " ")}\` | ${face}`;
        costs.set(row, (costs.get(row) ?? new Map()).set(input, await measure(job)));
      }
      rmSync(out, { recursive: true, force: true });
    }
  }
  printTable(
    ["Command", "Face", ...INPUTS.map(({ label }) => label), "Ten times the playbooks", "Ten times the blocks"],
    [...costs]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([row, own]) => {
        const growth = (small: Input, large: Input) => growthText(own.get(small), own.get(large));
        const cells = INPUTS.map((input) => (own.has(input) ? costText(own.get(input) as Cost) : ""));
        return [row, ...cells, growth(thousand, tenThousand), growth(smallGraph, largeGraph)];
      }),
  );
}
