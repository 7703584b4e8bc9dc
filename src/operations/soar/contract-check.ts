import * as z from "zod";
import type { Frontend } from "../../gate/frontend.ts";
import { defineOperation, type Operation } from "../../gate/operation.ts";
import { ExitCode } from "../../platform/errors.ts";
import { connectSoar, type Fields } from "../../soar/client.ts";
import type { ProbeResult } from "../../soar/contract/probe.ts";
import { words } from "../soar-fields.ts";

export default defineOperation({
  name: "soar_check_contract",
  description:
    "Call the SOAR tools on your instance, and report where it differs from what soarctl expects. " +
    "It only reads, unless given --writes. It never runs, imports or activates anything.",
  toolset: "soar-admin",
  effect: "act",
  shellOnly: true,
  input: z.object({
    writes: z.boolean().default(false).describe("Also create, edit and delete one container and one custom list."),
    label: words.optional().describe("The label of that container, which must exist. By default, the test label."),
  }),
  command: { words: "soar contract check", examples: ["", "--writes --label test"] },

  async resolve(input, context) {
    const soar = await connectSoar(context);
    // One clear error, not the same one from every probe.
    const { version } = await soar.get("version");
    const label = input.label ?? soar.settings.test_container_label;
    return {
      soar,
      version,
      label,
      acts: ["delete" as const],
      dryRun: !input.writes,
      confirm: "this check writes to SOAR",
      preview: [
        `On ${soar.url}, create a container with the label ${label} and a custom list, edit both, and delete both.`,
      ],
    };
  },

  async run({ writes }, context, { soar, version, label }) {
    const [{ prober }, { probeReads }, { probeWrites }] = await Promise.all([
      import("../../soar/contract/probe.ts"),
      import("../../soar/contract/reads.ts"),
      import("../../soar/contract/writes.ts"),
    ]);
    const tools = await context.gate.operations();
    const results: ProbeResult[] = [];
    // The person has agreed to the whole check, its deletions included.
    const frontend: Frontend = { ...context, remark() {}, progress() {}, ask: async () => writes };
    const probe = prober(async (name: string, input: Fields) => {
      context.progress(results.length, undefined, name);
      return (await context.gate.call(tools.find((tool) => tool.name === name) as Operation, input, frontend)).result;
    }, results);
    await probeReads(probe);
    const leftBehind = writes ? await probeWrites(probe, label, soar.settings.test_container_name_prefix) : [];
    return { url: soar.url, version, calls: results, left_behind: leftBehind };
  },

  text({ url, version, calls, left_behind }, style) {
    const tally = (["same", "differs", "skipped"] as const).map(
      (status) => `${status}: ${calls.filter((call) => call.status === status).length}`,
    );
    return [
      ...calls.flatMap(({ tool, status, notes }) =>
        notes.map((note) => `${(status === "differs" ? style.bad : style.dim)(status)}  ${tool}  ${note}`),
      ),
      ...left_behind.map((what) => style.warn(`Could not delete ${what}. Delete it in SOAR.`)),
      `SOAR ${version} at ${url}, ${calls.length} calls. ${tally.join(", ")}.`,
    ].join("\n");
  },
  exitCode: ({ calls, left_behind }) =>
    left_behind.length > 0 || calls.some(({ status }) => status === "differs") ? ExitCode.no : ExitCode.ok,
});
