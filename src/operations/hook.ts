// What git hooks run, plain or under the pre-commit framework. Each calls another operation, and passes when no
// playbook is concerned.

import * as z from "zod";
import { type Context, defineOperation, type Operation } from "../gate/operation.ts";
import { ExitCode } from "../platform/errors.ts";
import { readBytes } from "../platform/files.ts";
import { changedSince, commitOf, stagedFiles } from "../platform/git.ts";
import { PLAIN } from "../platform/terminal.ts";
import type { Versions } from "../project/compare.ts";
import { stagedCallers } from "../project/git/hook-callers.ts";
import { referencesOnDisk, stagedReferences } from "../project/git/hook-targets.ts";
import { GitRepository } from "../sources/changed.ts";
import { batchExitCode } from "./batch.ts";

interface Outcome {
  exit: ExitCode;
  report: string;
}

const PASSED: Outcome = { exit: ExitCode.ok, report: "" };
const LAYOUT_TITLE = /^layout(\(.*\))?!?:/i;
/** `pre-commit run --from-ref` stages nothing, and names its start in this variable. */
const START_OF_RANGE = process.env.PRE_COMMIT_FROM_REF;

const HOOK = {
  toolset: "review",
  effect: "read-files",
  shellOnly: true,
  text: ({ report }: Outcome) => report,
  exitCode: ({ exit }: Outcome) => exit,
} as const;

const check = defineOperation({
  ...HOOK,
  name: "hook_check",
  description:
    "Check the pairs that some files belong to or, with none, the staged ones, and the callers of what the commit renames or removes.",
  input: z.object({
    files: z.array(z.string()).default([]).describe("The files that the commit changes."),
    strict: z.boolean().optional().describe("Fail on warnings too."),
  }),
  command: {
    words: "hook check",
    positionals: ["files"],
    examples: ["", "README.md fixtures/playbooks/Host_Isolation.py"],
  },

  async run({ files, strict }, context) {
    const touched = files.length > 0 ? referencesOnDisk(files, context) : await stagedReferences(context);
    const isNew = (caller: string) =>
      ![caller, `:${caller}`, caller.replace(/^:/, "")].some((one) => touched.includes(one));
    const paths = [...touched, ...(await stagedCallers(START_OF_RANGE, context)).filter(isNew)];
    return paths.length > 0 ? delegate(await import("./lint/check.ts"), { paths, strict }, context) : PASSED;
  },
});

const test = defineOperation({
  ...HOOK,
  name: "hook_test",
  description: "Run the tests that the staged files, and any that are named, can bear on.",
  effect: "run-code",
  input: z.object({ files: z.array(z.string()).default([]).describe("The files that the commit changes.") }),
  command: { words: "hook test", positionals: ["files"], examples: ["", "fixtures/playbooks/Host_Isolation.py"] },

  async run({ files }, context) {
    const paths = await (await import("../testing/changed.ts")).testFilesForCommit(files, context.workspace);
    return paths.length > 0 ? delegate(await import("./test/test.ts"), { paths }, context) : PASSED;
  },
});

const layoutOnly = defineOperation({
  ...HOOK,
  name: "hook_layout_only",
  description: "Refuse a commit that changes more than the layout of playbooks.",
  input: z.object({}),
  command: { words: "hook layout-only", examples: [""] },
  run: (_, context) => holdToLayout({ staged: true, since: START_OF_RANGE }, "", context),
});

const commitMessage = defineOperation({
  ...HOOK,
  name: "hook_commit_msg",
  description: "Refuse a commit titled `layout:` that changes more than the layout of playbooks.",
  input: z.object({ file: z.string().describe("The commit message.") }),
  command: { words: "hook commit-msg", positionals: ["file"], examples: [".git/COMMIT_EDITMSG"] },

  async run({ file }, context) {
    const lines = readBytes(context.workspace.locate(file)).toString().split("\n");
    const title = lines.map((line) => line.trim()).find((line) => line !== "" && !line.startsWith("#"));
    if (!LAYOUT_TITLE.test(title ?? "")) return PASSED;
    const { root } = new GitRepository(context.workspace);
    // With nothing staged, it is the last commit that is being given this title.
    const since = stagedFiles(root).length === 0 ? commitOf(root, "HEAD^") : undefined;
    const advice = "\nThe title says `layout:`. Give the commit another title, or commit these changes apart.";
    return holdToLayout({ staged: true, since }, advice, context);
  },
});

const drift = defineOperation({
  ...HOOK,
  name: "hook_drift",
  description:
    "After a merge or rebase, report the playbooks that it changed and whose Python does not match their graph.",
  input: z.object({}),
  command: { words: "hook drift", examples: [""] },

  async run(_, context) {
    const repository = new GitRepository(context.workspace);
    const start = commitOf(repository.root, "ORIG_HEAD");
    const changed = start ? changedSince(repository.root, start).map((path) => repository.local(path)) : [];
    const paths = referencesOnDisk(changed, context, "playbook");
    const outcome = paths.length > 0 ? await delegate(await import("./playbook/drift.ts"), { paths }, context) : PASSED;
    return outcome.exit === ExitCode.ok ? PASSED : outcome;
  },
});

export default [check, test, layoutOnly, commitMessage, drift];

async function delegate(
  module: { default: Operation },
  input: Record<string, unknown>,
  context: Context,
): Promise<Outcome> {
  const outcome = await context.gate.call(module.default, input, context);
  return { exit: outcome.exitCode, report: outcome.text(PLAIN) };
}

async function holdToLayout(versions: Versions, advice: string, context: Context): Promise<Outcome> {
  const { checkLayouts, layoutText } = await import("./review/layout-only.ts");
  const batch = await checkLayouts(versions, context);
  const exit = batchExitCode(batch, ["fail"]);
  return exit === ExitCode.ok ? PASSED : { exit, report: layoutText(batch, PLAIN) + advice };
}
