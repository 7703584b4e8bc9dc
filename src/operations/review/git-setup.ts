import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { setUpGit } from "../../project/git/setup.ts";

export default defineOperation({
  name: "git_setup",
  description:
    "Teach this clone to diff and merge playbooks, and install the hooks. It can be repeated, and keeps the hooks that are there.",
  toolset: "review",
  effect: "write-files",
  shellOnly: true,
  input: z.object({
    strict: z.boolean().optional().describe("Also refuse every commit that changes more than layout."),
    test: z.boolean().optional().describe("Also run the tests that a commit can bear on."),
    undo: z.boolean().optional().describe("Remove all that git-setup installed."),
  }),
  command: { words: "git-setup", examples: ["", "--test", "--strict", "--undo"] },

  run: async (options, context) => setUpGit(options, context),
  text: ({ status, folder, hooks }) =>
    `The diff and merge drivers are ${status}${hooks.length > 0 ? `, and so are the hooks in ${folder}: ${hooks.join(", ")}` : ""}.`,
});
