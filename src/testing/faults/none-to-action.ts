// An action that is sent None where it needs a value, or the word None inside a text.
import { isAction, requiredParameters } from "../../playbook/blocks.ts";
import { isNone } from "../../run/soar/values.ts";
import type { Trial } from "../generate/scenarios/trial.ts";
import type { Fault } from "./fault.ts";
import { nonesAt, type Outlet, remedyFor } from "./nones.ts";
import type { Survey } from "./survey.ts";

export function* nonesToActions(survey: Survey): Generator<Fault> {
  const outletsOf = (trial: Trial): Outlet[] =>
    trial.events("action").flatMap((event) =>
      event.parameters.flatMap(({ context: _, ...set }) => {
        const block = survey.graph?.named(event.block);
        const declared = survey.subject.callableOf?.(event.block)?.parameters ?? [];
        const required = [
          ...(block && isAction(block) ? requiredParameters(block) : []),
          ...declared.flatMap(({ name, required }) => (required ? name : [])),
        ];
        const isEmpty = Object.values(set).every((value) => isNone(value) || value === "");
        // None for an optional parameter is how the editor leaves it out. An action is named for what it works on.
        const isNeeded = (name: string) => isEmpty || required.includes(name) || event.action.endsWith(` ${name}`);
        return Object.entries(set).flatMap(([name, value]) =>
          isNone(value) && !isNeeded(name) ? [] : { event, subject: `the parameter \`${name}\``, value },
        );
      }),
    );
  for (const found of nonesAt(outletsOf, survey)) {
    const { when, subject, value, source, fault } = found;
    const message = isNone(value)
      ? `${when}${subject} is None${source}; filter out the rows without a value first`
      : `${when}${subject} has the word None${source}; ${remedyFor(found)}`;
    yield { ...fault, rule: "none-to-action", message };
  }
}
