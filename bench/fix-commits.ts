// Replays the commits that fixed public playbooks: npm run bench -- fix-commits CLONE…
// The clones are of github.com/phantomcyber/playbooks and github.com/splunk/security_content, with all their branches.
// It counts the fixes that remove any error or warning of `check --run`, and those that remove one about their own fault.
import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { parse } from "yaml";
import type { Finding } from "../src/lint/rule.ts";
import type { CheckBatch } from "../src/project/check.ts";
import { printTable } from "./corpus-files.ts";
import { scratch, soarctl } from "./timing.ts";

interface Label {
  fault?: string;
  outside?: string;
  other?: string;
  finding?: string;
}

interface Candidate {
  clone: string;
  /** Where the clone keeps its playbooks. */
  folder: string;
  commit: string;
  files: string[];
}

const LABELS: Record<string, Label> = parse(readFileSync("bench/fix-commits.yaml", "utf8"));
/** Later commits have no labels. */
const UNTIL = "2024-11-01";

const git = (clone: string, ...args: string[]) =>
  execFileSync("git", ["-C", clone, ...args], { encoding: "utf8", maxBuffer: 1 << 28 })
    .split("\n")
    .filter(Boolean);
const sourcesIn = (folder: string) => [`${folder}/*.py`, `${folder}/*.json`];

/** The commits that change a playbook or function, and whose subject says fix, bug, typo or wrong. Reverts are left out. */
function candidatesIn(clone: string): Candidate[] {
  const folder = git(clone, "ls-tree", "-d", "HEAD", "playbooks").length > 0 ? "playbooks" : ".";
  const changing = ["--diff-filter=M", "--", ...sourcesIn(folder)];
  return git(clone, "log", "--all", "--no-merges", `--until=${UNTIL}`, "--format=%H %s", ...changing).flatMap(
    (line) => {
      const [commit, subject] = [line.slice(0, 40), line.slice(41)];
      if (!/fix|bug|typo|wrong/i.test(subject) || subject.startsWith("Revert")) return [];
      const changed = git(clone, "diff", "--name-only", `${commit}^`, commit, ...changing);
      const files = changed.filter((file) => !file.startsWith("."));
      return files.length > 0 ? { clone, folder, commit, files } : [];
    },
  );
}

/** A fix is often picked onto several branches. */
function withoutCopies(candidates: Candidate[]): Candidate[] {
  const contents = candidates.map(({ clone, commit, files }) =>
    git(clone, "rev-parse", ...files.map((file) => `${commit}:${file}`)).join(),
  );
  return candidates.filter((_, at) => contents.indexOf(contents[at] as string) === at);
}

/** Puts a revision in a folder of its own, so that callees are found, and gives the paths of the changed files. */
function unpack(revision: string, { clone, folder, files }: Candidate, cwd: string): string[] {
  mkdirSync(cwd, { recursive: true });
  const file = join(scratch, "revision.tar");
  git(clone, "archive", "--output", file, revision, "--", ...sourcesIn(folder));
  execFileSync("tar", ["-xf", file], { cwd });
  // Both repositories are published as `community`.
  writeFileSync(join(cwd, ".soarctl-check.yaml"), `repositories: { community: ${folder} }\n`);
  const halves = (own: string) => [own.replace(/\.py$/, ".json"), own].map((path) => join(cwd, path));
  return files.flatMap((own) => halves(own).find((path) => existsSync(path)) ?? []);
}

/** The errors and warnings on one side of every fix. One command checks them all, since each start of Python is slow. */
async function findingsOn(side: "before" | "after", fixes: Candidate[]): Promise<Finding[][]> {
  const folderOf = ({ commit }: Candidate) => join(scratch, side, commit);
  const paths = fixes.flatMap((fix) => unpack(side === "before" ? `${fix.commit}^` : fix.commit, fix, folderOf(fix)));
  const [node, ...args] = soarctl("check", "--run", "--json", "--", ...new Set(paths));
  const { stdout } = spawn(node, args, { stdio: ["ignore", "pipe", "inherit"] });
  const { playbooks } = (await json(stdout)) as CheckBatch;
  const findings = playbooks.flatMap((entry) => ("findings" in entry ? entry.findings : []));
  return fixes.map(({ commit }) =>
    findings.filter(({ file, severity }) => file.includes(commit) && severity !== "notice"),
  );
}

/** The rule that shows the fault, and all the rules that have fewer findings after the fix. */
function compare(before: Finding[], after: Finding[], pattern?: string): { finder?: string; removed: string[] } {
  const shrinks = (fits: (finding: Finding) => boolean) => after.filter(fits).length < before.filter(fits).length;
  const isAbout = ({ rule, message }: Finding) => !!pattern && new RegExp(pattern).test(`${rule}: ${message}`);
  const finder = shrinks(isAbout) ? before.find(isAbout)?.rule : undefined;
  const rules = [...new Set(before.map(({ rule }) => rule))];
  return { finder, removed: rules.filter((name) => name === finder || shrinks(({ rule }) => rule === name)) };
}

function labelOf({ commit }: Candidate): Label {
  const label = LABELS[commit.slice(0, 7)];
  if (!label) throw new Error(`${commit} has no label in bench/fix-commits.yaml`);
  return label;
}

const candidates = withoutCopies(process.argv.slice(2).flatMap(candidatesIn));
const replayed = candidates.filter((candidate) => !labelOf(candidate).other);
const [before, after] = await Promise.all([findingsOn("before", replayed), findingsOn("after", replayed)]);
const fixes = replayed.map((fix, at) => {
  const label = labelOf(fix);
  return { commit: fix.commit.slice(0, 7), ...label, ...compare(before[at] ?? [], after[at] ?? [], label.finding) };
});

function tally(some: typeof fixes): string {
  const [any, own] = [some.filter(({ removed }) => removed.length > 0), some.filter(({ finder }) => finder)];
  return `Of ${some.length} fixes, ${any.length} remove a finding, and ${own.length} remove one about their fault.`;
}

const groups = { "Faults that the files show": "fault", "Faults that no offline tool could know": "outside" } as const;
for (const [heading, kind] of Object.entries(groups)) {
  const own = fixes.filter((fix) => fix[kind]);
  printTable(
    ["Fix", heading, "Found by", "Fewer findings of"],
    own.map((fix) => [fix.commit, fix[kind] ?? "", fix.finder ?? "", fix.removed.join(", ")]),
  );
  console.log(`${tally(own)}\n`);
}
console.log(`There are ${candidates.length} candidates. ${tally(fixes)}`);
