// JSON as SOAR writes it: Python's `json.dumps(indent=4, sort_keys=True)`.
import { isObject } from "../platform/json.ts";

export type JsonPath = readonly (string | number)[];

/** Under this key, an object in memory holds those of its fields whose shape we do not know. They are written back in place. */
export const UNREAD = "unread fields";

export function withUnreadFields<Value>(value: Value): Value {
  if (!isObject(value) || !isObject(value[UNREAD])) return value;
  const { [UNREAD]: unread, ...rest } = value;
  return { ...(unread as object), ...rest } as Value;
}

/** `original` is the text that the value came from. Numbers that JavaScript cannot tell apart, such as 20 and 20.0, keep its spelling. */
export function soarJson(value: unknown, original?: string): string {
  const spellings =
    original !== undefined && /\d\.0+\b|\d{16}|\de\+|-0\b/.test(original) ? numberSpellings(original) : undefined;
  const write = (item: unknown, margin: string, path: string): string => {
    if (typeof item === "string") return asciiString(item);
    if (typeof item === "number") {
      const spelling = spellings?.get(path);
      return spelling !== undefined && Number(spelling) === item ? spelling : pythonNumber(item);
    }
    if (typeof item !== "object" || item === null) return String(item ?? null);
    const inner = `${margin}    `;
    const member = (child: unknown, key: string | number) => write(child, inner, spellings ? `${path}\0${key}` : "");
    const [open, close] = Array.isArray(item) ? "[]" : "{}";
    const members = Array.isArray(item)
      ? item.map(member)
      : Object.entries(withUnreadFields(item))
          .filter(([, child]) => child !== undefined)
          .sort(([a], [b]) => (a < b ? -1 : 1))
          .map(([key, child]) => `${asciiString(key)}: ${member(child, key)}`);
    return members.length === 0
      ? `${open}${close}`
      : `${open}\n${inner}${members.join(`,\n${inner}`)}\n${margin}${close}`;
  };
  return write(value, "", "");
}

function asciiString(text: string): string {
  return JSON.stringify(text).replace(
    /[^ -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function pythonNumber(value: number): string {
  if (Number.isInteger(value) || Math.abs(value) >= 1e-4) return String(value);
  return value.toExponential().replace(/e-(\d)$/, "e-0$1");
}

function numberSpellings(text: string): Map<string, string> {
  const spellings = new Map<string, string>();
  walkJson(text, (path, token) => {
    if (/^-?\d+\.0$|^-?\d{16,}$|^-?[\d.]+e\+\d+$/.test(token)) spellings.set(`\0${path.join("\0")}`, token);
  });
  return spellings;
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],\n]|[^\s{}[\],:"]+/g;

/** Visits the first token of every value in valid JSON text. `path` is reused between visits. */
function walkJson(text: string, visit: (path: JsonPath, token: string, line: number) => void): void {
  const path: (string | number)[] = [];
  let expectsKey = false;
  let line = 1;
  for (const [token] of text.matchAll(TOKEN)) {
    const last = path.length - 1;
    if (token === "\n") {
      line += 1;
    } else if (token === ",") {
      const key = path[last];
      expectsKey = typeof key === "string";
      if (typeof key === "number") path[last] = key + 1;
    } else if (token === "}" || token === "]") {
      path.pop();
      expectsKey = false;
    } else if (expectsKey) {
      path[last] = token.includes("\\") ? JSON.parse(token) : token.slice(1, -1);
      expectsKey = false;
    } else {
      visit(path, token, line);
      expectsKey = token === "{";
      if (token === "{" || token === "[") path.push(expectsKey ? "" : 0);
    }
  }
}

/** The places that are looked for in a text, as a tree, so that one pass serves all. */
export interface WantedPlace {
  /** 0 until it is found. */
  line: number;
  children: Map<string, WantedPlace>;
  /** For a scan that tells members apart by counting them. */
  members: number;
}

/** The tree's root, and for each path the nodes along it. */
export function wantedTree(paths: JsonPath[]): { root: WantedPlace; trails: WantedPlace[][] } {
  const root: WantedPlace = { line: 1, children: new Map(), members: 0 };
  const trails = paths.map((path) => {
    let parent = root;
    return path.map((key) => {
      const child: WantedPlace = parent.children.get(String(key)) ?? { line: 0, children: new Map(), members: 0 };
      parent.children.set(String(key), child);
      parent = child;
      return child;
    });
  });
  return { root, trails };
}

/** The line of the value at each path, or of its nearest ancestor that exists. */
export function jsonLines(text: string, paths: JsonPath[]): number[] {
  const { root, trails } = wantedTree(paths);
  const open: (WantedPlace | undefined)[] = [root];
  walkJson(text, (path, _token, line) => {
    if (path.length === 0) return;
    const wanted = open[path.length - 1]?.children.get(String(path.at(-1)));
    open[path.length] = wanted;
    if (wanted) wanted.line = line;
  });
  return trails.map((trail) => trail.findLast(({ line }) => line)?.line ?? 1);
}
