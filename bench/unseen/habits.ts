// Builds of the product that have each forgotten one habit. The product has no switch for this, so its source is patched.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

type Patch = [file: string, known: string, forgotten: string];

export const HABITS: Record<string, Patch[]> = {
  "a block's name in another case": [
    ["compile/fan-out.ts", "withPythonNames(first)", "first"],
    ["compile/reads.ts", "const key = identifier(block) +", "const key = block +"],
    ["compile/reads.ts", "rowSourceOf(datapath)", "rowSourceOf(datapath) + filter?.block"],
  ],
  "artifacts by label": [["playbook/datapath.ts", "|[\\w -]+\\.\\w)", ")"]],
  "an owner stored with its type": [
    ["playbook/block-types/utility.ts", "either(listOf(scalar), owner)", "listOf(scalar)"],
  ],
  "the source of the artifact link": [["compile/fan-out.ts", "a.lastRead - b.lastRead", "0"]],
  "Enterprise Security's variables": [["compile/variables.ts", '"notable"', '"container"']],
  "no container in Enterprise Security": [
    ["compile/reads.ts", '"container" && enterpriseSecurity', '"container" && false'],
  ],
  "one-sided loop conditions": [
    ["compile/loop.ts", "[param, op, value].map", '[param, op, value].slice(0, op?.startsWith("is ") ? 2 : 3).map'],
  ],
  "a repeated child input": [["compile/blocks/playbook.ts", "[identifier(port.name), port]", "[port.name, port]"]],
  "an external approver": [
    [
      "playbook/block-types/prompt.ts",
      "hasExternalApprover: flag",
      "hasExternalApprover: (value) => (value ? flag(0) : undefined)",
    ],
  ],
};

export async function measurerWithout(habit: string): Promise<typeof import("./measure.ts").measure> {
  const outfile = resolve("node_modules/.cache/soarctl", `without-${habit.replace(/\W/g, "-")}.mjs`);
  const forget = ({ path }: { path: string }) => {
    let contents = readFileSync(path, "utf8");
    for (const [file, known, forgotten] of HABITS[habit] ?? []) {
      if (path !== resolve("src", file)) continue;
      if (!contents.includes(known)) throw new Error(`${file} no longer holds ${known}`);
      contents = contents.replace(known, () => forgotten);
    }
    return { contents, loader: "ts" as const };
  };
  await build({
    entryPoints: ["bench/unseen/measure.ts"],
    outfile,
    bundle: true,
    packages: "external",
    format: "esm",
    platform: "node",
    plugins: [{ name: "forget", setup: (plugin) => plugin.onLoad({ filter: /\.ts$/ }, forget) }],
  });
  return (await import(pathToFileURL(outfile).href)).measure;
}
