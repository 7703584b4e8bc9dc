// The scenario that a run is given, from a file or as a value.
import { checked, type Mistake, Mistakes } from "../author/mistakes.ts";
import type { Typed } from "../author/yaml.ts";
import { describeError } from "../platform/errors.ts";
import type { JsonObject } from "../platform/json.ts";
import { decodeText } from "../platform/text.ts";
import { type Scenario, scenario } from "../run/scenario.ts";
import type { SourceContext } from "../sources/context.ts";

export interface Given {
  scenario: Scenario;
  /** Words the mistakes that only running shows, by file and line. */
  describe(mistakes: Mistake[]): string;
}

export async function readGiven(source: string | JsonObject | undefined, context: SourceContext): Promise<Given> {
  const { value, byLine }: Pick<Typed, "value" | "byLine"> =
    typeof source === "string" ? await readFile(source, context) : { value: source, byLine: (work) => work() };
  const describe = (mistakes: Mistake[]) => {
    try {
      return byLine(() => {
        throw new Mistakes(mistakes);
      });
    } catch (error) {
      return describeError(error);
    }
  };
  return { scenario: byLine(() => checked(scenario, value ?? {})), describe };
}

async function readFile(file: string, context: SourceContext): Promise<Typed> {
  const { readScenarioText } = await import("../run/scenario-text.ts");
  const text = decodeText(file === "-" ? await context.readStdin() : context.workspace.read(file), file);
  // Every key is optional, so an empty file is a scenario too.
  return readScenarioText(text.trim() === "" ? "{}" : text, file);
}
