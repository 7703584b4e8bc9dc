import * as z from "zod";
import { type Context, defineOperation, type Operation } from "../../gate/operation.ts";
import { runSecurityChecks } from "../../gate/security-checks.ts";
import { ExitCode } from "../../platform/errors.ts";
import { type Style, table } from "../../platform/terminal.ts";
import { count } from "../../platform/text.ts";
import { VERSION } from "../../platform/version.ts";
import { type DoctorCheck, examineSoar } from "../../ship/doctor-checks.ts";

async function diagnose(context: Context) {
  const { gate } = context;
  const [{ checks, settings, ...instance }, governance] = await Promise.all([examineSoar(context), gate.governance()]);
  const { flags, ...posture } = await runSecurityChecks(governance, {
    mode: (context.shell ? governance.settings.mode : gate.permissions.mode) ?? "readonly",
    verifiesTls: settings?.verifiesTls ?? true,
    hasTestHarness: settings?.hasTestHarness ?? false,
  });
  const raised = flags.map(
    ({ flag, severity, message, next }): DoctorCheck => ({
      area: "posture",
      code: flag,
      status: severity,
      message,
      next,
    }),
  );
  const state = `Assistants get the ${posture.mode} mode, with ${count(posture.held_actions, "call")} held for approval.`;
  const all: DoctorCheck[] = [...checks, { area: "posture", code: "mode", status: "ok", message: state }, ...raised];
  const tools = context.shell
    ? undefined
    : (await governance.host?.operations())?.filter((one) => !one.prompt && !one.resource && !gate.whyNotWritable(one));
  return {
    ok: all.every(({ status }) => status !== "error"),
    version: VERSION,
    ...instance,
    ...posture,
    enabled_tools: tools?.length,
    checks: all,
  };
}

function diagnosisText({ version, checks }: Awaited<ReturnType<typeof diagnose>>, style: Style): string {
  const paint = { ok: style.good, notice: style.dim, warning: style.warn, error: style.bad };
  const rows = checks.flatMap(({ area, status, message, next }) => [
    [area, paint[status](status.padEnd("warning".length)), message],
    ...(next ? [["", paint[status](" ".repeat("warning".length)), next]] : []),
  ]);
  return [style.bold(`soarctl ${version}`), ...table(rows.map(([area = "", ...rest]) => [area, rest.join("  ")]))].join(
    "\n",
  );
}

export const diagnosis = defineOperation({
  name: "soar_diagnose",
  description:
    "Check the connection to SOAR, its certificate, the account's permissions and this set-up's safety, each with a next step.",
  toolset: "ship",
  effect: "read",
  byDefault: true,
  input: z.object({}),
  command: { words: "soar system diagnose", examples: [""] },
  run: (_, context) => diagnose(context),
  text: diagnosisText,
  exitCode: ({ ok }) => (ok ? ExitCode.ok : ExitCode.outside),
});

export default {
  ...diagnosis,
  name: "doctor",
  shellOnly: true,
  command: { words: "doctor", examples: ["", "--instance prod"] },
} satisfies Operation;
