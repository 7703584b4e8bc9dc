// Measures `extract` on seeded cuts of real playbooks: npm run bench -- extract FOLDER [CUTS] [SEED] [--details]
// Each result is judged from its files: by `check`, and by running both versions on random scenarios, which share neither
// their making nor their comparison with those that `extract` tried.
import { cpSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Workspace } from "../src/platform/workspace.ts";
import { functionName } from "../src/playbook/blocks.ts";
import { Graph } from "../src/playbook/graph.ts";
import type { Block } from "../src/playbook/schema.ts";
import { reachedFrom } from "../src/playbook/walks.ts";
import { findingsFor } from "../src/project/findings.ts";
import { Programs } from "../src/project/programs.ts";
import { Project } from "../src/project/project.ts";
import { Runner } from "../src/run/runner.ts";
import type { Scenario } from "../src/run/scenario.ts";
import { seededRandom } from "../src/run/soar/queue.ts";
import type { SourceContext } from "../src/sources/context.ts";
import { searchFolder } from "../src/sources/disk.ts";
import { type LoadedPlaybook, loadOnePlaybook, loadPair } from "../src/sources/load.ts";
import { extractPlaybook } from "../src/testing/extract/extract.ts";
import { percent, printTable } from "./corpus-files.ts";
import { outcomeOf, scenariosFor } from "./random-scenarios.ts";
import { scratch } from "./timing.ts";

const [folder = ".", size = "300", seed = "1", option] = process.argv.slice(2);
const details = (text: string) => option === "--details" && console.log(text);
const CALL = "playbook_child_1";
const LARGEST_CUT = 6;

const random = seededRandom(Number(seed));
const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)] as Item;
const contextAt = (root: string) => ({ workspace: Workspace.unconfined(root) }) as SourceContext;
const isWorking = ({ type }: Block) => type !== "start" && type !== "end";

/** It grows from one block along edges, mostly forwards. */
function randomCut(graph: Graph): Block[] {
  const cut = new Set([pick(graph.blocks.filter(isWorking))]);
  for (let steps = Math.floor(random() * LARGEST_CUT); steps > 0; steps -= 1) {
    const isForwards = random() < 0.8;
    const next = [...cut]
      .flatMap((block) => (isForwards ? graph.successors(block) : graph.predecessors(block)))
      .filter((block) => isWorking(block) && !cut.has(block));
    if (next.length > 0) cut.add(pick(next));
  }
  return [...cut];
}

async function findingsIn(root: string, ...names: string[]): Promise<string[]> {
  const context = contextAt(root);
  const project = new Project(context.workspace);
  const each = names.map(async (name) => findingsFor(await loadOnePlaybook(name, context), { project }));
  return (await Promise.all(each)).flat().map(({ rule, block }) => `${rule} at ${block}`);
}

const runner = new Runner();
const { pairs } = searchFolder(folder, Workspace.unconfined("."));
const [before, after] = [join(scratch, "before"), join(scratch, "after")];
const cuts: { isSingleEntry: boolean; cause?: string; fault?: string; reached: number }[] = [];

while (cuts.length < Number(size)) {
  const pair = pick(pairs);
  const original = pair.json && pair.python && /"nodes"/.test(String(pair.json.read())) ? loadPair(pair) : undefined;
  if (original?.kind !== "playbook") continue;
  const graph = new Graph(original.playbook);
  if (graph.blocks.filter(isWorking).length < 3) continue;
  const cut = randomCut(graph);
  const blocks = cut.map(functionName);
  const isSingleEntry = cut.filter((block) => graph.predecessors(block).some((one) => !cut.includes(one))).length === 1;

  // The repository's functions come along and run for real. Other playbooks do not, so they are mocked.
  for (const root of [before, after]) {
    rmSync(root, { recursive: true, force: true });
    mkdirSync(root);
    cpSync(original.jsonPath, join(root, "Parent.json"));
    cpSync(original.pythonPath, join(root, "Parent.py"));
    const functions = join(dirname(original.jsonPath), "custom_functions");
    if (existsSync(functions)) cpSync(functions, join(root, "custom_functions"), { recursive: true });
  }
  const context = contextAt(after);
  const loaded = await loadOnePlaybook("Parent.json", context);
  const result = await extractPlaybook(loaded, { blocks, name: "Child" }, runner, context);
  const verdict = result.status === "refused" ? { cause: result.cause, reached: 0 } : await judged(original, blocks);
  cuts.push({ isSingleEntry, ...verdict });
  const fault = "fault" in verdict ? `WRONG ${verdict.fault}` : undefined;
  const outcome =
    result.status === "refused" ? `${result.cause}: ${result.reason}` : (fault ?? `entered ${verdict.reached} times`);
  details(`${isSingleEntry ? "one entry" : "several entries"}, ${outcome} <${original.jsonPath}> ${blocks.join(" ")}`);
}
runner.close();

async function judged({ playbook }: LoadedPlaybook, moved: string[]): Promise<{ fault?: string; reached: number }> {
  const known = await findingsIn(before, "Parent.json");
  // A finding about what a moved block read is now at the call, which reads that for it.
  const inherited = known.flatMap((one) => moved.map((block) => one.replace(RegExp(` at ${block}$`), ` at ${CALL}`)));
  const fresh = (await findingsIn(after, "Parent.json", "Child.json")).find((finding) =>
    known.includes(finding)
      ? !known.splice(known.indexOf(finding), 1)
      : !(finding.endsWith(CALL) && inherited.includes(finding)),
  );
  if (fresh) return { fault: fresh, reached: 0 };
  const [old, now] = [
    await new Programs(contextAt(before)).at("Parent.py"),
    await new Programs(contextAt(after)).at("Parent.py"),
  ];
  const graph = new Graph(playbook);
  const cut = graph.blocks.filter((block) => moved.includes(functionName(block)));
  const onTheWay = reachedFrom(cut, (block) => graph.predecessors(block)).map(functionName);
  const run = (scenario: Scenario) => runner.run(old, scenario);
  let reached = 0;
  for await (const [scenario, a] of scenariosFor(playbook, { moved, onTheWay }, run, seededRandom(cuts.length))) {
    if (a.blocks.some((block) => moved.includes(block))) reached += 1;
    const [was, is] = [outcomeOf(a), outcomeOf(await runner.run(now, scenario), RegExp(`^${CALL}$`))];
    const part = Object.keys(was).find((key) => !isDeepStrictEqual(was[key], is[key]));
    if (!part) continue;
    const [one = "", other = ""] = [was[part], is[part]].map((value) => JSON.stringify(value));
    const from = Math.max(0, one.split("").findIndex((letter, place) => letter !== other[place]) - 100);
    return { fault: `${part}: ${one.slice(from, from + 250)} became ${other.slice(from, from + 250)}`, reached };
  }
  return { reached };
}

const row = (title: string, some: typeof cuts) => {
  const written = some.filter(({ cause }) => !cause);
  const reached = written.filter((cut) => cut.reached > 0).length;
  return [
    title,
    some.length,
    written.length,
    percent(written.length, some.length),
    reached,
    written.filter(({ fault }) => fault).length,
  ];
};
printTable(
  ["Cuts", "Tried", "Written", "Share", "Entered by the judge", "Wrong"],
  [
    row("All", cuts),
    row(
      "With one entry",
      cuts.filter(({ isSingleEntry }) => isSingleEntry),
    ),
  ],
);
const causes = cuts.flatMap(({ cause }) => cause ?? []);
printTable(
  ["Cause of refusal", "Cuts"],
  [...new Set(causes)]
    .map((cause) => [cause, causes.filter((one) => one === cause).length] as [string, number])
    .sort((a, b) => b[1] - a[1]),
);
