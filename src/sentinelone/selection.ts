// GraphQL selections as trees. What a caller asks for is looked up here; its text never enters a document.
import { InputError } from "../platform/errors.ts";
import { didYouMean, shorten } from "../platform/text.ts";

/** Each field's own selection, which is empty for a scalar. */
export type Selection = Map<string, Selection>;

const MAX_DEPTH = 8;

/** Reads `name asset { id name }`. A field that is named twice gets both selections. */
export function parseSelection(text: string): Selection {
  const root: Selection = new Map();
  const open = [root];
  let latest: Selection | undefined;
  const malformed = () =>
    new InputError(`fields: "${shorten(text, 80)}" must be names in balanced braces, such as "asset { name }".`);
  for (const token of text.match(/\w+|[^\s,]/g) ?? []) {
    const current = open.at(-1) as Selection;
    if (/^\w/.test(token)) {
      latest = current.get(token) ?? new Map();
      current.set(token, latest);
      continue;
    }
    if (token === "{" && latest && open.length <= MAX_DEPTH) open.push(latest);
    else if (token === "}" && current !== root && current.size > 0) open.pop();
    else throw malformed();
    latest = undefined;
  }
  if (open.length > 1) throw malformed();
  return root;
}

export function printSelection(selection: Selection): string {
  return [...selection].map(([name, own]) => (own.size > 0 ? `${name} { ${printSelection(own)} }` : name)).join(" ");
}

/** The wanted part of `known`. An object named without fields gets what `usual` selects of it, and one that has an id keeps it. */
export function choose(wanted: Selection, known: Selection, usual: Selection | undefined, path = ""): Selection {
  const chosen: Selection = new Map(known.has("id") ? [["id", new Map()]] : []);
  for (const [name, own] of wanted) {
    const available = known.get(name);
    if (!available) {
      const names = [...known.keys()];
      const advice = didYouMean(name, names) || (names.length > 0 ? ` Choose from: ${names.join(", ")}.` : "");
      throw new InputError(`fields: there is no field "${path}${shorten(name, 80)}".${advice}`);
    }
    const fallback = usual?.get(name);
    chosen.set(name, own.size > 0 ? choose(own, available, fallback, `${path}${name}.`) : (fallback ?? available));
  }
  return chosen;
}
