// Replays five fixes of github.com/phantomcyber/playbooks: npm run bench -- run-fixes CLONE
// A run must show each fault before its fix, and not after.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { RunResult } from "../src/run/result.ts";
import type { Scenario } from "../src/run/scenario.ts";
import { printTable } from "./corpus-files.ts";
import { scratch, soarctl } from "./timing.ts";

const [clone = "."] = process.argv.slice(2);

interface Fix {
  commit: string;
  what: string;
  /** What to run at a revision. */
  path(revision: string): string;
  scenario: Scenario;
  /** By default, the exception. */
  fault?(run: RunResult): string | undefined;
}

function json(args: string[]) {
  const [node, ...rest] = soarctl(...args, "--json");
  const { stdout, stderr } = spawnSync(node, rest, { cwd: clone, encoding: "utf8" });
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}

const inRevision = (file: string) => (revision: string) => `${revision}:${file}`;

/** A playbook whose one block calls the function, with each input in the form that the function declares. */
function callerOf(name: string, values: Record<string, string>) {
  return (revision: string) => {
    const folder = join(scratch, revision.replace("^", "-before"));
    mkdirSync(join(folder, "custom_functions"), { recursive: true });
    const [declaration = ""] = ["json", "py"].map((extension) => {
      const file = `custom_functions/${name}.${extension}`;
      const text = execFileSync("git", ["show", `${revision}:${file}`], { cwd: clone, encoding: "utf8" });
      writeFileSync(join(folder, file), text);
      return text;
    });
    const declared: { name: string; input_type: string }[] = JSON.parse(declaration).inputs;
    const inputs = declared.map(({ name, input_type }) => [
      name,
      input_type === "list" ? [values[name]] : values[name],
    ]);
    const call = {
      type: "custom_function",
      function: `local/${name}`,
      inputs: Object.fromEntries(inputs),
      next: "end",
    };
    const spec = JSON.stringify({ start: "call", blocks: { call } });
    json(["new", "--spec", spec, "--name", "Caller", "--out", folder]);
    return join(folder, "Caller.json");
  };
}

const FIXES: Fix[] = [
  {
    commit: "03e6e09",
    what: "`regex_split` given a boolean",
    path: inRevision("custom_functions/regex_split.py"),
    scenario: { inputs: { input_string: "a, b", regex: ",", strip_whitespace: true } },
  },
  {
    commit: "928c7e5",
    what: "`regex_filter_list` called from a block",
    path: callerOf("regex_filter_list", { input_list: "artifact:*.name", regex: "a", action: "keep" }),
    scenario: { artifacts: [{ name: "a" }, { name: "b" }] },
  },
  {
    commit: "d40bcde",
    what: "`dispatch_input_playbooks` given ids as text",
    path: inRevision("dispatch_input_playbooks.json"),
    scenario: {
      inputs: {
        playbook_tags: ["enrich"],
        artifact_ids_include: ["12", "34"],
        indicator_tags_include: [],
        indicator_tags_exclude: [],
      },
      mocks: {
        find_matching_playbooks: {
          data: [{ full_name: "local/enrich", input_spec: [{ name: "ip", contains: ["ip"] }] }],
        },
        collect_indicator: {},
      },
    },
    fault({ trace }) {
      const calls = trace.flatMap(({ block, events }) => (block === "collect_indicator" ? events : []));
      const ids = calls.find((event) => event.event === "call")?.inputs[0]?.artifact_ids_include;
      return ids === "12, 34" ? undefined : `passes on the ids "${ids}"`;
    },
  },
  {
    commit: "e3f44b5",
    what: "VirusTotal, when no vendor has a verdict",
    path: inRevision("VirusTotal_v3_Identifier_Reputation_Analysis.json"),
    scenario: {
      inputs: { ip: ["203.0.113.7"] },
      mocks: { ip_reputation: { data: [{}], summary: { harmless: 0, malicious: 0, suspicious: 0, undetected: 80 } } },
    },
  },
  {
    commit: "1930a39",
    what: "Related tickets, with optional fields absent",
    path: inRevision("Splunk_Notable_Related_Tickets_Search.json"),
    scenario: {
      inputs: { search_term: ["laptop-12"] },
      mocks: {
        search_notables: { data: [{ host: "laptop-12", search_name: "Malware" }], summary: { total_events: 1 } },
      },
    },
  },
];

const exceptionOf = ({ exception }: RunResult) =>
  exception ? `${exception.type} in ${exception.block}: ${exception.message}` : undefined;

const rows = FIXES.map(({ commit, what, path, scenario, fault = exceptionOf }) => {
  const [before, after] = [`${commit}^`, commit].map((revision) => {
    const run: RunResult = json(["run", path(revision), "--scenario", JSON.stringify(scenario)]).playbooks[0];
    if (run.status === "error") throw new Error(`${revision}: ${run.message}`);
    return fault(run) ?? (run.status === "success" ? undefined : run.message);
  });
  if (!before || after) process.exitCode = 1;
  return [commit, what, before ?? "no fault", after ?? "no fault"];
});
printTable(["Fix", "Case", "Before", "After"], rows);
