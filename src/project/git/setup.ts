// Installs the diff and merge drivers and the hooks in one clone, or removes them.
import { existsSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { relative } from "node:path";
import { writeFiles } from "../../platform/files.ts";
import { askGit, git, gitPath, namesFrom, repositoryRoot } from "../../platform/git.ts";
import { slashed } from "../../platform/workspace.ts";
import type { SourceContext } from "../../sources/context.ts";
import { canHoldHooks, setHook, withSection } from "./hook-files.ts";

const ATTRIBUTES = ["*.json diff=soarctl merge=soarctl", "*.py merge=soarctl"];

export function setUpGit(
  { strict, test, undo }: { strict?: boolean; test?: boolean; undo?: boolean },
  { workspace, remark }: SourceContext,
) {
  const root = repositoryRoot(workspace.root);
  const { program, isInstalled } = launcher();
  for (const section of ["diff.soarctl", "merge.soarctl"])
    askGit(root, ["config", "--local", "--remove-section", section]);
  if (!undo) {
    // Git's own tools stand in for other files, and for a soarctl that has since been removed.
    const text = `f() { grep -qE '"(coa|custom_function_id)"' "$1" && ${program} git-driver text -- "$1" 2>/dev/null || cat "$1"; }; f`;
    const merge = `${isInstalled} || exec git merge-file -- %A %O %B; exec ${program.replaceAll("%", "%%")} git-driver merge --marker-size %L -- %O %A %B %P`;
    git(root, ["config", "--local", "diff.soarctl.textconv", text]);
    git(root, ["config", "--local", "merge.soarctl.name", "SOAR playbooks, by block and field"]);
    git(root, ["config", "--local", "merge.soarctl.driver", merge]);
  }
  setAttributes(root, !undo);
  rmSync(gitPath(root, "soarctl"), { recursive: true, force: true });

  const folder = gitPath(root, "hooks");
  const hook = (words: string) => `${program} hook ${words}`;
  const hooks = {
    "pre-commit": ["check", ...(strict ? ["layout-only"] : []), ...(test ? ["test"] : [])].map(
      (word) => `${hook(word)} || exit`,
    ),
    "commit-msg": [`${hook('commit-msg "$1"')} || exit`],
    "post-merge": [`${hook("drift")} || true`],
    "post-rewrite": [`test "$1" != rebase || ${hook("drift")} || true`],
  };
  const hasHooks = canHoldHooks(folder, root);
  if (hasHooks) for (const [name, lines] of Object.entries(hooks)) setHook(folder, name, undo ? [] : lines);
  else
    remark(
      `${folder}: these hooks serve other repositories too, so they were left alone. Call \`soarctl hook\` from them.`,
    );
  return {
    status: undo ? "removed" : "installed",
    folder: relative(workspace.root, folder),
    hooks: hasHooks ? Object.keys(hooks) : [],
  };
}

/** Shell words for this very soarctl, since git's hooks may not have it on their PATH. Git runs sh on Windows too. */
function launcher(): { program: string; isInstalled: string } {
  const [node, script] = [process.execPath, realpathSync(process.argv[1] as string)].map(
    (path) => `'${slashed(path).replaceAll("'", "'\\''")}'`,
  );
  return {
    program: `"$(command -v ${node} || echo node)" ${script}`,
    isInstalled: `test -f ${script?.replaceAll("%", "%%")}`,
  };
}

/** In the clone's own attributes, which no checkout changes and which outrank all others. */
function setAttributes(root: string, wanted: boolean): void {
  const path = gitPath(root, "info/attributes");
  const others = existsSync(path) ? withSection(readFileSync(path, "utf8"), []) : "";
  if (others === "") rmSync(path, { force: true });
  else writeFiles([{ path, content: others }]);
  if (wanted) writeFiles([{ path, content: withSection(others, [...ATTRIBUTES, ...driversOfTheirOwn(root)]) }]);
}

/** Files that already have a driver, such as a lock file, keep it. */
function driversOfTheirOwn(root: string): string[] {
  const files = namesFrom(root, ["ls-files", "-z"]).filter((path) => /\.(json|py)$/.test(path));
  const answers = git(root, ["check-attr", "-z", "--stdin", "diff", "merge"], files.join("\0")).toString();
  return [...answers.matchAll(/([^\0]+)\0(\w+)\0([^\0]*)\0/g)].flatMap(([, path = "", name, value]) => {
    const isOverridden = name === "merge" || path.endsWith(".json");
    if (!isOverridden || value === "unspecified" || value === "set") return [];
    const pattern = JSON.stringify(`/${path.replace(/[*?[\\]/g, "\\$&")}`);
    return `${pattern} ${value === "unset" ? `-${name}` : `${name}=${value}`}`;
  });
}
