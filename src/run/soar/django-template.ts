// The part of Django's template language that reports use: variables, `for` and `if`. Anything else ends the run by name.
import type { JsonObject } from "../../platform/json.ts";
import { CannotRun } from "./stops.ts";
import { isDict, isNone, listOf, str } from "./values.ts";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#x27;" };
const tagIn = (token: string) => /^\{%(.*)%\}$/.exec(token)?.[1]?.trim();

export function renderTemplate(template: string, context: JsonObject): string {
  return render(template.split(/(\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\})/), context);
}

function render(tokens: string[], context: JsonObject): string {
  let text = "";
  for (let at = 0; at < tokens.length; at += 1) {
    const token = tokens[at] as string;
    const tag = tagIn(token);
    if (tag === undefined) {
      text += /^\{\{.*\}\}$/.test(token)
        ? variable(token.slice(2, -2).trim(), context)
        : token.replace(/^\{#.*#\}$/, "");
      continue;
    }
    const { body, otherwise, end } = blockAt(tokens, at);
    text += renderBlock(tag, body, otherwise, context);
    at = end;
  }
  return text;
}

function blockAt(tokens: string[], start: number) {
  let [depth, middle] = [0, 0];
  for (let end = start; end < tokens.length; end += 1) {
    const tag = tagIn(tokens[end] as string) ?? "";
    depth += /^(for|if) /.test(tag) ? 1 : /^end(for|if)$/.test(tag) ? -1 : 0;
    if (depth === 1 && (tag === "else" || tag === "empty")) middle = end;
    if (depth === 0)
      return { body: tokens.slice(start + 1, middle || end), otherwise: tokens.slice((middle || end) + 1, end), end };
  }
  throw notSimulated(`${tokens[start]} with no end`);
}

function renderBlock(tag: string, body: string[], otherwise: string[], context: JsonObject): string {
  const [, not, tested] = /^if (not )?([\w.]+)$/.exec(tag) ?? [];
  if (tested) return render(isTrue(lookUp(tested, context)) === !not ? body : otherwise, context);
  const [, targets, source] = /^for ([\w, ]+) in ([\w.]+)$/.exec(tag) ?? [];
  if (!targets || !source) throw notSimulated(`{% ${tag} %}`);
  const names = targets.split(",").map((name) => name.trim());
  const over = lookUp(source, context);
  const items = isDict(over) ? Object.keys(over) : listOf(over);
  const pass = (item: unknown, at: number) => {
    const bound = names.map((name, place) => [name, names.length > 1 ? listOf(item)[place] : item]);
    const forloop = { counter: at + 1, counter0: at, first: at === 0, last: at === items.length - 1 };
    return render(body, { ...context, ...Object.fromEntries(bound), forloop });
  };
  return items.length > 0 ? items.map(pass).join("") : render(otherwise, context);
}

function variable(expression: string, context: JsonObject): string {
  const [, path, isSafe] = /^([\w.]+)(\s*\|\s*safe)?$/.exec(expression) ?? [];
  if (!path) throw notSimulated(`{{ ${expression} }}`);
  const value = lookUp(path, context);
  const text = value === undefined ? "" : str(value);
  return isSafe ? text : text.replace(/[&<>"']/g, (character) => ENTITIES[character] as string);
}

function lookUp(path: string, context: JsonObject): unknown {
  return path.split(".").reduce<unknown>((parent, key) => {
    if (typeof parent !== "object" || parent === null) return undefined;
    if (Object.hasOwn(parent, key)) return (parent as JsonObject)[key];
    return key === "items" ? Object.entries(parent) : undefined;
  }, context);
}

function isTrue(value: unknown): boolean {
  return typeof value === "object" && !isNone(value) ? Object.keys(value).length > 0 : Boolean(value);
}

function notSimulated(part: string): CannotRun {
  return new CannotRun(`phantom.render_template is not simulated for ${part}.`);
}
