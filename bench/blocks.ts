// Built nodes against real ones, and edits and payloads on real playbooks: npm run bench -- blocks CORPUS
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { expandBlock, shrinkBlock } from "../src/author/blocks/block.ts";
import { kindOf, WORKING_KINDS } from "../src/author/blocks/kinds.ts";
import { envelopeOf } from "../src/author/clipboard/envelope.ts";
import { decodePayload, encodePayload } from "../src/author/clipboard/payload.ts";
import { editPair } from "../src/author/edit-pair.ts";
import { applyEdits } from "../src/author/edits/apply.ts";
import { findDrift } from "../src/compile/drift.ts";
import { soarJson } from "../src/playbook/json.ts";
import { normalisePython } from "../src/playbook/seal.ts";
import { dialectOf } from "../src/playbook/versions/dialect.ts";
import { storedBy } from "../src/playbook/versions/features.ts";
import type { LoadedPlaybook } from "../src/sources/load.ts";
import { corpusFolder, pairsIn, printTable } from "./corpus-files.ts";

/** Their keys are the user's own. */
const OPEN_TABLES = new Set(["parameters", "values", "utilities", "inputs", "customDatapaths", "errors", "warnings"]);

function fieldsOf(value: unknown, path = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${path}[]`));
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => [
    `${path}.${key}`,
    ...(OPEN_TABLES.has(key) ? [] : fieldsOf(item, `${path}.${key}`)),
  ]);
}

function tally(totals: Map<string, number>, node: object): void {
  for (const field of new Set(fieldsOf(node))) totals.set(field, (totals.get(field) ?? 0) + 1);
}

function edited(pair: LoadedPlaybook, edit: object): LoadedPlaybook {
  return { ...pair, ...editPair(pair, (draft) => applyEdits(draft, edit)) };
}

const groups = new Map<string, { nodes: number; real: Map<string, number>; built: Map<string, number> }>();
const checks = { payloads: [0, 0], renames: [0, 0], sets: [0, 0] };
const score = (check: keyof typeof checks, passes: boolean, where: string) => {
  checks[check] = [Number(checks[check][0]) + Number(passes), Number(checks[check][1]) + 1];
  if (!passes) console.error(`${check}: ${where}`);
};

for (const [at, real] of [...pairsIn(join(corpusFolder(), "sealed"))].entries()) {
  const { playbook, stem } = real;
  const blocks = Object.values(playbook.coa.data.nodes).filter((block) => WORKING_KINDS.includes(kindOf(block)));
  const editor = { ...storedBy(playbook.coa.schema), dialect: dialectOf(playbook) };
  for (const block of blocks) {
    if (shrinkBlock(block, editor).type === "other") continue;
    const key = `${kindOf(block).name} ${playbook.coa.schema}`;
    const group = groups.get(key) ?? { nodes: 0, real: new Map(), built: new Map() };
    groups.set(key, group);
    group.nodes += 1;
    // From the short form alone, so `extra` cannot help.
    const built = expandBlock(shrinkBlock(block, editor), { id: block.id, name: block.data.functionName }, editor);
    tally(group.real, block);
    tally(group.built, built);
  }

  const envelope = envelopeOf(playbook);
  const copied = decodePayload(Buffer.from(JSON.stringify(envelope)).toString("base64"), stem);
  score(
    "payloads",
    isDeepStrictEqual(decodePayload(encodePayload(copied), stem), JSON.parse(JSON.stringify(envelope))),
    stem,
  );

  const block = blocks[at % blocks.length];
  if (!block || playbook.coa.data.customCode || findDrift(playbook, real.python).status !== "clean") continue;
  const pair = { ...real, jsonPath: stem } as unknown as LoadedPlaybook;
  const name = block.data.functionName;
  const isRestored = ({ json, python }: LoadedPlaybook) =>
    json === soarJson(playbook, real.json) && normalisePython(python ?? "") === normalisePython(real.python);
  const attempt = (there: object, back: object) => {
    try {
      return isRestored(edited(edited(pair, there), back));
    } catch (error) {
      console.error((error as Error).message);
      return false;
    }
  };
  score(
    "renames",
    attempt({ op: "rename", name, to: "zz" }, { op: "rename", name: "zz", to: name }),
    `${stem} ${name}`,
  );
  const note = block.data.advanced?.note;
  if (note !== "")
    score(
      "sets",
      attempt({ op: "set", name, block: { note: "zz" } }, { op: "set", name, block: { note: note ?? null } }),
      `${stem} ${name}`,
    );
}

const rows = [...groups].sort().map(([key, { nodes, real, built }]) => ({
  key,
  nodes,
  missing: [...real.keys()].filter((field) => real.get(field) === nodes && built.get(field) !== nodes),
  surplus: [...built.keys()].filter((field) => !real.has(field)),
}));
const misses = rows.filter(({ missing, surplus }) => missing.length + surplus.length > 0);

printTable(
  ["Check", "Passed", "Of"],
  [
    ["Types and schemas whose built node has the real ones' fields", rows.length - misses.length, rows.length],
    ["Payloads that survive decode and encode", ...checks.payloads],
    ["Renames that, undone, restore the bytes", ...checks.renames],
    ["Sets that, undone, restore the bytes", ...checks.sets],
  ],
);
printTable(
  ["Type and schema", "Real nodes", "Always there, not built", "Built, never there"],
  misses.map(({ key, nodes, missing, surplus }) => [key, nodes, missing.join(" "), surplus.join(" ")]),
);
