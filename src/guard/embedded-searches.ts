// Finds the searches, times and alert actions inside a document: a dashboard, a workflow or a stanza's settings.
import { parseXml, type XmlDocument, XmlDocumentType, XmlElement, XmlError, XmlText } from "@rgrove/parse-xml";
import { RefusedError } from "../platform/errors.ts";
import { LIMITS } from "../platform/limits.ts";

export interface Embedded {
  /** Where in the arguments it is. */
  path: string;
  /** A `fed` search works on the rows of another. */
  kind: "search" | "fed" | "earliest" | "saved" | "actions";
  value: unknown;
}

export const SEARCH_ARGUMENTS = ["query", "spl", "search", "search_query"];

const KINDS = new Map<string, Embedded["kind"]>([
  ...[...SEARCH_ARGUMENTS, "searchString", "searchTemplate", "populatingSearch"].map((key) => [key, "search"] as const),
  ...["searchPostProcess", "alert_condition"].map((key) => [key, "fed"] as const),
  ...["earliest", "earliest_time", "earliestTime", "dispatch.earliest_time"].map((key) => [key, "earliest"] as const),
  ["searchName", "saved"],
  ["actions", "actions"],
]);

/** Text without any of these, such as the line breaker `<Event`, holds no search however it is read. */
const DASHBOARD_MARKUP = new RegExp(
  `<\\s*(!|\\?|${["dashboard", "form", "definition", ...KINDS.keys()].join("|")})`,
  "i",
);

export function* embeddedIn(value: unknown, path: string, depth = 0, isChained = false): Iterable<Embedded> {
  if (depth > LIMITS.jsonDepth) throw new RefusedError(`The arguments nest more than ${LIMITS.jsonDepth} deep.`);
  if (typeof value === "string") {
    if (/^\s*</.test(value) && DASHBOARD_MARKUP.test(value)) yield* carriedInXml(rootOf(value, path), path, depth);
    else if (/^\s*[{[]/.test(value)) yield* embeddedIn(jsonOrNothing(value), path, depth + 1);
    return;
  }
  if (typeof value !== "object" || value === null) return;
  const { type, options } = value as { type?: unknown; options?: { ref?: unknown } };
  if (type === "ds.savedSearch") yield { path, kind: "saved", value: options?.ref };
  for (const [key, item] of Object.entries(value)) {
    const kind = KINDS.get(key);
    const at = path ? `${path}.${key}` : key;
    const action = /^action\.(\w+)$/.exec(key)?.[1];
    if (action) yield { path: at, kind: "actions", value: action };
    else if (kind && (typeof item === "string" || typeof item === "number"))
      yield { path: at, kind: kind === "search" && isChained ? "fed" : kind, value: String(item) };
    else yield* embeddedIn(item, at, depth + 1, isChained || type === "ds.chain");
  }
}

function jsonOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Simple XML, which may hold a Studio dashboard as JSON in its `definition`. */
function* carriedInXml(element: XmlElement, path: string, depth: number, isChained = false): Iterable<Embedded> {
  if (depth > LIMITS.jsonDepth) throw new RefusedError(`${path}: nests more than ${LIMITS.jsonDepth} deep.`);
  const { name, attributes, children } = element;
  const at = `${path} <${name}>`;
  const kind = KINDS.get(name);
  if (name !== "search" && (kind || name === "definition")) {
    if (!children.every((child) => child instanceof XmlText))
      throw new RefusedError(`${at}: markup at this place hides what the dashboard searches. Remove it.`);
    if (!kind) yield* embeddedIn(jsonOrNothing(element.text), at, depth + 1);
    // An empty <earliest> means all time.
    else if (element.text || kind === "earliest")
      yield { path: at, kind: kind === "search" && isChained ? "fed" : kind, value: element.text };
    return;
  }
  if (name === "search" && attributes.ref) yield { path: at, kind: "saved", value: attributes.ref };
  for (const child of children)
    if (child instanceof XmlElement)
      yield* carriedInXml(child, path, depth + 1, name === "search" && "base" in attributes);
}

function rootOf(xml: string, path: string): XmlElement {
  let document: XmlDocument;
  try {
    document = parseXml(xml.trimStart(), { preserveDocumentType: true });
  } catch (error) {
    const cause = error instanceof XmlError ? error.message.split("\n")[0] : "it nests too deeply";
    throw new RefusedError(`${path}: is not well-formed XML, so what it searches cannot be told: ${cause}.`);
  }
  // Its entities and default attributes would be applied by Splunk, and not here.
  if (document.children.some((child) => child instanceof XmlDocumentType))
    throw new RefusedError(`${path}: <!DOCTYPE> hides what the dashboard searches. Remove it.`);
  return document.root as XmlElement;
}
