// The datapaths that only classic playbooks and hand-written code use, each read as its nearest modern form.
import { type Datapath, parseDatapath, type Step, stepsOf } from "../../playbook/datapath.ts";

export interface RunDatapath extends Datapath {
  /** It reads the summary of each app run, and not that of each result. */
  ofAppRun?: true;
  /** It reads the artifacts or results that the call was passed. */
  ofArguments?: true;
}

const PASSED = /^((?:[^:\s]+:)?)filtered-(?=artifact:|action_result\.)/;
const APP_RUN_SUMMARY = /^((?:filtered-data:[^:]+:condition_\d+:)?[\w-]+:)(?=summary\.\w)/;
const NO_BLOCK = /^((?:filtered-data:[^:]+:condition_\d+:)?)(?=action_result\.)/;

export function parseRunDatapath(text: unknown): RunDatapath | undefined {
  if (typeof text !== "string") return undefined;
  const modern = parseDatapath(text);
  if (modern) return modern;
  const as = (pattern: RegExp, replacement: string, marks: Partial<RunDatapath>) => {
    const datapath = pattern.test(text) ? parseRunDatapath(text.replace(pattern, replacement)) : undefined;
    return datapath && { ...datapath, ...marks, text };
  };
  return (
    as(PASSED, "$1", { ofArguments: true }) ??
    as(APP_RUN_SUMMARY, "$1action_result.", { ofAppRun: true }) ??
    as(NO_BLOCK, "$1any:", { block: undefined })
  );
}

/** As `stepsOf`, but a dot after a backslash is part of its key, as in newer releases. */
export function runStepsOf(datapath: Datapath): Step[] {
  if (!datapath.path.includes("\\.")) return stepsOf(datapath);
  const steps = stepsOf({ ...datapath, path: datapath.path.replaceAll("\\.", "\0") });
  return steps.map((step) => (typeof step === "string" ? step.replaceAll("\0", ".") : step));
}
