import * as z from "zod";

export const VERSIONS = {
  before: z.string().optional().describe("A playbook file, archive, folder or REV:path."),
  after: z.string().optional().describe("The later version."),
  since: z.string().optional().describe("Instead: all that changed since this git revision."),
  staged: z.boolean().optional().describe("Instead: what the next commit changes."),
};
