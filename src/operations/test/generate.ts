// The options of `test` that write tests in place of running them.
import * as z from "zod";
import type { Context } from "../../gate/operation.ts";
import { InputError } from "../../platform/errors.ts";
import { hint, reworded } from "../../platform/hint.ts";
import type { Style } from "../../platform/terminal.ts";
import { count, shorten } from "../../platform/text.ts";
import type { Batch } from "../../project/batch.ts";
import type { Runner } from "../../run/runner.ts";
import { unreached } from "../../testing/generate/unreached.ts";
import type { Outcome } from "../../testing/generate/write-tests.ts";
import { batchText, refusedLine } from "../batch.ts";

export const WRITING = {
  generate: z
    .boolean()
    .optional()
    .describe("Write tests that take every branch of these playbooks, as NAME.test.yaml."),
  out: z
    .string()
    .optional()
    .describe("A .html file for a page of the results; with generate, the folder for the tests."),
  catalogue: z.string().optional().describe("Shape generated data by this file of `soar catalogue save`."),
  update: z.boolean().optional().describe("Accept a change: write again the generated tests that fail."),
};

type Options = z.output<z.ZodObject<typeof WRITING>> & { paths: string[]; timeout: number; format: string };

export const writesTests = ({ generate, update, catalogue }: Options) =>
  Boolean(generate || update || catalogue !== undefined);

export async function writeTests(options: Options, runner: Runner, context: Context): Promise<Batch<Outcome>> {
  const { generate, update, out, catalogue, paths, timeout, format, ...rest } = options;
  if (!generate && !update) throw new InputError(hint`--catalogue goes with --generate or --update.`);
  if (out !== undefined && !generate) throw new InputError(hint`--out does not go with --update.`);
  const others = { ...rest, update: generate && update, format: format !== "text" };
  const [stray] = Object.entries(others).find(([, value]) => value !== undefined && value !== false) ?? [];
  if (stray)
    throw new InputError(
      reworded(`--${stray.replace("_", "-")} does not go with --${generate ? "generate" : "update"}.`),
    );
  const { TestWriter } = await import("../../testing/generate/write-tests.ts");
  const instance =
    catalogue === undefined
      ? undefined
      : await (await import("../../ship/live-rules.ts")).liveInstance(context, { paths, catalogue });
  const writer = new TestWriter(runner, context, timeout, instance);
  const batch = await (generate ? writer.generate(paths, out) : writer.update(paths));
  // An assistant may have no other way to read what the tests assert.
  const [only, another] = batch.playbooks.filter((entry) => entry.status === "written");
  if (only && !another && !context.shell) only.text = firstTests(context.workspace.read(only.file).toString());
  return batch;
}

const SHOWN_CHARACTERS = 12_000;

/** Cut at the end of a line, so that no value is shown in part. */
function firstTests(text: string): string {
  if (text.length <= SHOWN_CHARACTERS) return text;
  const end = text.lastIndexOf("\n", SHOWN_CHARACTERS) + 1;
  return `${text.slice(0, end)}# The file has ${count(text.slice(end).split("\n").length - 1, "more line")}.\n`;
}

export function writtenTestsText(batch: Batch<Outcome>, style: Style): string {
  return batchText(batch, style, (entry) => {
    if (entry.status === "refused") return [refusedLine(entry, style)];
    if (entry.status === "unchanged") return [];
    const { file, tests, coverage, text } = entry;
    const shares = (["blocks", "branches"] as const).flatMap((kind) =>
      coverage[kind].total > 0 ? `${coverage[kind].covered} of ${coverage[kind].total} ${kind}` : [],
    );
    const missed = unreached(coverage).join(", ");
    return [
      `${file}: ${style.good("written")}, ${[count(tests.length, "test"), ...shares].join(", ")}`,
      ...(missed ? [style.dim(`  not reached: ${shorten(missed, 300)}`)] : []),
      ...(text ? ["", ...text.split("\n")] : []),
    ];
  });
}
