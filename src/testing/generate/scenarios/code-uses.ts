// What Python does with the data that it reads: the keys that it takes, the types that it needs, the values that it
// compares with. A wrong guess costs only a run, which then shows it.
import { splitAtFunctions } from "../../../languages/python/outline.ts";
import { readPython } from "../../../languages/python/read.ts";
import type { Code } from "../../../run/program.ts";
import { CodeReader, type Use } from "./code-reader.ts";
import type { Shape } from "./shapes.ts";

export interface FunctionUses {
  name: string;
  lines: [first: number, last: number];
  uses: Use[];
  /** It tests the `success` that a callback is given. */
  asksSuccess: boolean;
  /** By condition, comparison and place in it: where an operand comes from that is a variable and no datapath. */
  operands: CodeReader["operands"];
}

export function usesIn({ python, kind, name: entry, functions }: Code): FunctionUses[] {
  const saved = new Map<unknown, Shape>();
  let line = 0;
  const pieces = splitAtFunctions(`\n${python}`, () => true).map((piece) => ({
    ...piece,
    definitions: readPython(piece.text).definitions,
  }));
  const defined = pieces.flatMap(({ definitions }) => definitions).map((one) => [one.name.text, one] as const);
  const helpers = new Map(defined.filter(([name]) => !Object.hasOwn(functions, name)));
  const globals = new CodeReader(saved, helpers);
  for (const statement of readPython(pieces[0]?.text ?? "").nodes[0]?.children ?? [])
    if (statement.type === "AssignStatement") globals.read(statement);
  return pieces.map(({ name, text, definitions }) => {
    const first = line;
    line += text.split("\n").length - 1;
    const reader = new CodeReader(saved, helpers);
    reader.variables = new Map(globals.variables);
    if (kind === "playbook") reader.variables.set("container", { source: { steps: ["container"] } });
    else if (name === entry)
      for (const parameter of definitions[0]?.parameters ?? [])
        if (!text.includes(`**${parameter}`))
          reader.variables.set(parameter, reader.at({ steps: ["inputs"] }, parameter));
    reader.read(definitions[0]?.node.child("Body"));
    return {
      name,
      lines: [first, line - 1],
      uses: reader.uses,
      operands: reader.operands,
      asksSuccess: /^ *(el)?if .*\bsuccess\b(?!["'])/m.test(text),
    };
  });
}
