// What a run on an instance was given: the values that a block read, and a scenario that gives them again. No code is run.
import { identifier } from "../playbook/blocks.ts";
import { artifactSelector, type Datapath, printDatapath, stepsOf } from "../playbook/datapath.ts";
import { Graph } from "../playbook/graph.ts";
import { referencesOf } from "../playbook/references.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { blockFunctionsOf, type Program } from "../run/program.ts";
import type { Scenario } from "../run/scenario.ts";
import { namesBelow } from "../run/scenario-names.ts";
import type { Row, SoarClient } from "../soar/client.ts";
import { valuesIn } from "../soar/run-values.ts";
import { type Path, valuesAt } from "../testing/generate/scenarios/paths.ts";
import { callerOf, isPrompt, type RecordedRun, resultsOf } from "../testing/record/instance-run.ts";
import { functionAnswer, mocksOf } from "../testing/record/mocks.ts";
import { type RecordContext, recordingOf } from "../testing/record/recording.ts";

export interface Read {
  /** Without its filter, since SOAR does not record which rows that kept. */
  datapath: string;
  /** One for each row, and null where a row lacks the field. */
  values: unknown[];
}

export interface RunInputs {
  readBy(block: Block): Read[];
  scenario: Scenario;
}

/** Children, and the functions that succeeded, are mocked, so that the scenario needs no other file. */
export async function inputsOfRun(
  soar: SoarClient,
  row: Row,
  { name, playbook, python }: { name: string; playbook: Playbook; python: string },
  context: RecordContext,
): Promise<RunInputs> {
  const functions = blockFunctionsOf(python, new Graph(playbook));
  const program: Program = { kind: "playbook", name, file: name, python, functions, callee: () => undefined };
  const { given, answered, parts } = (await recordingOf(soar, row, program, context)).recording;
  const [{ run }] = parts;
  const failed = new Set(run.functionRuns.flatMap(({ name, status }) => (status === "success" ? [] : name)));
  const returned = run.functionRuns.filter(({ name }) => !failed.has(name)).map(functionAnswer);
  const known = [...answered, ...returned].filter(({ name }) => namesBelow(program).calls.has(name));
  return {
    scenario: { ...given, mocks: mocksOf(known, (value) => !context.isRedacted(value)) },
    readBy(block) {
      const reads = referencesOf(playbook, block).flatMap(({ datapath }) => {
        const values = valuesOf(datapath, given, run);
        return values ? { datapath: printDatapath({ ...datapath, filter: undefined }), values } : [];
      });
      return [...new Map(reads.map((read) => [read.datapath, read])).values()];
    },
  };
}

/** Undefined where SOAR's records do not say, as for the output of a code block. */
function valuesOf(datapath: Datapath, given: Scenario, run: RecordedRun): unknown[] | undefined {
  const steps = stepsOf(datapath);
  const [port = "", ...inPort] = steps;
  const source = datapath.block && identifier(datapath.block);
  const each = (rows: unknown[], path: Path = steps) =>
    rows.flatMap((row) => {
      const values = valuesAt(row, path);
      return values.length > 0 ? values : [null];
    });
  // A recording leaves out the fields that playbooks seldom read, so an absent one may have had a value.
  const ifKept = (rows: unknown[], path: Path) =>
    rows.some((row) => valuesAt(row, path.slice(0, 1)).length > 0) ? each(rows, path) : undefined;
  switch (datapath.kind) {
    case "container":
      return ifKept([given.container], steps);
    case "artifact": {
      if (source || artifactSelector(datapath) !== "*") return undefined;
      const { artifacts = [], last_artifact = 0 } = given;
      return ifKept(
        artifacts.filter(({ id = 0 }) => id > last_artifact),
        inPort,
      );
    }
    case "playbook_input":
      return source ? undefined : each([given.inputs?.[port] ?? []].flat(), inPort);
    case "playbook_output": {
      const children = run.children.filter((child) => callerOf(child) === source);
      return each(
        children.flatMap(({ outputs }) => valuesIn(outputs)[port] ?? []),
        inPort,
      );
    }
    case "action_result": {
      const actions = run.actions.filter(({ name }) => name === source);
      return each(
        actions.flatMap((one): unknown[] =>
          isPrompt(one) ? [{ status: one.status, summary: { responses: one.answers } }] : resultsOf(one),
        ),
      );
    }
    case "custom_function_result":
      return ifKept(
        run.functionRuns.filter(({ name }) => name === source).map(({ result_data }) => result_data),
        steps,
      );
    default:
      return undefined;
  }
}
