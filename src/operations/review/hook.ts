// What git hooks run, plain or under the pre-commit framework. Each passes when no playbook is concerned.
import * as z from "zod";
import { type Context, defineOperation, type Operation } from "../../gate/operation.ts";
import { ExitCode } from "../../platform/errors.ts";
import { readBytes } from "../../platform/files.ts";
import { changedSince, commitOf, stagedFiles } from "../../platform/git.ts";
import { PLAIN } from "../../platform/terminal.ts";
import { changedPairs, Repository } from "../../sources/changed.ts";
import { pairOnDisk } from "../../sources/disk.ts";
import { loadPair } from "../../sources/load.ts";
import { isHalf, type Pair } from "../../sources/pair.ts";
import { batchExitCode } from "../batch.ts";
import type { Versions } from "./compare.ts";

interface Outcome {
  exit: ExitCode;
  report: string;
}

const PASSED: Outcome = { exit: ExitCode.ok, report: "" };
const LAYOUT_TITLE = /^layout(\(.*\))?!?:/i;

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
  description: "Check the pairs that some files belong to or, with none, the staged ones. Other files are passed over.",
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
    const paths = files.length > 0 ? referencesOnDisk(files, context) : await stagedReferences(context);
    return paths.length > 0 ? delegate(await import("../lint/check.ts"), { paths, strict }, context) : PASSED;
  },
});

const layoutOnly = defineOperation({
  ...HOOK,
  name: "hook_layout_only",
  description: "Refuse a commit that changes more than the layout of playbooks.",
  input: z.object({}),
  command: { words: "hook layout-only", examples: [""] },
  // `pre-commit run --from-ref` stages nothing, and names its start in this variable.
  run: (_, context) => holdToLayout({ staged: true, since: process.env.PRE_COMMIT_FROM_REF }, "", context),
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
    const { root } = new Repository(context.workspace);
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
    const repository = new Repository(context.workspace);
    const start = commitOf(repository.root, "ORIG_HEAD");
    const changed = start ? changedSince(repository.root, start).map((path) => repository.local(path)) : [];
    const paths = referencesOnDisk(changed, context, "playbook");
    const outcome =
      paths.length > 0 ? await delegate(await import("../playbook/drift.ts"), { paths }, context) : PASSED;
    return outcome.exit === ExitCode.ok ? PASSED : outcome;
  },
});

export default [check, layoutOnly, commitMessage, drift];

async function delegate(
  module: { default: Operation },
  input: Record<string, unknown>,
  context: Context,
): Promise<Outcome> {
  const outcome = await context.gate.call(module.default, input, context);
  return { exit: outcome.exitCode, report: outcome.text(PLAIN) };
}

async function holdToLayout(versions: Versions, advice: string, context: Context): Promise<Outcome> {
  const { judgeLayouts, layoutText } = await import("./layout-only.ts");
  const batch = await judgeLayouts(versions, context);
  const exit = batchExitCode(batch, ["fail"]);
  return exit === ExitCode.ok ? PASSED : { exit, report: layoutText(batch, PLAIN) + advice };
}

/** A pair that cannot be read is ours too, so that its error is reported. */
function isOurs(pair: Pair, kind?: string): boolean {
  try {
    const loaded = loadPair({ ...pair, named: false });
    return loaded !== undefined && (kind === undefined || loaded.kind === kind);
  } catch {
    return true;
  }
}

function referencesOnDisk(files: string[], { workspace }: Context, kind?: string): string[] {
  const pairs = files.filter(isHalf).map((file) => pairOnDisk(file, workspace));
  return [
    ...new Set(pairs.filter((pair) => isOurs(pair, kind)).flatMap((pair) => (pair.json ?? pair.python)?.path ?? [])),
  ];
}

/** The index is what gets committed. Where the work tree equals it, its files give findings that can be clicked. */
async function stagedReferences({ workspace }: Context): Promise<string[]> {
  const repository = new Repository(workspace);
  const unstaged = repository.withOtherHalves(changedSince(repository.root));
  const [, staged] = await changedPairs({ staged: true }, workspace);
  return staged
    .filter((pair) => pair.origin === "git" && isOurs(pair))
    .map((pair) => {
      const path = (pair.json ?? pair.python)?.path ?? "";
      const inGit = repository.fromRoot(path);
      return unstaged.has(inGit) ? `:${inGit}` : path;
    });
}
