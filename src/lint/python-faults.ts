// Runs ruff over the hand-written parts of a module, and tells each fault which part it is in.

import type { Code, Snippet } from "../analysis/code.ts";
import { firstCodeOffset } from "../languages/python/outline.ts";
import { readPython } from "../languages/python/read.ts";
import { type PythonFault, pythonFaults } from "../languages/python/ruff.ts";
import { once } from "../platform/once.ts";
import { lineAt } from "../platform/text.ts";

/** `line` counts within the snippet. */
export type SnippetFault = PythonFault & { snippet: Snippet };

export const faultsIn = once(findFaults);

function findFaults({ snippets, defined, isPython2 }: Code): SnippetFault[] {
  const written = snippets.filter(({ text }) => firstCodeOffset(text) >= 0);
  if (isPython2 || written.length === 0 || pythonFaults(outlineOf(written, defined)).length === 0) return [];
  const isSyntax = ({ kind }: PythonFault) => kind === "syntax";
  let faults = checkTogether(written);
  if (faults.some(isSyntax)) {
    // An open quote is blamed on whatever follows it, and one syntax error hides every other fault.
    const broken = written.flatMap((snippet) => checkTogether([snippet]).filter(isSyntax));
    // Names that broken global code would define cannot be told from undefined ones.
    if (broken.some(({ snippet }) => !snippet.block)) return broken;
    const rest = written.filter((snippet) => !broken.some((fault) => fault.snippet === snippet));
    const skipped = new Set(broken.flatMap(({ snippet }) => readPython(snippet.text).definitions[0]?.name.text ?? []));
    faults = [...broken, ...checkTogether(rest).filter((fault) => !("name" in fault && skipped.has(fault.name)))];
  }
  return faults.filter((fault) => !("name" in fault && defined.has(fault.name)));
}

function checkTogether(snippets: Snippet[]): SnippetFault[] {
  const wholes = snippets.map(({ before, text, after }) => before + text + after);
  const faults = pythonFaults(wholes.join(""));
  if (faults.length === 0) return [];
  const lineEnds = (text: string) => lineAt(text, text.length) - 1;
  const placed: SnippetFault[] = [];
  let above = 0;
  for (const [at, snippet] of snippets.entries()) {
    const end = at === snippets.length - 1 ? Number.POSITIVE_INFINITY : above + lineEnds(wholes[at] as string);
    const skipped = above + lineEnds(snippet.before);
    const lastLine = lineEnds(snippet.text.trimEnd()) + 1;
    for (let fault = faults[placed.length]; fault && fault.line <= end; fault = faults[placed.length])
      placed.push({ ...fault, snippet, line: Math.min(Math.max(1, fault.line - skipped), lastLine) });
    above = end;
  }
  return placed;
}

/** What generated code binds, line by line: parameters, assignments and the variables of loops. Too few only cost time. */
function namesBoundIn(generated: string): string[] {
  return [...generated.matchAll(/^def \w+\((.*)|^ +(?:for )?(\w+)(?: = | in )/gm)].flatMap(
    ([, parameters, variable]) => variable ?? parameters?.match(/\b\w+(?==None|\):|, summary)/g) ?? [],
  );
}

/** The snippets with stubs for the generated code that they use. It is a fraction of the text, and more often seen before. */
function outlineOf(snippets: Snippet[], defined: Set<string>): string {
  const used = new Set<string>();
  const functions = snippets.map(({ before, text, block }) => {
    const words = new Set(text.match(/\w+/g));
    for (const word of words) if (defined.has(word)) used.add(`${word} = `);
    if (before === "" || !block) return `${text}\n`;
    const bound = [...new Set(namesBoundIn(before))].filter((name) => words.has(name));
    return `def _(${bound}):\n    pass\n${text}\n    pass\n`;
  });
  return `${[...used].join("")}0\n${functions.join("")}`;
}
