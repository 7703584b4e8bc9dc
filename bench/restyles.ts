// Other ways for an editor to write the same Python. None changes what a playbook does, or touches its custom code.
import { cutAtMarkers } from "../src/compile/function-text.ts";
import { splitAtFunctions } from "../src/languages/python/outline.ts";
import { readPython } from "../src/languages/python/read.ts";
import { rewritten } from "../src/languages/python/rewrite.ts";
import { blocksOf, functionName } from "../src/playbook/blocks.ts";
import type { Playbook } from "../src/playbook/schema.ts";
import { sealOf } from "../src/playbook/seal.ts";

/** Takes one generated function, without its custom code. */
type Restyle = (text: string, customCode: string) => string;

const HOLE = "    custom_code_goes_here\n";

export const RESTYLES: Record<string, Restyle> = {
  "variable names"(text, customCode) {
    const { names } = readPython(text);
    const isOwn = ({ node, value }: (typeof names)[number]) => value || node.next?.type === "in";
    const parameters = names.filter(({ node }) => node.parent?.type === "ParamList").map(({ name }) => name);
    const own = new Set(names.filter(isOwn).map(({ name }) => name));
    const renamed = names.filter(
      ({ name }) => own.has(name) && !parameters.includes(name) && !customCode.includes(name),
    );
    return rewritten(
      text,
      renamed.map(({ node: { from, to }, name }) => ({ from, to, text: `v${[...own].indexOf(name)}` })),
    );
  },
  comments: (text) =>
    text
      .replace(/^( +)# (?=[a-z])(.*)$/gm, "$1# Step: $2.")
      .replace(/\n\n {4}return\b/, "\n\n    # All done.\n    return"),
  quotes(text) {
    const simple = readPython(text).strings.filter(({ node }) => /^"[^"'\\]*"$/.test(node.text));
    return rewritten(
      text,
      simple.map(({ node: { from, to }, text }) => ({ from, to, text: `'${text}'` })),
    );
  },
  "a further keyword in signatures": (text) => text.replace(", **kwargs):", ", trace_id=None, **kwargs):"),
  "an index in place of a one-row loop"(text, customCode) {
    if (/finding:[^"]*\*/.test(text) || customCode.includes("finding_data")) return text;
    return text
      .replace(/^( +)for finding_data_item in finding_data:\n((?:\1 .*\n)+)/m, (_, _margin, body) =>
        body.replace(/^ {4}/gm, ""),
      )
      .replaceAll("finding_data_item[", "finding_data[0][");
  },
  "another way to write a join's wait": (text) =>
    text.replace(/^ {4}if phantom\.completed\((.*)\):\n((?: {8}.*\n|\n)+)/m, (_, waits: string, body: string) => {
      const tests = waits.split(/(?<=\]), /).map((wait) => {
        const [keyword, names] = wait.split("=");
        return `all(phantom.completed(${keyword}=[name]) for name in ${names})`;
      });
      return `    ready = ${tests.join(" and ")}\n    if not ready:\n        return\n\n${body.replace(/^ {4}/gm, "")}`;
    }),
};

export function resealed(playbook: Playbook, python: string): Playbook {
  return { ...playbook, coa: { ...playbook.coa, data: { ...playbook.coa.data, hash: sealOf(python) } } };
}

export function restyled(playbook: Playbook, python: string, ...styles: Restyle[]): string {
  if (playbook.coa.data.customCode) return python;
  const blocks = new Map(blocksOf(playbook).map((block) => [functionName(block), block]));
  const ownerOf = (name: string) => blocks.get(name) ?? blocks.get(name.replace(/^(join|loop)_|_callback$/, ""));
  const pieces = splitAtFunctions(python, (name) => ownerOf(name) !== undefined).map(({ name, text }) => {
    if (name === "" || ownerOf(name)?.customCode || ownerOf(name)?.joinCustomCode) return text;
    const inside = cutAtMarkers(text, "Custom Code")?.inside ?? "";
    const at = inside ? text.indexOf(inside, text.indexOf("Custom Code Start")) : -1;
    const holed = at < 0 ? text : text.slice(0, at) + HOLE + text.slice(at + inside.length);
    return styles.reduce((code, style) => style(code, inside), holed).replace(HOLE, () => inside);
  });
  return pieces.join("");
}
