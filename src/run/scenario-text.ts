// Scenarios as people write them, in YAML or JSON.
import { readTyped, type Typed } from "../author/yaml.ts";

const DECIMAL = /^-?(0|[1-9]\d{0,14})(\.\d+)?(e[-+]?\d{1,2})?$/i;

/** A spec keeps `7.50` as text for the sake of versions. In an action's data it is a number. */
export function readScenarioText(text: string, file: string): Typed {
  return readTyped(text, file, DECIMAL);
}
