import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { editPair } from "../../src/author/edit-pair.ts";
import { applyEdits } from "../../src/author/edits/apply.ts";
import { checked } from "../../src/author/mistakes.ts";
import { buildPlaybook } from "../../src/author/spec/build.ts";
import { pairOf } from "../../src/author/spec/pair.ts";
import { specSchema } from "../../src/author/spec/schema.ts";
import { readTyped } from "../../src/author/yaml.ts";
import { compile } from "../../src/compile/compile.ts";
import { compileLikeSaved } from "../../src/compile/editor-state.ts";
import { sealedPair } from "../../src/compile/pair.ts";
import { fixture } from "../support/cli.ts";

export function loaded(json: string, python: string): any {
  return { json, python, playbook: JSON.parse(json), jsonPath: "playbook.json" };
}

export const saved = (name: string) => loaded(fixture(`playbooks/${name}.json`), fixture(`playbooks/${name}.py`));

/** What `new` makes of a spec's text. */
export function built(text: string) {
  const typed = readTyped(text, "spec.yaml");
  const { json, python } = typed.byLine(() => {
    const spec = checked(specSchema, typed.value);
    return pairOf(spec, buildPlaybook(spec), false);
  });
  return loaded(json, python);
}

export function edited(pair: any, ...edits: object[]) {
  const { json, python, notes } = editPair(pair, (draft) => applyEdits(draft, edits));
  return { ...loaded(json, python), notes };
}

export const nodesOf = ({ playbook }: any): any[] => Object.values(playbook.coa.data.nodes);
export const node = (pair: any, name: string) => nodesOf(pair).find(({ data }) => data.functionName === name);

/** Each edge as `from>to`, with its branch numbers. */
export function flowOf({ playbook }: any): string[] {
  const { nodes, edges } = playbook.coa.data;
  return edges.map(({ sourceNode, targetNode, conditions = [] }) =>
    [
      `${nodes[sourceNode].data.functionName}>${nodes[targetNode].data.functionName}`,
      ...conditions.map(({ index }) => index + 1),
    ].join(" "),
  );
}

/** A generated file as the formatter leaves it. `vitest run --update` rewrites those files. */
export function formatted(text: string, extension: string): string {
  const biome = createRequire(import.meta.url).resolve("@biomejs/biome/bin/biome");
  return execFileSync(process.execPath, [biome, "format", `--stdin-file-path=file.${extension}`], {
    input: text,
    encoding: "utf8",
  });
}

function compiledAgain(pair: any, change: (data: any, sections: any[]) => void) {
  const { sections, state } = compileLikeSaved(pair.playbook, pair.python);
  const playbook = structuredClone(pair.playbook);
  change(playbook.coa.data, sections);
  const { json, python } = sealedPair(compile(playbook, { dialect: state.dialect, keyOrder: state.keyOrder }));
  return loaded(json, python);
}

/** As the editor saves a playbook after someone changed the generated part of one function. */
export function takenOver(pair: any, name: string, change: (text: string) => string) {
  return compiledAgain(pair, ({ nodes }, sections) => {
    const { block, role, text } = sections.find((section) => section.name === name);
    nodes[block.id][role === "join" ? "joinCustomCode" : "customCode"] = change(text.trimEnd());
  });
}

export function wholeFile(pair: any, change: (text: string) => string) {
  return compiledAgain(pair, (data) => Object.assign(data, { customCode: change(pair.python) }));
}
