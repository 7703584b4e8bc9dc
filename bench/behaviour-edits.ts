// Edits to a playbook's Python that are meant to change what it does. The seed picks one of the places that fit.
import { splitAtFunctions } from "../src/languages/python/outline.ts";
import { blockFunctionsOf } from "../src/run/program.ts";
import { reachableBlocks } from "../src/testing/coverage.ts";

type Edit = (python: string, seed: number) => { python: string; line: number } | undefined;

/** The text with blanks for what no run can reach: comments, and blocks that nothing leads to. */
function liveText(python: string): string {
  const functions = blockFunctionsOf(python);
  const reachable = reachableBlocks({ kind: "playbook", name: "", file: "", python, functions });
  const live = new Set(["on_start", "on_finish", ...reachable.map(({ block }) => block)]);
  const blank = (text: string) => text.replace(/./g, " ");
  return splitAtFunctions(python, () => true)
    .map(({ name, text }) => (live.has(functions[name]?.block ?? "") ? text : blank(text)))
    .join("")
    .replace(/^ *#.*|conditions_dps=\[[\s\S]*?\n {8}\]/gm, blank);
}

const replacing =
  (pattern: RegExp, replacement: (found: string) => string): Edit =>
  (python, seed) => {
    const places = [...liveText(python).matchAll(pattern)];
    const place = places[seed % places.length];
    if (!place) return undefined;
    const before = python.slice(0, place.index);
    return {
      python: before + replacement(place[0]) + python.slice(place.index + place[0].length),
      line: before.split("\n").length,
    };
  };

const OPPOSITES: Record<string, string> = {
  "==": "!=",
  "!=": "==",
  in: "not in",
  "not in": "in",
  "<": ">=",
  ">": "<=",
  "<=": ">",
  ">=": "<",
};
const opposite = (operator: string) => OPPOSITES[operator] as string;

export const BEHAVIOUR_EDITS: Record<string, Edit> = {
  asset: replacing(/(?<=assets=\[")/g, () => "planted_"),
  action: replacing(/(?<=phantom\.act\(")/g, () => "planted "),
  parameter: replacing(/(?<=^ +"(?!context")\w+": )[\w"].*(?=,$)/gm, () => '"planted"'),
  operator: replacing(/(?<=^ {12}\[.*, ")(==|!=|(not )?in|[<>]=?)(?=", )/gm, opposite),
  limit: replacing(/(?<=^ {12}\[.*, ")[<>]=?(?=", )/gm, (found) =>
    found.length === 1 ? `${found}=` : found.charAt(0),
  ),
  "compared value": replacing(/(?<=^ {12}\[.*, "[=!]=", ")(?="\]|\w[^:]*"\])/gm, () => "planted"),
  "and for or": replacing(/(?<=logical_operator=")(and|or)/g, (found) => (found === "or" ? "and" : "or")),
  "dropped call": replacing(/(?<=^ +)\w+\((action=action, .*|container=container)\)$/gm, () => "pass"),
  "dropped callback": replacing(/, callback=\w+/g, () => ""),
  template: replacing(/(?<=(template|message) = """)/g, () => "planted "),
  datapath: replacing(/(?<=collect2\(.*datapath=\["[^"]*)(?=")/g, () => "_planted"),
  "dropped change to the case": replacing(
    /(?<=^ +)phantom\.(set_\w+|comment|add_note|pin|add_tags|promote)\(.*\)$/gm,
    () => "pass",
  ),
  "test in custom code": replacing(/(?<=^ +(el)?if [^#\n]* )(==|!=)(?= )/gm, opposite),
};
