// What a custom function's Python says of its inputs and outputs, in its signature and its docstring.
import { readPython } from "../../languages/python/read.ts";
import { isStringNode, literalOf, unescaped } from "../../languages/python/strings.ts";
import { itemsOf, type Node } from "../../languages/python/tree.ts";
import { ARGS, MARKER, type Port, RETURNS } from "./header.ts";

export interface Parameter {
  name: string;
  annotation?: string;
  /** Its default, unless that is None. */
  preset?: string;
}

/** A part is absent if the docstring says nothing of it. */
export interface Docstring {
  description?: string;
  inputs?: Port[];
  outputs?: Port[];
}

export interface Header extends Docstring {
  name: string;
  parameters: Parameter[];
  /** The annotation after `->`. */
  returns?: string;
  /** Where it lies in the text, with the marker if that follows at once. */
  from: number;
  to: number;
  /** What the lines of the body start with. Undefined for a function on one line. */
  margin?: string;
}

/** Of the function with that name or, in a file that was renamed, of the one that has the marker or stands alone. */
export function readHeader(python: string, name: string): Header | undefined {
  const functions = readPython(python).definitions.filter(
    ({ node }) => node.type === "FunctionDefinition" && node.lead === "",
  );
  const definition =
    functions.findLast((one) => one.name.text === name) ??
    functions.find(({ node }) => functions.length === 1 || node.text.includes(MARKER));
  const [colon, first] = definition?.node.child("Body")?.children ?? [];
  if (!definition || !colon || !first) return undefined;
  const { node } = definition;
  const text = first.type === "ExpressionStatement" && first.children.length === 1 ? first.children[0] : undefined;
  const docstring = text && isStringNode(text) ? text : undefined;
  const lineEnd = python.indexOf("\n", (docstring ?? colon).to) + 1 || python.length;
  const parameters = parametersOf(node.child("ParamList"));
  return {
    name: definition.name.text,
    parameters,
    returns: node.child("TypeDef")?.children.at(-1)?.text,
    ...(docstring && readDocstring(literalOf(docstring).text, first.lead)),
    from: node.from,
    to: lineEnd + (python.startsWith(MARKER, lineEnd) ? MARKER.length : 0),
    margin: first.lead.trim() === "" ? first.lead : undefined,
  };
}

function parametersOf(list: Node | undefined): Parameter[] {
  return (list ? itemsOf(list) : []).flatMap((item) => {
    if (item[0]?.type !== "VariableName") return [];
    const preset = item.at(-2)?.text === "=" ? item.at(-1)?.text : undefined;
    const annotation = item.find(({ type }) => type === "TypeDef")?.children.at(-1)?.text;
    return { name: item[0].text, annotation, preset: preset === "None" ? undefined : preset };
  });
}

export function isListType(annotation: string | undefined): boolean {
  return /^(typing\.)?(Optional\[)?(typing\.)?list\b/i.test(annotation ?? "");
}

const PORT = /^(.+?)(?: \(CEF type: ?([^)]*)\))?(?::(?: (.*))?)?$/s;

function readDocstring(written: string, margin: string): Docstring {
  const text = /\\"|\\\\[NuUx]/.test(written) ? unescaped(written) : written;
  const description: string[] = [];
  const sections: Pick<Record<keyof Docstring, string[]>, "inputs" | "outputs"> = { inputs: [], outputs: [] };
  const stated = new Set<string[]>();
  let open = description;
  for (const whole of text.split("\n")) {
    const line = whole.startsWith(margin) ? whole.slice(margin.length) : whole.trimStart();
    const heading = line.trimEnd().replace(/\s+/g, " ");
    const section = heading === ARGS ? sections.inputs : heading === RETURNS ? sections.outputs : undefined;
    // Any other heading ends a list, and what it heads is kept as description.
    open = section ?? (/^\S/.test(line) ? description : open);
    if (section) stated.add(section);
    else open.push(line);
  }
  const ports = (lines: string[]) => (stated.has(lines) ? portsIn(lines) : undefined);
  return {
    description: description.join("\n").trim() || undefined,
    inputs: ports(sections.inputs),
    outputs: ports(sections.outputs),
  };
}

/** A line that is indented further continues the entry above it. */
function portsIn(lines: string[]): Port[] {
  const depth = lines.find((line) => line.trim())?.search(/\S/) ?? 0;
  const entries: string[] = [];
  for (const line of lines) {
    const start = line.search(/\S/);
    if (start >= 0 && start <= depth) entries.push(line.slice(start));
    else if (entries.length > 0)
      entries.push(`${entries.pop()}\n${line.slice(start < 0 ? line.length : Math.min(start, 2 * depth))}`);
  }
  return entries.map((entry) => {
    const [, name = "", types = "", description = ""] =
      PORT.exec(entry.trimEnd().replace(/^([^\n]*?):\n/, "$1: \n")) ?? [];
    return {
      name: name.trim(),
      contains: types.split(",").flatMap((type) => type.trim() || []),
      description: description.trim(),
    };
  });
}
