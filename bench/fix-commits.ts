// Replays the commits that fixed public playbooks: npm run bench -- fix-commits CLONE…
// The clones are of github.com/phantomcyber/playbooks and github.com/splunk/security_content, with all their branches.
// A fix is found if `check`, or else `check --run`, has more findings about its fault before it than after it.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { extract } from "tar";
import { parse } from "yaml";
import type { Finding } from "../src/lint/rule.ts";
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

/** The findings of the changed files, among the others of their revision. */
function findingsAt(revision: string, { clone, folder, files }: Candidate, options: string[]): Finding[] {
  const [cwd, file] = [join(scratch, "revision"), join(scratch, "revision.tar")];
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd);
  git(clone, "archive", "--output", file, revision, "--", ...sourcesIn(folder));
  extract({ file, cwd, sync: true });
  // Both repositories are published as `community`.
  writeFileSync(join(cwd, ".soarctl-check.yaml"), `repositories: { community: ${folder} }\n`);
  const paths = files.map((own) => [own.replace(/\.py$/, ".json"), own].find((path) => existsSync(join(cwd, path))));
  const [node, ...args] = soarctl("check", "--json", ...options, "--", ...new Set(paths as string[]));
  const { stdout, stderr } = spawnSync(node, args, { cwd, encoding: "utf8" });
  if (!stdout) throw new Error(`${revision}: ${stderr}`);
  return JSON.parse(stdout).playbooks.flatMap(({ findings = [] }) => findings);
}

/** The rule that shows the fault. */
function finderOf(candidate: Candidate, finding: RegExp): string | undefined {
  for (const options of [[], ["--run"]]) {
    const about = (revision: string) =>
      findingsAt(revision, candidate, options).filter(({ rule, message }) => finding.test(`${rule}: ${message}`));
    const before = about(`${candidate.commit}^`);
    if (before[0] && about(candidate.commit).length < before.length) return [before[0].rule, ...options].join(" ");
  }
  return undefined;
}

const candidates = withoutCopies(process.argv.slice(2).flatMap(candidatesIn));
const fixes = candidates.flatMap((candidate) => {
  const commit = candidate.commit.slice(0, 7);
  const label = LABELS[commit];
  if (!label) throw new Error(`${commit} has no label in bench/fix-commits.yaml`);
  if (label.other) return [];
  return { commit, ...label, finder: label.finding && finderOf(candidate, new RegExp(label.finding)) };
});

const groups = { "Faults that the files show": "fault", "Faults that no offline tool could know": "outside" } as const;
for (const [heading, kind] of Object.entries(groups)) {
  const own = fixes.filter((fix) => fix[kind]);
  printTable(
    ["Fix", heading, "Found by"],
    own.map((fix) => [fix.commit, fix[kind] ?? "", fix.finder ?? ""]),
  );
  console.log(`${own.filter(({ finder }) => finder).length} of ${own.length} are found.\n`);
}
const found = fixes.filter(({ finder }) => finder).length;
console.log(`Of ${candidates.length} candidates, ${fixes.length} fix a fault, and ${found} of those are found.`);
