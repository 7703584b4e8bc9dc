// Runs snippets of playbook code on one real runner, which the tests of a worker share.
import { blockFunctionsOf, type Program } from "../../src/run/program.ts";
import { Runner, type RunOptions } from "../../src/run/runner.ts";
import type { Scenario } from "../../src/run/scenario.ts";

export const runner = new Runner();
process.once("exit", () => runner.close());

export const indent = (code: string) => code.replace(/^/gm, "    ");

export function block(name: string, body = "pass"): string {
  return `def ${name}(action=None, success=None, container=None, results=None, handle=None, **kwargs):\n${indent(body)}\n`;
}

/** `out(...)` adds a value to the output `seen`. `start` begins on line 3. */
export function playbookOf(start: string, rest = "", callees: Program[] = [], name = "main"): Program {
  const python = `import phantom.rules as phantom
def on_start(container):
${indent(start)}
${rest}
seen = []
def out(*values):
    seen.extend(values)
    phantom.save_playbook_output_data({"seen": seen})
`;
  const callee: Program["callee"] = (kind, reference) =>
    callees.find((one) => one.kind === kind && reference === `local/${one.name}`);
  return { kind: "playbook", name, file: `${name}.py`, python, functions: blockFunctionsOf(python), callee };
}

export function functionOf(name: string, body: string): Program {
  const python = `def ${name}(x=None, **kwargs):\n    import phantom.rules as phantom\n${indent(body)}\n`;
  return { kind: "function", name, file: `${name}.py`, python, functions: {}, callee: () => undefined };
}

export async function run(program: Program | string, scenario: Scenario = {}, options?: RunOptions) {
  const result = await runner.run(typeof program === "string" ? playbookOf(program) : program, scenario, options);
  return { ...result, seen: (result.outputs as any)?.seen };
}

/** The value of an expression in `on_start`, or the exception that it raises. */
export async function evaluated(expression: string, scenario: Scenario = {}, before = ""): Promise<unknown> {
  const { seen, exception, message } = await run(`${before}\nout(${expression})`, scenario);
  return exception ? `${exception.type}: ${exception.message}` : (seen ?? [message])[0];
}
