// The SPL parser and its checks on real searches: npm run bench -- spl SECURITY_CONTENT [--list]
// SECURITY_CONTENT is a checkout of github.com/splunk/security_content.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseDocument } from "yaml";
import { checkSpl } from "../src/languages/spl/check.ts";
import { COMMANDS } from "../src/languages/spl/commands.ts";
import { expandMacros, type Macro } from "../src/languages/spl/macros.ts";
import { parseSpl } from "../src/languages/spl/parse.ts";
import { allStages } from "../src/languages/spl/tokens.ts";
import { type Role, searchRulesOf } from "../src/splunk/guard-policy.ts";
import { profilePolicy } from "../src/splunk/guard-profiles.ts";
import { percent, printTable } from "./corpus-files.ts";

const [root = ".", list] = process.argv.slice(2);

function documentsIn(folder: string) {
  const names = readdirSync(join(root, folder), { recursive: true, encoding: "utf8" });
  return names
    .filter((name) => name.endsWith(".yml"))
    .map((name) => {
      // Some files leave the lines of a quoted text unindented, which only YAML 1.1 readers take.
      const text = readFileSync(join(root, folder, name), "utf8").replace(/^(?![a-z_]+:(\s|$))(?=\S)/gm, " ");
      return { file: basename(name, ".yml"), ...parseDocument(text, { uniqueKeys: false }).toJS() };
    });
}

const detections: { file: string; search: string }[] = documentsIn("detections");
const macros = new Map<string, Macro>(documentsIn("macros").map((macro) => [macro.name, macro]));
// The app's build gives every detection an empty filter macro, and the CIM add-on has the other one.
macros.set("drop_dm_object_name", { definition: 'rename "$name$.*" as *', arguments: ["name"] });
const findMacro = (name: string) =>
  macros.get(name) ?? (name.endsWith("_filter") ? { definition: "search *" } : undefined);

const broken = detections.flatMap(({ file, search }) => {
  const { error } = parseSpl(search);
  return error
    ? [[file, error.message, search.slice(Math.max(0, error.start - 30), error.start + 30).replace(/\s+/g, " ")]]
    : [];
});
const parsed = detections.length - broken.length;
console.log(`${parsed} of ${detections.length} searches parse (${percent(parsed, detections.length)}).\n`);
printTable(["Detection", "Error", "Near"], broken);

const readOnly = detections.flatMap(({ file, search: written }) => {
  const text = expandMacros(written, findMacro);
  const search = parseSpl(text);
  const harms = allStages(search.stages).some(({ command = "" }) => COMMANDS.get(command)?.harm);
  return parseSpl(written).error || harms ? [] : [{ file, text, search }];
});
const policy = profilePolicy("engineer");
const rules = searchRulesOf(policy, policy.roles.engineer as Role);
const job = { earliest: "-24h", now: Date.now() / 1000 };

for (const requireIndex of [true, false]) {
  const totals = new Map<string, number>();
  const refused = readOnly.filter(({ file, text, search }) => {
    const problems = checkSpl(search, { ...rules, requireIndex }, job);
    const kinds = problems.map(({ message }) => message.replace(/"[^"]*"|`[^`]*`|\d+/g, "…"));
    for (const kind of new Set(kinds)) totals.set(kind, (totals.get(kind) ?? 0) + 1);
    for (const { message, start, end } of list && !requireIndex ? problems : []) {
      console.log(`${file}: ${message} ${JSON.stringify(text.slice(start, end).slice(-120))}`);
    }
    return problems.length > 0;
  });
  const share = percent(refused.length, readOnly.length);
  console.log(`engineer, require_index ${requireIndex}: ${refused.length} of ${readOnly.length} refused (${share}).\n`);
  printTable(
    ["Reason", "Searches"],
    [...totals].sort((a, b) => b[1] - a[1]),
  );
}
