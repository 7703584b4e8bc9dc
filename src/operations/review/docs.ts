import { join } from "node:path";
import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { count } from "../../platform/text.ts";
import { readRepository } from "../../project/site/read-repository.ts";
import { subjectsOf } from "../../project/site/subjects.ts";
import { writeSite } from "../../project/site/write-site.ts";
import { tallyOf } from "../../render/site/overview-pages.ts";
import { fileOf, filesOf } from "../../render/site/site.ts";
import { testsOf } from "../../testing/site-tests.ts";
import { batchExitCode, paths } from "../batch.ts";

export default defineOperation({
  name: "repository_docs",
  description:
    "Write a static site for browsing a repository's playbooks. " +
    "It has a page for each playbook, function, asset, app and list, and a call graph. Secrets are hidden.",
  toolset: "repository",
  byDefault: false,
  effect: "write-files",
  input: z.object({
    paths,
    out: z.string().min(1).describe("The folder to write to. Pages of an earlier run are replaced or removed."),
    format: z.enum(["html", "markdown"]).default("html").describe("Markdown is for a wiki."),
    tests: z
      .enum(["run", "list"])
      .optional()
      .describe("Run the tests, for verdicts and coverage, or only list them. Default: run at a shell, else list."),
    force: z.boolean().optional().describe("Replace files in a page's way that hold other work."),
  }),
  runningFields: ["tests"],
  command: {
    words: "docs",
    positionals: ["paths"],
    examples: ["fixtures/playbooks --out public", "fixtures/playbooks --format markdown --out wiki"],
  },

  async run({ paths, format, tests, ...target }, context) {
    const repository = await readRepository(paths, context);
    const members = repository.read.map(({ member }) => member);
    // The gate records a run of code by this field, so an assistant must ask for one.
    const tested = await testsOf(members, tests ? tests === "run" : context.shell, context);
    const { subjects, entries } = subjectsOf(repository, tested, context.redact);
    const files = writeSite(filesOf(subjects, format), target, context.workspace);
    const place = (page: string) => join(target.out, fileOf(page, format));
    return {
      index: place("index"),
      holds: tallyOf(subjects.filter(({ file }) => file !== undefined)),
      files,
      playbooks: entries.map(({ path, subject: { name, page }, failure }) => ({
        path,
        name,
        ...(failure ?? { status: "written" as const }),
        page: place(page),
      })),
    };
  },

  text({ index, holds, files: { written, unchanged, removed }, playbooks }, style) {
    const errors = playbooks.flatMap((entry) => ("message" in entry ? `${style.bad("error")} ${entry.message}` : []));
    const changes = [
      `${count(written, "file")} written`,
      unchanged && `${unchanged} unchanged`,
      removed && `${removed} removed`,
    ];
    return [...errors, `${style.bold(index)}: ${holds}; ${changes.filter(Boolean).join(", ")}`].join("\n");
  },
  exitCode: (result) => batchExitCode(result, []),
});
