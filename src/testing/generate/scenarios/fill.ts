// Gives a scenario the data that its run looked for and did not find.
import type { Code } from "../../../run/program.ts";
import type { Prompt } from "../../../run/result.ts";
import type { Scenario } from "../../../run/scenario.ts";
import { dictOf, isNone, listOf, str } from "../../../run/soar/values.ts";
import type { Use } from "./code-reader.ts";
import type { FunctionUses } from "./code-uses.ts";
import { type Declarations, declaredValue } from "./declared.ts";
import { type Path, withDefault } from "./paths.ts";
import { numberFor, sampleFor } from "./samples.ts";
import { addressOf, labelIn, type Trial } from "./trial.ts";

/** What is known of a playbook before it has run. */
export interface Subject extends Declarations {
  code: Code;
  functions: FunctionUses[];
  inputs: DeclaredInput[];
}

export interface DeclaredInput {
  name: string;
  /** Its "contains" types. */
  types: string[];
  /** For a custom function. */
  isList?: boolean;
}

export interface PlacedUse extends Omit<Use, "source"> {
  path: Path;
  block: string;
  lines?: FunctionUses["lines"];
}

const MISSING_LIST = /There is no custom list "(.*)"/;
const TIME_PARTS: Record<string, string> = {
  ...{ Y: "2026", y: "26", m: "12", d: "15", H: "08", I: "08", M: "30", S: "00", f: "000000" },
  ...{ z: "+0000", Z: "UTC", p: "AM", b: "Dec", B: "December", a: "Tue", A: "Tuesday" },
};

/** What the code of the blocks that ran does with the scenario's data. */
export function placedUses(trial: Trial, { code, functions }: Subject): PlacedUse[] {
  return functions.flatMap(({ name, lines, uses }) => {
    const block = code.functions[name]?.block ?? name;
    if (block !== code.name && !trial.run.blocks.includes(block)) return [];
    return uses.flatMap(({ source, ...use }) =>
      trial.pathsOf(source, block).map((path) => ({ ...use, path, block, lines })),
    );
  });
}

export function filled(trial: Trial, subject: Subject): Scenario {
  let scenario = withAnswers(trial, subject);
  const give = (path: Path, valueFor: (row: number) => unknown) => {
    scenario = withDefault(scenario, path, valueFor);
  };
  const uses = placedUses(trial, subject);
  const wanted = uses.map(({ path }) => path).filter((path) => !hasOwnValue(trial, path));
  for (const { name, isList } of subject.inputs) if (isList) wanted.push(["inputs", name, "*"]);
  for (const { datapath, values, count } of trial.readings()) {
    const path = trial.pathOf(datapath);
    if (count === 0 && /(^|:)artifact:/.test(datapath)) give(["artifacts", "*", "name"], () => "Event");
    if (labelIn(datapath)) give(["artifacts", "*", "label"], () => labelIn(datapath));
    if (!path || hasOwnValue(trial, path)) continue;
    // A function that gave nothing for our data is mocked, so that the blocks after it have something to work on.
    if (trial.isReal(path) && values.every(isNone)) give(path.slice(0, 2), () => ({}));
    wanted.push(path);
  }
  // The longest go first, since a value that is read whole and in parts must have those parts.
  for (const path of wanted.toSorted((a, b) => b.length - a.length)) {
    const mock = path[0] === "mocks" ? dictOf(scenario.mocks?.[path[1] ?? ""]) : {};
    if (trial.isReal(path) && !scenario.mocks?.[path[1] ?? ""]) continue;
    if (mock.timeout || (mock.status === "failed" && path[2] !== "message")) continue;
    const needs = uses.find((use) => use.needs && String(use.path) === String(path))?.needs;
    const types = subject.inputs.find(({ name }) => path[0] === "inputs" && name === path[1])?.types;
    give(path, (row) => declaredValue(path, row, needs, subject) ?? valueFor(path, row, needs, types));
  }
  return scenario;
}

/** Whether SOAR gives it a value by itself. */
function hasOwnValue({ run }: Trial, path: Path): boolean {
  const [field, key = "", part = ""] = path;
  if (field === "mocks") return part === "status";
  if (field === "artifacts") return path.length === 3 && /^(label|severity|container.*|.*_time)$/.test(String(part));
  return (
    field === "container" &&
    path.length <= 2 &&
    (key === "" || ![null, undefined, ""].includes(run.container[key] as never))
  );
}

function valueFor(path: Path, row: number, needs: Use["needs"], types?: string[]): unknown {
  const [field, , part] = path;
  const isWhole =
    path.length === 3 && /^(data|summary|cef|cef_types|json)$/.test(String(part)) && field !== "container";
  if (needs === "mapping" || isWhole || String(path.slice(2)) === "data,*") return { key: sampleFor(path, row) };
  if (path.at(-1) === "tags") return ["tag"];
  if (needs === "number") return numberFor(path, row);
  if (needs === "json") return '{"key": "value"}';
  if (typeof needs === "object") return needs.time.replace(/%(\w)/g, (_, part) => TIME_PARTS[part] ?? "01");
  const sample = sampleFor(path, row, types);
  return needs === "text" || part === "message" ? String(sample) : sample;
}

/** Mocks for prompts, children, requests and functions that raise, and the lists that were missed. */
function withAnswers(trial: Trial, { functions, code }: Subject): Scenario {
  const { run, calls } = trial;
  let { scenario } = trial;
  const give = (path: Path, value: unknown) => {
    scenario = withDefault(scenario, path, () => value);
  };
  for (const [block, kind] of calls) {
    // A child has tests of its own, and a mock lets its outputs be chosen.
    if (kind === "playbook") give(["mocks", block], {});
    if (kind === "function" && run.exception?.block === block && run.exception.file !== code.file)
      give(["mocks", block], {});
  }
  for (const { block, questions, playbook } of run.prompts) {
    if (playbook !== code.name || dictOf(scenario.mocks?.[block]).timeout) continue;
    give(["mocks", block], {});
    for (const [at, question] of questions.entries())
      give(["mocks", block, "answers", at], choicesOf(question)[0] ?? `answer ${at + 1}`);
  }
  for (const { text } of trial.events("warning")) {
    const name = MISSING_LIST.exec(text)?.[1];
    if (name) give(["lists", name], [["first", "second", "third"]]);
  }
  for (const { block, method, url: whole, origin, status } of trial.events("request")) {
    const url = addressOf(whole);
    const isRead = functions.some(({ name, uses }) => name === block && uses.some(({ source }) => source.isResponse));
    const isMocked = scenario.http?.some((mock) => mock.method === method && mock.url === url);
    if (origin === "made-up" && (isRead || status === null) && !isMocked && /^https?:\/\//.test(url))
      scenario = { ...scenario, http: [...(scenario.http ?? []), { method, url, json: {} }] };
  }
  return scenario;
}

/** What can be answered. Empty for free text. */
export function choicesOf({ options }: Prompt["questions"][number]): string[] {
  const { type, choices, min = 1, max = 100 } = dictOf(options);
  return (type === "range" ? [min, max] : listOf(choices)).map(str);
}
