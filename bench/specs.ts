// Does `spec` then `new` give the same playbook, and do built nodes look like real ones? npm run bench -- specs CORPUS
import { join } from "node:path";
import { checked } from "../src/author/mistakes.ts";
import { buildPlaybook } from "../src/author/spec/build.ts";
import { pairOf, specOf } from "../src/author/spec/pair.ts";
import { specSchema } from "../src/author/spec/schema.ts";
import { readTyped, writeYaml } from "../src/author/yaml.ts";
import { diffVersions } from "../src/diff/diff.ts";
import { corpusFolder, pairsIn, percent, printTable } from "./corpus-files.ts";

const lineCount = (text: string) => text.split("\n").length;

function roundTrips(set: string): (string | number)[] {
  const total = { playbooks: 0, same: 0, savedPython: 0, blocks: 0, extra: 0, specLines: 0, jsonLines: 0, short: 0 };
  for (const { stem, json, python, playbook } of pairsIn(join(corpusFolder(), set))) {
    const text = writeYaml(specOf(playbook, python).spec);
    const spec = checked(specSchema, readTyped(text, stem).value);
    const built = pairOf(spec, buildPlaybook(spec), false);
    const { status, changes } = diffVersions(
      { playbook, python },
      { playbook: JSON.parse(built.json), python: built.python },
    );
    const extras = Object.values(spec.blocks ?? {}).flatMap((block) => (block as { extra?: object }).extra ?? []);
    if (status === "same" || status === "layout") total.same += 1;
    else console.error(stem, changes.find(({ impact }) => impact === status)?.message);
    if (process.env.VERBOSE)
      for (const extra of [...extras, spec.extra, spec.edges]) if (extra) console.error(JSON.stringify(extra));
    total.playbooks += 1;
    total.savedPython += spec.saved_python ? 1 : 0;
    total.blocks += Object.values(playbook.coa.data.nodes).filter(
      ({ type }) => type !== "start" && type !== "end",
    ).length;
    total.extra += extras.length;
    total.specLines += lineCount(text);
    total.jsonLines += lineCount(json);
    total.short += lineCount(text) <= 0.4 * lineCount(json) ? 1 : 0;
  }
  return [
    set,
    total.playbooks,
    percent(total.same, total.playbooks),
    percent(total.specLines, total.jsonLines),
    percent(total.short, total.playbooks),
    percent(total.extra, total.blocks),
    total.savedPython,
  ];
}

printTable(
  [
    "Set",
    "Playbooks",
    "`same` or `layout`",
    "Lines, spec to JSON",
    "Specs within 40%",
    "Blocks with `extra`",
    "With `saved_python`",
  ],
  ["sealed", "unsealed", "converted"].map(roundTrips),
);
