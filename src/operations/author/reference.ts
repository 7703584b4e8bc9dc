// What an assistant reads before it writes a block.
import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { reworded } from "../../platform/hint.ts";
import { steps } from "../prompt-steps.ts";

const topics = () => import("../../author/reference/topics.ts");

function resource(slug: string, description: string, markdown: () => Promise<string>) {
  return defineOperation({
    name: `reference_${slug.replaceAll("-", "_")}`,
    description,
    toolset: "author",
    effect: "compute",
    input: z.object({}),
    resource: { uri: `soar://reference/${slug}`, mimeType: "text/markdown" },
    run: async () => ({ markdown: reworded(await markdown()) }),
    text: ({ markdown }) => markdown,
  });
}

const designBlock = defineOperation({
  name: "design_block",
  description: "Design a playbook block for a goal, ready to paste or to add to a playbook.",
  toolset: "author",
  effect: "compute",
  prompt: true,
  input: z.object({ goal: z.string().describe("What the block should do.") }),
  run: async ({ goal }) => ({ goal }),
  text: ({ goal }) => `Design a block for a Splunk SOAR playbook. The goal: ${goal}

${steps(
  "Prefer what exists. Look for an app action that does the job, with soar_list_app_actions. Look for a custom function, with soar_list_custom_functions. Consider a filter, decision, format or api block, and only then code.",
  "Take parameter names from the action's or function's definition, and asset names from the instance. If you cannot look one up, ask; do not guess.",
  "Read soar://reference/datapaths, and check that each datapath has the form for the type of block that it reads. For code, read soar://reference/phantom-api too.",
  "Get the type's fields from block_types. Build the block with block_build. To add it to a playbook file, use playbook_edit.",
  "Fix every finding in the result, and build again.",
  "Answer with the payload in a code fence, what the block reads, and the datapaths that later blocks can read from it.",
)}`,
});

export default [
  resource(
    "phantom-api",
    "The phantom.* calls that custom code uses.",
    async () => (await import("../../playbook/phantom/guide.ts")).PHANTOM_GUIDE,
  ),
  resource("datapaths", "How one block reads another's data.", async () => (await topics()).topicsText(["datapaths"])),
  resource("vpe-blocks", "Every block type, the spec, the edits and the editor's clipboard.", async () =>
    (await topics()).blockReference(),
  ),
  designBlock,
];
