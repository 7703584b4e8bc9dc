import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { secretsIn, secretsInJson } from "../secrets.ts";

export const secret: Rule = {
  name: "secret",
  summary: "A credential is written into a graph or its code.",
  why: "Playbooks are committed, exported and shown to every analyst. The value is never printed.",
  *checkFiles(files, code) {
    const messageFor = (kind: string) => `${kind} is written here; revoke it, and keep the new one in an asset`;
    const seen = new Set<string>();
    for (const { snippets } of code) {
      const fresh = snippets.flatMap((snippet) =>
        secretsIn(snippet.text)
          .filter(({ value }) => !seen.has(value))
          .map((found) => ({ snippet, ...found })),
      );
      for (const { snippet, offset, kind, value } of fresh) {
        seen.add(value);
        yield inCode(snippet, offset, messageFor(kind));
      }
    }
    for (const { kind, value, path } of secretsInJson(files)) {
      // A classic drawing holds a copy of each app's manual.
      if (path.includes("example_values")) continue;
      // The drawing of a classic playbook repeats all that its Python holds.
      if (seen.has(value) && (files.kind === "classic" || /Code$/.test(String(path.at(-1))))) continue;
      const block = path[2] === "nodes" ? files.playbook?.coa.data.nodes[String(path[3])] : undefined;
      yield { message: messageFor(kind), block, at: { jsonPath: path } };
    }
  },
};
