// Whether a saved function does what the compiler's does, whatever its variables, quotes and layout.
import { readPython } from "../../languages/python/read.ts";
import { Foreign } from "./expressions.ts";
import { type Meaning, meaningOf } from "./function-meaning.ts";
import { type Mismatch, Mismatches } from "./mismatches.ts";
import { sameCase, type Term, word } from "./terms.ts";

/** What would be lost if our text took the place of a saved function that does the same as far as we can tell. */
export interface KnowsBetter {
  /** The custom code needs them, and only the saved function has them. */
  variables: string[];
  /** One side reads them, and the other takes them for text. */
  datapaths: string[];
}

export interface FunctionComparison {
  mismatches: Mismatch[];
  knowsBetter?: KnowsBetter;
  /** Absent if the saved function holds code that no editor writes. */
  saved?: Meaning;
}

/** SOAR may pass this many of a callback's arguments by position. */
const BY_POSITION = 5;
/** Later editors name these, and earlier ones leave them to `**kwargs`. */
const LATE_PARAMETERS = ["custom_function", "loop_state_json"];

/** In both texts, `CUSTOM_CODE` is called in place of `customCode`. */
export function compareFunctions(generated: string, saved: string, customCode: string): FunctionComparison {
  const namesIn = (code: string) => new Set(readPython(code).names.map(({ name }) => name));
  const [named, inOurs, inTheirs] = [customCode, generated, saved].map(namesIn) as [
    Set<string>,
    Set<string>,
    Set<string>,
  ];
  const tracked = new Set([...named].filter((name) => inOurs.has(name) && inTheirs.has(name)));
  let ours: Meaning;
  let theirs: Meaning;
  let asText: Set<string>;
  try {
    const read = (python: string, asText = new Set<string>()) =>
      meaningOf(python, { named, tracked, asText, isSaved: python === saved });
    [ours, theirs] = [read(generated), read(saved)];
    // Editors differ in which values they know as datapaths. Either way, the Python has what the graph has there.
    asText = new Set([...readOnlyBy(ours, theirs), ...readOnlyBy(theirs, ours)]);
    if (asText.size > 0) [ours, theirs] = [read(generated, asText), read(saved, asText)];
  } catch (error) {
    if (!(error instanceof Foreign)) throw error;
    return {
      mismatches: [{ subject: "code that no editor writes", python: error.message.trim().split("\n", 1)[0] }],
    };
  }

  const mismatches = new Mismatches(asText);
  // A fault in one of these usually shows in the later ones too, so only the first that finds any is reported.
  for (const look of [inSteps, inSignature, inReads, inVariables])
    if (mismatches.found.length === 0) look(ours, theirs, mismatches, named);
  const variables = [...theirs.given.keys()].filter((name) => !ours.given.has(name));
  return {
    mismatches: mismatches.found,
    knowsBetter: variables.length + asText.size > 0 ? { variables, datapaths: [...asText] } : undefined,
    saved: theirs,
  };
}

/** The datapaths that one side reads, and that the other has as plain text. */
function readOnlyBy(reader: Meaning, other: Meaning): string[] {
  const texts = textsIn([...other.steps, ...other.assigned]);
  return [...reader.reading.datapaths].filter(
    (datapath) => texts.has(datapath) && !other.reading.datapaths.has(datapath),
  );
}

function textsIn(terms: Term[]): Set<string> {
  const all = new Set(terms);
  for (const { kind, parts } of all) if (kind !== "rows") for (const part of parts.values()) all.add(part);
  return new Set([...all].flatMap(({ kind, value }) => (kind === "text" ? value : [])));
}

function inSteps(ours: Meaning, theirs: Meaning, mismatches: Mismatches): void {
  mismatches.inSteps(ours.steps, theirs.steps);
}

function inSignature(
  { parameters: ours }: Meaning,
  { parameters: theirs }: Meaning,
  mismatches: Mismatches,
  named: Set<string>,
): void {
  const spelt = (name: string, fallback: Term | undefined) => word(fallback ? `${name}=${fallback.value}` : name);
  const theirNames = [...theirs.keys()];
  for (const [at, [name, fallback]] of [...ours].entries()) {
    const isAbsent = !theirs.has(name) && LATE_PARAMETERS.includes(name) && !named.has(name);
    const other = at < BY_POSITION ? theirNames[at] : theirs.has(name) ? name : undefined;
    const [wanted, found] = [spelt(name, fallback), other === undefined ? undefined : spelt(other, theirs.get(other))];
    if (!isAbsent && wanted.key !== found?.key) mismatches.add("the function's parameters", wanted, found);
  }
  for (const [name, fallback] of theirs) {
    // A further keyword is harmless, unless it is how a value gets to the custom code.
    const isHarmless = name.startsWith("*") || (fallback && (fallback.value === "None" || !named.has(name)));
    if (!ours.has(name) && !isHarmless) mismatches.add("the function's parameters", undefined, spelt(name, fallback));
  }
}

/** A further datapath can add rows, even if nothing uses its values. */
function inReads(ours: Meaning, theirs: Meaning, mismatches: Mismatches): void {
  const known = new Set([...ours.reading.datapaths].map(sameCase));
  mismatches.addAll(
    "what it reads",
    [],
    [...theirs.reading.datapaths].filter((datapath) => !known.has(sameCase(datapath))).map(word),
  );
}

/** What is left for the custom code to use. */
function inVariables(ours: Meaning, theirs: Meaning, mismatches: Mismatches): void {
  for (const [name, value] of ours.given) {
    const other = theirs.given.get(name);
    if (other) mismatches.compare(`the variable ${name}`, value, other);
    else mismatches.add("the variables that the custom code uses", word(name), undefined);
  }
  // Only some editors fetch the datapaths of a template, which SOAR reads by itself.
  const inTemplates = textsIn(ours.steps);
  const isFetch = ({ kind, value }: Term) =>
    kind === "rows" || (kind !== "word" && value.includes(":") && inTemplates.has(value));
  const onlyIn = (side: Meaning, other: Meaning) => {
    const shared = new Set(other.assigned.map((value) => mismatches.keyOf(value)));
    return side.unused.filter((value) => !isFetch(value) && !shared.has(mismatches.keyOf(value)));
  };
  mismatches.addAll("the values that it prepares", onlyIn(ours, theirs), onlyIn(theirs, ours));
}
