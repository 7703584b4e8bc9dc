import { boundNames, calleeName } from "../../analysis/statements.ts";
import { type Name, readPython } from "../../languages/python/read.ts";
import { isStringNode } from "../../languages/python/strings.ts";
import { ancestorsOf, isTried, type Node } from "../../languages/python/tree.ts";
import { isObject } from "../../platform/json.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

const TEXT_METHODS = new Set(
  `capitalize casefold decode encode endswith find format isalnum isalpha isdigit isnumeric join lower lstrip partition
  removeprefix removesuffix replace rfind rpartition rsplit rstrip split splitlines startswith strip title upper
  zfill`.split(/\s+/),
);
const TAKES_TEXT =
  /^(int|float|json\.loads|re\.\w+|base64\.\w+|ipaddress\.ip_\w+|(\w+\.)*(urlparse|urlsplit|unquote|strptime|fromisoformat))$/;

export const listAsText: Rule = {
  name: "list-as-text",
  summary: "A custom function declares an input as a list, and uses it as text.",
  why: "SOAR passes a list even when there is one value, so the function raises an error.",
  *checkFiles({ kind, name, document }, [code]) {
    const snippet = code?.snippets[0];
    if (kind !== "function" || !snippet || !Array.isArray(document?.inputs)) return;
    const lists = document.inputs.flatMap((input) =>
      isObject(input) && input.input_type === "list" ? input.name : [],
    );
    const facts = readPython(snippet.text, lists.length > 0);
    const definition = facts.definitions.findLast((one) => one.name.text === name);
    for (const input of definition?.parameters.filter((parameter) => lists.includes(parameter)) ?? []) {
      const uses = facts.names.filter(
        (one) => one.name === input && ancestorsOf(one.node).includes(definition?.node.child("Body") as Node),
      );
      // From where the code asks for its type or binds the name again, it may be anything.
      const doubts = uses.filter((use) => asksForType(use) || boundNames({ ...facts, names: [use] }).has(input));
      const end = Math.min(...doubts.map(startOfDoubt));
      const misuse = uses.find(({ node }) => node.from < end && textUseOf(node) && !isTried(node));
      if (misuse)
        yield inCode(
          snippet,
          misuse.node.from,
          `the input ${quoted(input)} is declared a list, but ${textUseOf(misuse.node)} needs text; loop over it, or declare it an item`,
        );
    }
  },
};

function textUseOf(node: Node): string | undefined {
  const { parent, next } = node;
  const method = next?.type === "." ? (next.next?.text ?? "") : "";
  if (TEXT_METHODS.has(method)) return quoted(`.${method}()`);
  const callee = (parent?.type === "ArgList" && calleeName(parent.parent)) || "";
  if (TAKES_TEXT.test(callee)) return quoted(callee);
  const isAdded = parent?.type === "BinaryExpression" && parent.children[1]?.text === "+";
  return isAdded && parent.children.some(isStringNode) ? "`+` with a string" : undefined;
}

function asksForType({ node }: Name): boolean {
  return ["isinstance", "type", "hasattr"].includes(calleeName(node.parent?.parent) ?? "");
}

/** An assignment takes effect after its value. Anything else may govern its whole statement, as in a comprehension. */
function startOfDoubt({ node, value }: Name): number {
  return value?.to ?? ancestorsOf(node).find(({ type }) => type.endsWith("Statement"))?.from ?? 0;
}
