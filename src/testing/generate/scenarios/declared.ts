// Values for an action's or a function's result, of the types that a catalogue declares for it.
import type { Callable, Port } from "../../../lint/live/catalogue.ts";
import type { Step } from "../../../playbook/datapath.ts";
import type { Use } from "./code-reader.ts";
import type { Path } from "./paths.ts";
import { numberFor, sampleFor } from "./samples.ts";

export interface Declarations {
  /** The action or custom function of a block, as a catalogue declares it. */
  callableOf?(block: string): Callable | undefined;
}

/** Some apps declare hundreds, and a scenario must stay readable. */
const MOST_FIELDS = 12;

/** The output at a path of a scenario, or those inside it, each with the steps that lead on to it. */
export function outputsAt([field, block, ...steps]: Path, { callableOf }: Declarations): [Port, Step[]][] {
  const callable = field === "mocks" ? callableOf?.(String(block)) : undefined;
  // A function's outputs are named from its data, or from each row of that.
  const own = callable && "type" in callable ? steps : steps.slice(steps[1] === "*" ? 2 : 1);
  if (!/^(data|summary)$/.test(String(steps[0]))) return [];
  return (callable?.outputs ?? []).flatMap((port): [Port, Step[]][] => {
    const declared = port.name.split(".");
    const leadsThere = own.every(
      (step, at) => declared[at] === String(step) || (declared[at] === "*" && typeof step === "number"),
    );
    return leadsThere ? [[port, declared.slice(own.length)]] : [];
  });
}

/** Undefined where nothing is declared, and where the code needs text of a form that no declaration gives. */
export function declaredValue(path: Path, row: number, needs: Use["needs"], declarations: Declarations): unknown {
  const outputs = outputsAt(path, declarations);
  const inner = outputs.filter(([, rest]) => rest.length > 0).toSorted(([, a], [, b]) => a.length - b.length);
  if (inner.length > 0) return shapeOf(inner.slice(0, MOST_FIELDS), path, row);
  const [port] = outputs[0] ?? [];
  if (!port || (port.type === undefined && port.contains.length === 0)) return undefined;
  if (/^(numeric|boolean)$/.test(port.type ?? "")) return sampleOf(port, path, row);
  if (needs === "number") return port.type === "string" ? String(numberFor(path, row)) : undefined;
  return needs === undefined || needs === "text" ? sampleOf(port, path, row) : undefined;
}

function shapeOf(outputs: [Port, Step[]][], path: Path, row: number): unknown {
  const steps = [...new Set(outputs.flatMap(([, rest]) => rest.slice(0, 1)))];
  const inside = (step: Step) =>
    shapeOf(
      outputs.flatMap(([port, [first, ...rest]]): [Port, Step[]][] => (first === step ? [[port, rest]] : [])),
      [...path, step],
      row,
    );
  if (steps.length === 0) return sampleOf(outputs[0]?.[0] as Port, path, row);
  return steps.includes("*") ? [inside("*")] : Object.fromEntries(steps.map((step) => [step, inside(step)]));
}

function sampleOf({ type, contains }: Port, path: Path, row: number): unknown {
  if (type === "numeric") return numberFor(path, row);
  if (type === "boolean") return true;
  const sample = sampleFor(path, row, contains);
  return type === "string" ? String(sample) : sample;
}
