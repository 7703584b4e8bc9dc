// The option of `test` that saves tests before it runs them.
import * as z from "zod";
import type { Context } from "../../gate/operation.ts";
import { InputError } from "../../platform/errors.ts";
import { hint, reworded } from "../../platform/hint.ts";
import type { Runner } from "../../run/runner.ts";
import type { SavedTest } from "../../testing/save-tests.ts";
import { mapping, typedOf } from "../typed-input.ts";

export const SAVING = {
  save: z
    .union([z.string(), mapping, z.array(mapping)])
    .optional()
    .describe(
      "First save these tests of one playbook: a list of {name, given, expect}, as YAML, a file or -. Each replaces the test of its name.",
    ),
};

type Options = z.output<z.ZodObject<typeof SAVING>> & { paths: string[]; timeout: number };

/** With these, what was saved might not be run, or would be saved again and again. */
const NOT_WITH_SAVE = ["name", "since", "shard", "watch"];

export async function saveGiven(options: Options, runner: Runner, context: Context): Promise<SavedTest[] | undefined> {
  const { save, paths, timeout } = options;
  if (save === undefined) return undefined;
  const [stray] = Object.entries(options).find(([field, value]) => value && NOT_WITH_SAVE.includes(field)) ?? [];
  if (stray) throw new InputError(reworded(`--${stray} does not go with --save.`));
  const [path, another] = paths;
  if (path === undefined || another !== undefined)
    throw new InputError(hint`With --save, give the path of one playbook, or of one of its test files.`);
  const { readScenarioText } = await import("../../run/scenario-text.ts");
  const { saveTests } = await import("../../testing/save-tests.ts");
  return saveTests(path, await typedOf(save, "save", context, readScenarioText), runner, context, timeout);
}

export function savedLines(saved: SavedTest[] = []): string {
  const lines = saved.map(({ name, file, replaced, shared }) => {
    const alsoGiven = shared.length > 0 ? `; it is also given the file's ${shared.join(", ")}` : "";
    return `${file}: ${replaced ? "replaced" : "added"} "${name}"${alsoGiven}\n`;
  });
  return lines.join("");
}
