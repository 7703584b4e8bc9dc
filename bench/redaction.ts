// What redaction hides in real playbooks, where nearly every hit is a false one: npm run bench -- redaction CORPUS [list]
import { join } from "node:path";
import { Redactor } from "../src/gate/redact.ts";
import { secretsIn } from "../src/lint/secrets.ts";
import { concealSecretsIn } from "../src/sources/conceal.ts";
import type { Loaded } from "../src/sources/load.ts";
import { corpusFolder, pairsIn, percent, printTable } from "./corpus-files.ts";

const lines = new Set<string>();
const hits = new Map<string, string>();
let [playbooks, touched] = [0, 0];
for (const { playbook, python } of pairsIn(join(corpusFolder(), "sealed"))) {
  // As `diff` does it: first learn from the whole pair, and then hide in each line.
  const redactor = new Redactor();
  concealSecretsIn([{ playbook, python } as Loaded], { conceal: (data) => redactor.learn(data) });
  for (const line of new Set(python.split("\n").map((text) => text.trim()))) {
    lines.add(line);
    const shown = redactor.text(line);
    if (shown !== line) hits.set(line, shown);
  }
  playbooks += 1;
  touched += Number(redactor.count > 0);
}

const unreported = [...hits].filter(([line]) => secretsIn(line).length === 0);
if (process.argv[3] === "list") for (const [line, shown] of unreported) console.log(`- ${line}\n+ ${shown}`);
printTable(
  [
    "Playbooks",
    "With something hidden",
    "Distinct lines",
    "With something hidden",
    "And no secret that `check` reports",
  ],
  [[playbooks, touched, lines.size, hits.size, `${unreported.length} (${percent(unreported.length, lines.size)})`]],
);
