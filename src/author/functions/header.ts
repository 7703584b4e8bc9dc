// A custom function's header: the `def` line, docstring and marker that SOAR's editor writes from the function's `.json`.
import { functionForm } from "../../analysis/forms.ts";
import { INDENT } from "../../compile/python-text.ts";
import { type JsonObject, objectsIn } from "../../platform/json.ts";

/** An input by its name, or an output by its data path. */
export interface Port {
  name: string;
  contains: string[];
  description: string;
}

/** What both halves of a function say of it. */
export interface Declaration {
  description: string;
  inputs: Port[];
  outputs: Port[];
}

export const MARKER = `${INDENT}${"#".repeat(28)} Custom Code Goes Below This Line ${"#".repeat(33)}\n`;
export const ARGS = "Args:";
export const RETURNS = "Returns a JSON-serializable object that implements the configured data paths:";

export function declaredIn(document: JsonObject): Declaration {
  const outputs = objectsIn(document.outputs).map((output) => ({ ...output, name: output.data_path }));
  const { description, inputs } = functionForm(document);
  return { description, inputs, outputs: functionForm({ inputs: outputs }).inputs };
}

export function headerOf(name: string, { description, inputs, outputs }: Declaration): string {
  const paragraphs = [
    ...(description ? [[escaped(description).replaceAll("\n", `\n${INDENT}`)]] : []),
    ...(inputs.length > 0 ? [[ARGS, ...inputs.map(portLine)]] : []),
    [RETURNS, ...(outputs.length > 0 ? outputs.map(portLine) : [INDENT])],
  ];
  const docstring = paragraphs.flatMap((lines, at) => (at > 0 ? ["", ...lines] : lines));
  const parameters = [...inputs.map((input) => `${input.name}=None`), "**kwargs"];
  return `def ${name}(${parameters.join(", ")}):\n${['"""', ...docstring, '"""'].map((line) => `${INDENT}${line}\n`).join("")}${MARKER}`;
}

function portLine({ name, contains, description }: Port): string {
  const types = contains.filter(Boolean).join(", ");
  const line = escaped(`${name}${types && ` (CEF type: ${types})`}${description && `: ${description}`}`);
  return INDENT + line.replaceAll("\n", `\n${INDENT.repeat(3)}`);
}

/** The editor writes text as it is. That is followed unless the text would end the docstring, or not parse. */
function escaped(text: string): string {
  const lines = text.replace(/\r\n?/g, "\n");
  return /"""|\\[NuUx]/.test(lines) ? lines.replace(/[\\"]/g, "\\$&") : lines;
}
