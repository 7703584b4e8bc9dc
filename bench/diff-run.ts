// Measures `diff --run` on a seeded sample of playbooks: npm run bench -- diff-run FOLDER [SIZE] [SAMPLE] [--details]
// Each gets one edit that changes its behaviour, and three at once that do not.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { RunComparison } from "../src/testing/compare/compare-runs.ts";
import { BEHAVIOUR_EDITS } from "./behaviour-edits.ts";
import { percent, printTable } from "./corpus-files.ts";
import { details, edited, originals, plain, seedOf, timed } from "./playbook-sample.ts";
import { scratch } from "./timing.ts";

const harmless = join(scratch, "harmless");
mkdirSync(harmless);
const planted = new Set<string>();
for (const name of originals.keys()) {
  const [json = "", python = ""] = ["json", "py"].map((half) => readFileSync(join(plain, `${name}.${half}`), "utf8"));
  const write = (folder: string, graph: string, code: string) => {
    writeFileSync(join(folder, `${name}.json`), graph);
    writeFileSync(join(folder, `${name}.py`), code);
  };
  const changes = Object.values(BEHAVIOUR_EDITS).flatMap((edit) => edit(python, seedOf(name)) ?? []);
  const change = changes[(seedOf(name) >>> 8) % changes.length];
  if (change) planted.add(name);
  write(edited, json, change?.python ?? python);

  // Every block that calls something is renamed, unless its name could be a plain word or a function of the API.
  const calling = [...python.matchAll(/\bname="(\w+_\w+)"(?=.*(callback|assets)=)/g)].map(([, block]) => block);
  const names = calling.filter(
    (block) => python.includes(`def ${block}(`) && !new RegExp(`[./]${block}\\b`).test(python),
  );
  const renamed = (text: string) =>
    names.length === 0
      ? text
      : text.replace(new RegExp(`(?<![\\w.])(${names.join("|")})(?=\\b|__|_callback\\b)`, "g"), "new_$1");
  const moved = json.replace(/(?<="x": )-?\d+/g, (x) => String(1000 - Number(x)));
  write(harmless, renamed(moved), `${renamed(python)}\n\ndef unused_helper():\n    return 1\n`);
}

function row(title: string, folder: string, wanted: string, counts = (_name: string) => true) {
  const entries = timed<RunComparison & { name: string }>("diff", plain, folder, "--run").playbooks.filter(({ name }) =>
    counts(name),
  );
  for (const { name, runs, reason, differences } of entries)
    if (runs !== wanted)
      details(`${title}: ${originals.get(name)?.python}: ${runs} ${reason ?? differences?.[0]?.effects[0] ?? ""}`);
  const having = (status: string) => entries.filter(({ runs }) => runs === status).length;
  return [
    title,
    entries.length,
    ...["different", "same", "unknown"].map((status) => percent(having(status), entries.length)),
  ];
}

printTable(
  ["Edit", "Playbooks", "Different", "Same", "Unknown"],
  [
    row("Renames, moves and an unused helper", harmless, "same"),
    row("A planted change", edited, "different", (name) => planted.has(name)),
  ],
);
