// What `init` would do in a repository. Whatever is there already is kept.

import { existsSync, readdirSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { stringify } from "yaml";
import { type Baseline, baselineText, parseBaseline } from "../../lint/baseline.ts";
import { ExitCode, exitCodeOf } from "../../platform/errors.ts";
import { askGit } from "../../platform/git.ts";
import { count } from "../../platform/text.ts";
import type { Workspace } from "../../platform/workspace.ts";
import type { SourceContext } from "../../sources/context.ts";
import { findPairs } from "../../sources/find.ts";
import { loadPair } from "../../sources/load.ts";
import type { Pair } from "../../sources/pair.ts";
import { callsFrom } from "../calls.ts";
import { checkPlaybooks } from "../check.ts";
import { setUpGit } from "../git/setup.ts";
import { BASELINE_FILE, CONFIG_FILES, Project } from "../project.ts";
import { saveFiles } from "../write.ts";
import { ownNames } from "./own-names.ts";
import { GITLAB_PIPELINE, githubWorkflow, type HOSTS } from "./pipelines.ts";

export interface Step {
  /** From the repository's root. */
  path: string;
  what: string;
  /** Missing where the thing is there already. It gives what is left for a person to do. */
  apply?(): string[] | Promise<string[]>;
}

type Host = (typeof HOSTS)[number];

/** The context's workspace starts at the repository's root. */
export async function planInit(ci: Host | "none" | undefined, context: SourceContext): Promise<Step[]> {
  const { workspace } = context;
  const pairs = await findPairs(["."], context);
  const pipeline = ci === "none" ? [] : [pipelineStep(ci ?? hostOf(workspace), workspace)];
  const found = survey(pairs);
  return [
    configStep(found, workspace),
    await baselineStep(pairs, found.present.size > 0, context),
    gitStep(context),
    ...pipeline,
  ];
}

const has = (path: string, { root }: Workspace) => existsSync(join(root, path));

function fileStep(path: string, content: string, what: string, workspace: Workspace, next: string[] = []): Step {
  return {
    path,
    what,
    apply() {
      saveFiles([{ path, content }], workspace);
      return next;
    },
  };
}

function configStep({ calls, present, unreadable }: ReturnType<typeof survey>, workspace: Workspace): Step {
  const existing = CONFIG_FILES.find((path) => has(path, workspace));
  if (existing) return { path: existing, what: "the settings of `check`" };
  const names = ownNames(calls, present, [basename(workspace.root), posix.basename(remoteOf(workspace), ".git")]);
  const sections = [
    "# The settings of `soarctl check`. `soarctl check --explain all` lists the rules.\nversion: 1\npreset: recommended\n",
    "# What this repository is called in SOAR, as in local/Child. A call to something that it lacks is an error.\n" +
      (names.length > 0
        ? stringify({ repositories: Object.fromEntries(names.map((name) => [name, "."])) })
        : "# repositories:\n#   NAME: .\n"),
    ...(unreadable.length > 0
      ? [
          `# These files could not be read. Remove each line once its file is mended.\n${stringify({ ignore: unreadable })}`,
        ]
      : []),
  ];
  const what = [
    "the settings of `check`",
    names.length > 0
      ? `calls to ${names.map((name) => `${name}/`).join(" and ")} mean this repository`
      : "the calls do not show the repository's name",
    ...(unreadable.length > 0 ? [`leaves out ${count(unreadable.length, "unreadable file")}`] : []),
  ];
  return fileStep(CONFIG_FILES[0], sections.join("\n"), what.join("; "), workspace);
}

function survey(pairs: Pair[]) {
  const [calls, present, unreadable] = [[] as ReturnType<typeof callsFrom>, new Set<string>(), [] as string[]];
  for (const pair of pairs) {
    try {
      const loaded = loadPair(pair);
      if (!loaded) continue;
      present.add(posix.basename(pair.stem).normalize());
      calls.push(...callsFrom(loaded));
    } catch (error) {
      if (exitCodeOf(error) === ExitCode.bug) throw error;
      unreadable.push(pair.stem.replace(/[\\*?[\]{}()!+@|]/g, "\\$&"));
    }
  }
  return { calls, present, unreadable };
}

/** A baseline that is there is never renewed, since that would hide the findings that came after it. */
async function baselineStep(pairs: Pair[], hasPlaybooks: boolean, context: SourceContext): Promise<Step> {
  const { workspace } = context;
  const project = new Project(workspace);
  const step = { path: BASELINE_FILE, what: "today's findings, so that `check` reports only new ones" };
  for (const { path } of [{ path: BASELINE_FILE }, ...pairs]) {
    const { baselineFile } = (await project.targetAt(path)).settings;
    if (baselineFile) return { ...step, path: project.from(workspace.root, baselineFile) };
  }
  return {
    ...step,
    async apply() {
      // Empty at first, so that a repository with no playbook yet gets one too.
      saveFiles([{ path: BASELINE_FILE, content: baselineText({}) }], workspace);
      if (hasPlaybooks) await checkPlaybooks({ paths: ["."], update_baseline: true }, context);
      return adviceOn(parseBaseline(workspace.read(BASELINE_FILE).toString(), BASELINE_FILE));
    },
  };
}

/** A secret in git has leaked already, so it must not slip out of sight with the other findings. */
function adviceOn({ playbooks }: Baseline): string[] {
  const withSecrets = Object.keys(playbooks).filter((path) => playbooks[path]?.some(({ rule }) => rule === "secret"));
  return [
    ...(withSecrets.length > 0 ? [`Revoke the passwords or keys that are written in ${withSecrets.join(", ")}.`] : []),
    ...(Object.keys(playbooks).length > 0
      ? [`Read ${BASELINE_FILE}: it lists the faults that \`check\` will pass over.`]
      : []),
  ];
}

function gitStep(context: SourceContext): Step {
  const step = {
    path: ".git",
    what: "the drivers that diff and merge playbooks, and hooks that check and test each commit",
  };
  const isSetUp = askGit(context.workspace.root, ["config", "--local", "merge.soarctl.driver"]) !== undefined;
  const apply = () => {
    setUpGit({ test: true }, context);
    return [];
  };
  return isSetUp ? step : { ...step, apply };
}

const remoteOf = ({ root }: Workspace) => askGit(root, ["remote", "get-url", "origin"]) ?? "";

function hostOf(workspace: Workspace): Host {
  return /^[^/]*(\/\/)?[^/]*gitlab/i.test(remoteOf(workspace)) || has(".gitlab-ci.yml", workspace)
    ? "gitlab"
    : "github";
}

const WORKFLOWS = ".github/workflows";

function pipelineStep(host: Host, workspace: Workspace): Step {
  const what = "a pipeline that checks, tests and describes each change";
  const workflows = has(WORKFLOWS, workspace)
    ? readdirSync(join(workspace.root, WORKFLOWS)).map((name) => `${WORKFLOWS}/${name}`)
    : [];
  const names =
    host === "github"
      ? [`${WORKFLOWS}/playbooks.yml`, `${WORKFLOWS}/soarctl.yml`]
      : [".gitlab-ci.yml", ".gitlab/soarctl.yml"];
  const [usual, beside] = names as [string, string];
  const existing = [...(host === "github" ? workflows : []), ...names].find(
    (path) =>
      /\.ya?ml$/.test(path) && has(path, workspace) && (path === beside || workspace.read(path).includes("soarctl")),
  );
  if (existing) return { path: existing, what };
  const path = has(usual, workspace) ? beside : usual;
  const content = host === "github" ? githubWorkflow(mainBranch(workspace)) : GITLAB_PIPELINE;
  const include = host === "gitlab" && path === beside ? `Add \`include: ${path}\` to ${usual}. ` : "";
  const next = `${include}Set the variable SOARCTL_GIT_URL on ${host === "github" ? "GitHub" : "GitLab"} to where your copy of soarctl lives.`;
  return fileStep(path, content, what, workspace, [next]);
}

function mainBranch({ root }: Workspace): string {
  const named = (reference: string) => askGit(root, ["symbolic-ref", "--short", reference]);
  const usual = ["main", "master"].find((name) => askGit(root, ["show-ref", "--verify", `refs/heads/${name}`]));
  return named("refs/remotes/origin/HEAD")?.replace(/^origin\//, "") ?? usual ?? named("HEAD") ?? "main";
}
