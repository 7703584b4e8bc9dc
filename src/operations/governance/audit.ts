import { existsSync } from "node:fs";
import * as z from "zod";
import { AuditFile } from "../../gate/audit/file.ts";
import { latestRecords, verifyAudit } from "../../gate/audit/read.ts";
import { placesOfGuards } from "../../gate/guards.ts";
import { type Context, defineOperation } from "../../gate/operation.ts";
import { ExitCode, InputError } from "../../platform/errors.ts";
import { table } from "../../platform/terminal.ts";
import { count, shorten } from "../../platform/text.ts";

const file = z.string().optional().describe("The log, if it is not the usual one.");

async function logAt(path: string | undefined, { gate }: Context): Promise<AuditFile> {
  if (path === undefined) return (await gate.governance()).audit.file;
  const log = new AuditFile(path, Number.POSITIVE_INFINITY);
  if (!existsSync(path) && log.rotatedFiles().length === 0) throw new InputError(`${path}: no such file.`);
  return log;
}

async function logsOfGuards(path: string | undefined, { gate }: Context): Promise<string[]> {
  return path === undefined ? placesOfGuards("audit_file", (await gate.governance()).settings) : [];
}

const show = defineOperation({
  name: "audit_show",
  description: "Show the latest records of the audit log, with those of your guards.",
  toolset: "governance",
  effect: "read-files",
  shellOnly: true,
  input: z.object({
    limit: z.int().positive().default(50).describe("How many."),
    tool: z.string().optional().describe("Only this tool's."),
    caller: z.string().optional().describe("Only those of this token id, person or agent."),
    decision: z.string().optional().describe("Only those with this decision, such as denied or held."),
    event: z.string().optional().describe("Only those of this kind, such as intent or alert."),
    file,
  }),
  command: { words: "audit show", examples: ["--decision denied", "--tool soar_run_playbook --json"] },
  async run({ limit, caller, file, ...exact }, context) {
    const latestIn = async (guard_log?: string) => {
      const log = await logAt(guard_log ?? file, context);
      const { records, damaged } = await latestRecords(log, limit, exact, caller);
      if (damaged > 0)
        context.remark(`${log.path}: ${count(damaged, "damaged line")} left out. See \`soarctl audit verify\`.`);
      return records.map((record) => Object.assign(record, { guard_log }));
    };
    const logs = await Promise.all([undefined, ...(await logsOfGuards(file, context))].map(latestIn));
    const records = logs.flat();
    // One log keeps its own order, whatever its clock did.
    if (logs.length > 1) records.sort((a, b) => a.time.localeCompare(b.time));
    return { records: records.slice(-limit) };
  },
  text({ records }) {
    if (records.length === 0) return "There are no such records.";
    const rows = records.map(
      ({ guard_log, seq, time, event, caller, by, tool = "", decision, outcome, reason = "" }) => [
        guard_log ? `guard ${seq}` : String(seq),
        time,
        event,
        String(caller?.agent ?? caller?.person ?? caller?.id ?? by ?? ""),
        tool,
        outcome ?? decision ?? "",
        shorten(reason, 80),
      ],
    );
    return table([["SEQ", "TIME", "EVENT", "WHO", "TOOL", "RESULT", "REASON"], ...rows]).join("\n");
  },
});

const verify = defineOperation({
  name: "audit_verify",
  description: "Check the audit log's hash chain for edited, removed and reordered records.",
  toolset: "governance",
  effect: "read-files",
  shellOnly: true,
  input: z.object({
    from: z.int().positive().default(1).describe("The first record to expect, if older files have been archived."),
    file,
  }),
  command: { words: "audit verify", examples: [""] },
  async run({ from, file }, context) {
    for (const log of await logsOfGuards(file, context))
      context.remark(`A guard's log has a chain of its own. Check it with --file "${log}".`);
    return verifyAudit(await logAt(file, context), from);
  },
  text: ({ status, records, head, problems }, style) =>
    status === "intact"
      ? `${style.good("intact")}: ${count(records, "record")}${records > 0 ? `, ending in ${head.hash}` : ""}`
      : [...problems, style.bad("broken")].join("\n"),
  exitCode: ({ status }) => (status === "intact" ? ExitCode.ok : ExitCode.no),
});

export default [show, verify];
