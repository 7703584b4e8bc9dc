import * as z from "zod";
import { defineOperation } from "../gate/operation.ts";
import { holdsRedaction, REDACTED } from "../gate/redact.ts";
import { ExitCode, InputError } from "../platform/errors.ts";
import { type Style, table } from "../platform/terminal.ts";
import { count } from "../platform/text.ts";
import { withRunner } from "../run/with-runner.ts";
import type { ProbeAnswer } from "../testing/record/probe.ts";
import type { Recorded } from "../testing/record/record.ts";
import type { RecordContext } from "../testing/record/recording.ts";

const input = z.object({
  run_id: z.int().positive().optional().describe("A playbook run that has ended."),
  container: z.int().positive().optional().describe("In place of a run: take only this container and its artifacts."),
  playbook: z.string().optional().describe("The playbook's file. By default, the one of its name below this folder."),
  out: z.string().optional().describe("The .yaml file to write, or its folder. By default, beside the playbook."),
});

export default defineOperation({
  name: "soar_record_test",
  description:
    "Write a redacted test from a run on an instance. It replays the run offline, and says where the simulation differed. It replaces no file.",
  toolset: "ship",
  effect: "read",
  writesFiles: true,
  runningFields: ["run_id"],
  untrusted: true,
  input,
  command: {
    words: "test record",
    positionals: ["run_id"],
    examples: ["2", "--container 1 --out reported-email.yaml"],
  },

  async run({ run_id, container, ...options }, gated) {
    const { recordContainer, recordRun } = await import("../testing/record/record.ts");
    const context: RecordContext = { ...gated, isRedacted: holdsRedaction };
    if (container !== undefined && run_id === undefined) return recordContainer(container, options, context);
    if (container !== undefined || run_id === undefined) throw new InputError("Give either a run's id or a container.");
    return withRunner(gated, (runner) => recordRun(run_id, options, runner, context));
  },
  text: recordedText,
  exitCode: (recorded) => (differs(recorded) ? ExitCode.no : ExitCode.ok),
});

const isWrong = ({ soar, simulation }: ProbeAnswer) => soar !== simulation;

function differs({ differences = [], probe = [] }: Recorded): boolean {
  return differences.length > 0 || probe.some(isWrong);
}

function recordedText(recorded: Recorded, style: Style): string {
  const { path, redacted, differences, assumed = [], probe, notes } = recorded;
  const part = (title: string, lines: string[]) =>
    lines.length > 0 ? ["", title, ...lines.map((line) => `  ${line}`)] : [];
  const both = (title: string, { soar, simulation }: Pick<ProbeAnswer, "soar" | "simulation">) => [
    title,
    ...table([
      ["  SOAR", soar],
      ["  simulation", simulation],
    ]),
  ];
  const wrong = probe?.filter(isWrong) ?? [];
  return [
    `${path}: written${redacted ? `, with secrets replaced by ${REDACTED}` : ""}`,
    ...(differences && !differs(recorded) ? [style.good("The simulation did as SOAR did.")] : []),
    ...part(style.bad("The simulation differed"), differences?.flatMap((one) => both(one.at, one)) ?? []),
    ...part("Guesses about SOAR that it rested on", differences?.length ? assumed : []),
    ...(probe
      ? [
          "",
          `The probe got ${count(probe.length, "answer")}, and the simulation gave the same for ${probe.length - wrong.length}.`,
        ]
      : []),
    ...part(
      style.bad("Guesses that were wrong"),
      wrong.flatMap((one) => [
        `${one.guess}${one.assumption ? `: ${one.assumption}` : ""}`,
        ...both(one.question, one).map((line) => `  ${line}`),
      ]),
    ),
    ...part("Notes", notes),
  ].join("\n");
}
