// How a function of `phantom.rules` is declared.
import type { JsonObject } from "../../../platform/json.ts";
import type { PlaybookRun } from "../playbook-run.ts";
import type { Row } from "../records.ts";
import { isNone, str } from "../values.ts";

export interface ApiFunction {
  /** In the order in which they are passed by position. */
  parameters: string[];
  answer(args: JsonObject, run: PlaybookRun): unknown;
}

export type Api = Record<string, ApiFunction>;

/** Keywords that are not listed reach `answer` too: releases differ in them, so none is refused. */
export function takes(parameters: string, answer: ApiFunction["answer"]): ApiFunction {
  return { parameters: parameters.split(" ").filter(Boolean), answer };
}

export class Tuple {
  constructor(readonly items: unknown[]) {}
}

export function ok(...more: unknown[]): Tuple {
  return new Tuple([true, "Success", ...more]);
}

/** Guess: quiet-failures. The trace shows it, since playbooks seldom look. */
export function refused(run: PlaybookRun, message: string, ...more: unknown[]): Tuple {
  run.note({ event: "warning", text: message });
  return new Tuple([false, message, ...more]);
}

/** For a function whose `container` is a dict, an id or, by default, the run's own. `more` ends its tuple on failure. */
export function onContainer(
  parameters: string,
  answer: (container: Row, args: JsonObject, run: PlaybookRun) => unknown,
  ...more: unknown[]
): ApiFunction {
  return takes(`container ${parameters}`, (args, run) => {
    const container = isNone(args.container) ? run.container : run.instance.records.containers.get(args.container);
    return container
      ? answer(container, args, run)
      : refused(run, `There is no container ${str(args.container)}.`, ...more);
  });
}
