import { didYouMean } from "../../platform/text.ts";
import { type Action, outputAt, type Port, sharedTypes } from "./catalogue.ts";

const typesOf = ({ contains }: Port) => contains.join(" or ") || "no stated type";

/** Whether one of an action's outputs, or without `datapath` any of them, fits a parameter. */
export function datapathFit({ outputs, name: producer }: Action, parameter: Port, datapath: string | undefined) {
  const fitting = outputs
    .filter((port) => sharedTypes(port, parameter)?.length)
    .map(({ name }) => `action_result.${name}`);
  const answer = (selectable: boolean | "unknown", reason: string) => ({ selectable, reason, fitting });
  const takes = `"${parameter.name}" takes ${typesOf(parameter)}`;
  if (datapath === undefined) {
    const isStated = outputs.some((port) => sharedTypes(port, parameter));
    return answer(isStated ? fitting.length > 0 : "unknown", takes);
  }

  const path = datapath.replace(/^(.*:)?action_result\./, "");
  const output = outputAt(outputs, path);
  if (!output)
    return answer(
      false,
      `"${producer}" declares no output "${path}".${didYouMean(
        path,
        outputs.map(({ name }) => name),
      )}`,
    );
  const shared = output.exact ? sharedTypes(output.port, parameter) : undefined;
  return answer(
    shared ? shared.length > 0 : "unknown",
    `"${path}" gives ${output.exact ? typesOf(output.port) : "no stated type"}, and ${takes}`,
  );
}
