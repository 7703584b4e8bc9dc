// Finds the searches, times and alert actions inside a document: a dashboard, a workflow or a stanza's settings.
import { RefusedError } from "../platform/errors.ts";
import { LIMITS } from "../platform/limits.ts";

export interface Carried {
  /** Where in the arguments it is. */
  path: string;
  /** A `fed` search works on the rows of another. */
  kind: "search" | "fed" | "earliest" | "saved" | "actions";
  value: unknown;
}

export const SEARCH_ARGUMENTS = ["query", "spl", "search", "search_query"];

const KINDS = new Map<string, Carried["kind"]>([
  ...[...SEARCH_ARGUMENTS, "searchString", "searchTemplate", "populatingSearch"].map((key) => [key, "search"] as const),
  ...["searchPostProcess", "alert_condition"].map((key) => [key, "fed"] as const),
  ...["earliest", "earliest_time", "earliestTime", "dispatch.earliest_time"].map((key) => [key, "earliest"] as const),
  ["searchName", "saved"],
  ["actions", "actions"],
]);

export function* carriedIn(value: unknown, path: string, depth = 0, isChained = false): Iterable<Carried> {
  if (depth > LIMITS.jsonDepth) throw new RefusedError(`The arguments nest more than ${LIMITS.jsonDepth} deep.`);
  if (typeof value === "string") {
    if (/^\s*</.test(value)) yield* carriedInXml(value, path);
    else if (/^\s*[{[]/.test(value)) yield* carriedIn(jsonOrNothing(value), path, depth + 1);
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
    else yield* carriedIn(item, at, depth + 1, isChained || type === "ds.chain");
  }
}

function jsonOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const XML_PIECE =
  /<!\[CDATA\[(.*?)(?:\]\]>|$)|<!--.*?(?:-->|$)|<(\/?)([!?]?[\w:.-]*)((?:[^<>"']|"[^"<]*"|'[^'<]*')*)>?|[^<]+/gs;
const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };

/** Simple XML, which may hold a Studio dashboard as JSON in its `definition`. */
function* carriedInXml(xml: string, path: string): Iterable<Carried> {
  let open: { name: string; text: string } | undefined;
  let isChained = false;
  for (const [piece, literal, closes, name, attributes = ""] of xml.matchAll(XML_PIECE)) {
    if (name === undefined) {
      if (open && !piece.startsWith("<!--")) open.text += literal ?? decodeEntities(piece);
    } else if (name.startsWith("!") || (open && !(closes && name === open.name))) {
      throw new RefusedError(`${path}: <${name}> at this place hides what the dashboard searches. Remove it.`);
    } else if (open) {
      const kind = KINDS.get(name);
      if (!kind) yield* carriedIn(jsonOrNothing(open.text), `${path} <${name}>`);
      else yield { path: `${path} <${name}>`, kind: kind === "search" && isChained ? "fed" : kind, value: open.text };
      open = undefined;
    } else if (name === "search") {
      isChained = !closes && /\sbase\s*=/.test(attributes);
      const saved = /\sref\s*=\s*(["'])(.*?)\1/s.exec(attributes)?.[2];
      if (saved) yield { path: `${path} <search>`, kind: "saved", value: decodeEntities(saved) };
    } else if (!closes && !attributes.endsWith("/") && (KINDS.has(name) || name === "definition")) {
      open = { name, text: "" };
    }
  }
  if (open) throw new RefusedError(`${path}: <${open.name}> is never closed.`);
}

function decodeEntities(text: string): string {
  return text.replace(/&(?:#(\d+)|#x([0-9a-f]+)|([a-z]+));/gi, (whole, decimal, hex, name) => {
    const code = Number(decimal ?? `0x${hex}`);
    return code <= 0x10ffff ? String.fromCodePoint(code) : (Object.hasOwn(ENTITIES, name) && ENTITIES[name]) || whole;
  });
}
