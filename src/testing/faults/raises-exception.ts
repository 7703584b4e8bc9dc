// An exception is a fault if no data of ours can be its cause, or if one mishap turns a line that worked into it.
import { CONTAINER_FIELDS } from "../../lint/datapath-spelling.ts";
import { nearest, shorten } from "../../platform/text.ts";
import type { Exception, Reading } from "../../run/result.ts";
import { outputsAt } from "../generate/scenarios/declared.ts";
import { placedUses } from "../generate/scenarios/fill.ts";
import { valuesAt } from "../generate/scenarios/paths.ts";
import type { BlockEvent, Trial } from "../generate/scenarios/trial.ts";
import { followsMadeUpRequest, restsOnStaleMock, skippedProducer, textOf } from "./evidence.ts";
import { EMPTY_DATAPATH, type Fault, type Mishap } from "./fault.ts";
import type { Survey } from "./survey.ts";
import { isContainerField, isUnavoidable, unknownFieldIn } from "./unavoidable.ts";

type Raised = BlockEvent<"exception">;

/** Mistakes in names and calls. */
const WHATEVER_THE_DATA =
  /^(NameError|ImportError|ModuleNotFoundError|(re\.)?PatternError): |^AttributeError: (module|type object|'(builtin_)?function\w*' object) |^TypeError: .*(positional argument|keyword argument|is not callable|is not JSON serializable|'(dict_\w+|map|filter|zip|set|\w*function\w*)' object is not subscriptable|must be a sequence|collect2 cannot)|^RuntimeError: (collect2 cannot|dictionary changed)|^IndexError: Replacement index|^ValueError: Single '[{}]'/;
/** A column, taken for one of its values. */
const LIST_AS_VALUE = /'list' object has no attribute|\bnot ["']?list\b|got 'list'|list indices must be .* not str/;
const LOOP_OVER_IT = "a datapath gives a list of values, so loop over it or take one item";
const CORRECT_IT = "correct the line, since no data gets past it";
const LACKS_DATA = /^(IndexError|UnboundLocalError|JSONDecodeError): |NoneType/;

const STATIC_RULES = [
  ...["python-syntax", "undefined-name", "missing-argument", "python-3-13", "template-slot", "template-brace"],
  ...["list-as-text", "function-signature", "unsafe-text", ...EMPTY_DATAPATH],
];

const REMEDIES: Record<Mishap["kind"], string> = {
  failure: "test the action's status first",
  "child-failure": "test that the child gave its outputs first",
  "no-results": "test that there is a result first",
  timeout: "test that the prompt was answered first",
  "no-artifacts": "test that there is a row first",
  "other-artifact": "filter the artifacts first, or skip the values that are None",
  "several-artifacts": "handle each row",
  "no-field": "skip the values that are None",
  "no-input": "skip the values that are None",
  "zero-counts": "handle a count of 0",
  "output-gap": "filter the output first, or skip the values that are None",
  number: "convert the value with `str` first",
};

/** What SOAR refuses in a call, and how it calls back, is known only in part. */
const isSoars = ({ type, line, source }: Exception) =>
  line === null || (source.includes("phantom.") && !/^(Name|Attribute)Error$/.test(type));

const isSame = (one: Exception, other: Exception) =>
  one.file === other.file && one.line === other.line && one.block === other.block && one.type === other.type;

/** The first alone, since it may be the cause of the rest. Code that raises by itself has handled the case. */
function raisedIn(trial: Trial): Raised | undefined {
  const [raised] = trial.events("exception");
  const isMeant = raised && (/(^|:\s*)raise\b/.test(raised.source) || raised.type === "AssertionError");
  return isMeant || /^(Syntax|Indentation|Tab)Error$|^SystemExit$/.test(raised?.type ?? "") ? undefined : raised;
}

export async function* exceptions(survey: Survey): AsyncGenerator<Fault> {
  await tryKnownFieldsOnly(survey);
  const { program, all } = survey;
  const faultOf = (trial: Trial, raised: Raised, when: string, remedy: string): Fault => {
    const isOwn = raised.file === program.file;
    const callee = trial.events("call").find(({ block }) => block === raised.block)?.name;
    const said = (what: string) =>
      `${when && `${when}, `}${isOwn ? "it" : `the custom function ${callee}`} raises ${what}; ${remedy}`;
    return {
      rule: "raises-exception",
      block: program.kind === "function" ? null : raised.block || null,
      line: (isOwn && raised.line) || undefined,
      message: said(`${raised.type} (${shorten(raised.message.replaceAll("; ", ", "), 120)})`),
      messageWithoutValues: said(raised.type),
      repeats: { rules: STATIC_RULES },
      trial,
      showsIn: (other) =>
        other.events("exception").some((one) => isSame(one, raised) && textOf(one) === textOf(raised)),
    };
  };
  const neverPasses = (raised: Raised) =>
    all.every(
      (trial) =>
        !trial.run.coverage[0]?.lines?.ran.includes(raised.line ?? 0) ||
        trial.events("exception").some((one) => one.line === raised.line),
    );
  const isMistake = (raised: Raised) => WHATEVER_THE_DATA.test(textOf(raised)) && neverPasses(raised);

  for (const trial of all) {
    const raised = raisedIn(trial);
    // A function's own mistakes are reported in its file.
    if (raised?.file !== program.file) continue;
    const field = unknownFieldIn(raised, program, trial);
    if (isMistake(raised)) yield { ...faultOf(trial, raised, "", CORRECT_IT), isGuess: isSoars(raised) };
    else if (isUnavoidable(raised, program, trial)) {
      const isColumn =
        LIST_AS_VALUE.test(raised.message) && trial.readings().some(({ block }) => block === raised.block);
      yield faultOf(trial, raised, "", isColumn ? LOOP_OVER_IT : CORRECT_IT);
    } else if (field !== undefined) {
      const meant = nearest(field, CONTAINER_FIELDS);
      const remedy = `a container has no such field, so ${meant ? `write \`${meant}\`` : "look in its `custom_fields` or `data`"}`;
      // An instance may have a field that we do not know of.
      yield { ...faultOf(trial, raised, "", remedy), isGuess: true };
    }
  }
  for (const day of survey.badDays) {
    const raised = raisedIn(day.trial);
    if (!raised || day.usual.events("exception").some((one) => one.block === raised.block)) continue;
    const workedBefore = program.kind === "function" || day.usual.run.blocks.includes(raised.block);
    if (!workedBefore && (!LACKS_DATA.test(textOf(raised)) || neverPasses(raised))) continue;
    const explains = day.raises ?? (program.kind === "function" ? /None/ : undefined);
    if (explains && !explains.test(textOf(raised))) continue;
    if (restsOnStaleMock(day, raised) || isMistake(raised)) continue;
    // What SOAR gives for a call that went wrong, or an input that was left out, is known only in part.
    const isGuess = day.path[0] !== "artifacts" || day.isUnlikely;
    yield { ...faultOf(day.trial, raised, day.when, REMEDIES[day.kind]), fits: day.isIn, isGuess };
  }
  for (const trial of survey.fullDays) {
    const raised = raisedIn(trial);
    if (raised?.file !== program.file || followsMadeUpRequest(trial, raised)) continue;
    const readings = trial.readings().filter(({ block }) => block === raised.block);
    const [skipped] = readings.flatMap((reading) => skippedProducer(trial, reading, program.functions) ?? []);
    const saved = /get_run_data\(key=["'](\w+):/.exec(raised.source)?.[1];
    const missing = saved && !trial.run.blocks.includes(saved) ? saved : skipped;
    if (missing && LACKS_DATA.test(textOf(raised)) && (saved || !neverPasses(raised)))
      yield { ...faultOf(trial, raised, `when ${missing} does not run`, "test that it gave a value"), isGuess: true };
    else if (/^(Type|Attribute)Error$/.test(raised.type) && readsOnlyDeclared(trial, readings, survey))
      yield {
        ...faultOf(trial, raised, "with results of the types that the app declares", "convert the value first"),
        isGuess: true,
      };
    else if (program.kind === "playbook" && LIST_AS_VALUE.test(raised.message) && neverPasses(raised)) {
      const isOurs =
        readings.some(({ values }) => values.some((value) => typeof value === "object" && value)) ||
        takesInventedList(trial, raised, survey);
      if (!isOurs && readings.length > 0)
        yield {
          ...faultOf(trial, raised, "", LOOP_OVER_IT),
          isGuess: true,
        };
    }
  }
}

/** The search gives the container each field that the code reads, which hides a misspelt one. */
async function tryKnownFieldsOnly(survey: Survey): Promise<void> {
  for (const { scenario } of survey.usualDays) {
    const fields = Object.entries(scenario.container ?? {});
    const known = fields.filter(([name]) => isContainerField(name));
    if (known.length < fields.length) await survey.run({ ...scenario, container: Object.fromEntries(known) });
  }
}

/** From the container or a response, which code reads without a datapath. */
function takesInventedList(trial: Trial, raised: Raised, { subject }: Survey): boolean {
  return placedUses(trial, subject).some(
    ({ block, path }) =>
      block === raised.block &&
      /^(container|http)$/.test(String(path[0])) &&
      valuesAt(trial.scenario, path).some(Array.isArray),
  );
}

/** Then the types were not ours to invent. */
function readsOnlyDeclared(trial: Trial, readings: Reading[], { subject }: Survey): boolean {
  const isDeclared = ({ datapath, values }: Reading) =>
    outputsAt(trial.pathOf(datapath) ?? [], subject).some(
      ([{ type }, rest]) =>
        rest.length === 0 && values.every((value) => typeof value === type?.replace("numeric", "number")),
    );
  return readings.length > 0 && readings.every(isDeclared);
}
