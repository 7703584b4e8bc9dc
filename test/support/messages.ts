import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { parse } from "acorn";
import { transformSync } from "esbuild";
import { ROOT } from "./cli.ts";

export interface Literal {
  file: string;
  /** Its text around the inserted values. */
  parts: string[];
  isHint: boolean;
  /** It is made once, when its module loads. */
  isConstant: boolean;
  /** The properties and methods that it is given to, innermost first. */
  within: string[];
  isListItem: boolean;
}

export function literalsIn(source: string, file: string): Literal[] {
  const found: Literal[] = [];
  const visit = (node: any, above: any[]) => {
    const parts =
      node.type === "TemplateLiteral"
        ? node.quasis.map(({ value }) => value.cooked ?? value.raw)
        : node.type === "Literal" && typeof node.value === "string" && [node.value];
    if (parts)
      found.push({
        file,
        parts,
        isHint: above[0].tag?.name === "hint",
        isConstant: !above.some(({ type }) => type.includes("Function")),
        within: above.flatMap(({ key, callee }) => key?.name ?? callee?.property?.name ?? callee?.name ?? []),
        isListItem: above.find(({ type }) => type !== "ConditionalExpression").type === "ArrayExpression",
      });
    for (const child of Object.values<any>(node).flat()) if (child?.type) visit(child, [node, ...above]);
  };
  visit(parse(transformSync(source, { loader: "ts" }).code, { ecmaVersion: "latest", sourceType: "module" }), []);
  return found;
}

/** Every string and template in the source that matches. */
export function literalsMatching(pattern: RegExp): Literal[] {
  const names = readdirSync(join(ROOT, "src"), { recursive: true, encoding: "utf8" });
  return names.flatMap((name) => {
    const source = name.endsWith(".ts") ? readFileSync(join(ROOT, "src", name), "utf8") : "";
    const literals = pattern.test(source) ? literalsIn(source, name.replaceAll(sep, "/")) : [];
    return literals.filter(({ parts }) => pattern.test(parts.join("…")));
  });
}
