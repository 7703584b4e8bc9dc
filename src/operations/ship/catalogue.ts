import { existsSync } from "node:fs";
import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { fetchCatalogue } from "../../ship/catalogue.ts";
import { CATALOGUE_FILE, readCatalogue } from "../../ship/catalogue-file.ts";
import { connectSoar } from "../../soar/client.ts";

export default defineOperation({
  name: "soar_save_catalogue",
  description:
    "Save the names and shapes of an instance's assets, actions, functions, lists, labels, roles and the like, to check and fill blocks offline. It holds no secret.",
  toolset: "ship",
  effect: "read",
  writesFiles: true,
  input: z.object({ out: z.string().default(CATALOGUE_FILE).describe("The file to write.") }),
  command: { words: "soar catalogue save", positionals: ["out"], examples: ["prod-catalogue.json --instance prod"] },

  async run({ out }, context) {
    const { workspace } = context;
    // Only an earlier catalogue is replaced.
    if (existsSync(workspace.locate(out))) readCatalogue(out, workspace);
    const catalogue = await fetchCatalogue(await connectSoar(context), context.remark);
    workspace.write([{ path: out, content: `${JSON.stringify(catalogue, null, 2)}\n` }]);
    const parts = Object.entries(catalogue).flatMap(([part, rows]) =>
      Array.isArray(rows) ? [[part, rows.length]] : [],
    );
    return { file: out, instance: catalogue.instance, counts: Object.fromEntries(parts) as Record<string, number> };
  },
  text: ({ file, instance, counts }) =>
    `${file}: ${Object.entries(counts)
      .map(([part, total]) => `${part} ${total}`)
      .join(", ")} of ${instance}`,
});
