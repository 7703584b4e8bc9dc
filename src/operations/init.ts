import * as z from "zod";
import { defineOperation } from "../gate/operation.ts";
import { InputError, RefusedError } from "../platform/errors.ts";
import { askGit } from "../platform/git.ts";
import { Workspace } from "../platform/workspace.ts";
import { HOSTS } from "../project/init/pipelines.ts";
import { planInit } from "../project/init/plan.ts";

interface Outcome {
  path: string;
  status: "written" | "planned" | "kept";
  what: string;
}

export default defineOperation({
  name: "repository_init",
  description:
    "Set a git repository up: the config, a baseline of today's findings, git's drivers and hooks, and a pipeline. It overwrites nothing, and can be repeated.",
  toolset: "review",
  effect: "write-files",
  shellOnly: true,
  input: z.object({
    ci: z
      .enum([...HOSTS, "none"])
      .optional()
      .describe("The pipeline to write. Default: the one for where the repository is hosted."),
    dry_run: z.boolean().optional().describe("Only show what it would do."),
  }),
  command: { words: "init", examples: ["", "--dry-run", "--ci gitlab"] },

  async run({ ci, dry_run }, context): Promise<{ steps: Outcome[]; next: string[] }> {
    const root = askGit(context.workspace.root, ["rev-parse", "--show-toplevel"]);
    if (!root) throw new InputError("This folder is not in a git repository. Run `git init` first.");
    const steps = await planInit(ci, { ...context, workspace: Workspace.unconfined(root) });
    const outcomes = (status: Outcome["status"]) =>
      steps.map(({ apply, ...step }): Outcome => ({ ...step, status: apply ? status : "kept" }));
    if (dry_run || !steps.some(({ apply }) => apply)) return { steps: outcomes("planned"), next: [] };
    if ((await context.askInPerson(outcomes("planned").map(line))) === false)
      throw new RefusedError("Nothing was changed.");
    const next: string[] = [];
    for (const { apply } of steps) next.push(...((await apply?.()) ?? []));
    if (steps.some(({ path, apply }) => apply && path !== ".git"))
      next.push(
        "Commit the new files, and run `soarctl init` in every other clone.",
        "Let `soarctl test --generate` write tests.",
      );
    return { steps: outcomes("written"), next };
  },
  text({ steps, next }) {
    const written = steps.flatMap(({ path, status }) => (status === "written" ? path : []));
    if (written.length === 0) return steps.map(line).join("\n");
    return [`Set up ${written.join(", ")}.`, ...next.map((text) => `  ${text}`)].join("\n");
  },
});

const line = ({ path, status, what }: Outcome) => `${status === "kept" ? "will keep " : "will write"} ${path}: ${what}`;
