// Changes in an engineer's words.
import { type Hunk, hunksBetween } from "../platform/hunks.ts";
import { isObject } from "../platform/json.ts";
import { shorten } from "../platform/text.ts";
import { conditionsOf } from "../playbook/blocks.ts";
import type { Condition } from "../playbook/conditions.ts";
import { describeCondition } from "../playbook/conditions.ts";
import type { JsonPath } from "../playbook/json.ts";
import type { Block } from "../playbook/schema.ts";
import type { Subject } from "./change.ts";
import { NO_BRANCH } from "./routes.ts";
import { isSame } from "./values.ts";

export interface Wording {
  message: string;
  hunks?: Hunk[];
}

/** Paths, joined by dots, and what people call them. The first match wins. */
const FIELD_NAMES: [RegExp, string][] = [
  [/^(data\.advanced|data|coa\.data|coa)\./, ""],
  [/^connectorConfigs$/, "asset"],
  [/^connector$/, "app"],
  [/^userCode$/, "custom code"],
  [/^customCode$/, "hand-written code"],
  [/^joinCustomCode$/, "hand-written join"],
  [/^globalCustomCode$/, "global code"],
  [/^customName$/, "label"],
  [/^notRequiredJoins$/, "optional joins"],
  [/^inputParameters$/, "inputs"],
  [/^outputVariables$/, "outputs"],
  [/^utilities$/, "list inputs"],
  [/^requiredParameters$/, "required parameters"],
  [/^playbookName$/, "playbook"],
  [/^playbookRepoName$/, "repository"],
  [/^customFunction(\.name)?$/, "custom function"],
  [/^nestedNodeChildren$/, "sent by"],
  [/^responseTime$/, "minutes to answer"],
  [/^version$/, "SOAR version"],
  [/^actionType$/, "action type"],
  [/^connectorId$/, "app id"],
  [/^delayTime$/, "delay"],
  [/^synchronous$/, "wait"],
  [/^parameters\.(.*)$/s, "parameter $1"],
  [/^values\.([^.]*)$/s, "call $1"],
  [/^values\.[^.]*\.(.*)$/s, "argument $1"],
  [/^inputs\.(.*?)(\.datapaths)?$/s, "input $1"],
  [/^(in|out)put_spec$/, "$1puts"],
  [/^(in|out)put_spec\.(\d+)\.?/, "$1put $2 "],
  [/^responses\.(\d+)\.?/, "question $1 "],
  [/conditions\.(\d+)(\.comparisons)?\.?/, "condition $1 "],
  [/ customName$/, " label"],
];

/** Code and prose, which get hunks. */
const TEXT_FIELDS = /^(template|message|.*[cC]ode|notes?|description)$/;
const SHORT_TEXT = 60;

export function isTextField(path: JsonPath): boolean {
  return TEXT_FIELDS.test(String(path.at(-1)));
}

export function isCodeField(path: JsonPath): boolean {
  return /^(user|custom|joinCustom|globalCustom)Code$/.test(String(path.at(-1)));
}

/** Items of a list count from 1. */
export function fieldName(path: JsonPath): string {
  const dotted = path.map((key) => (typeof key === "number" ? key + 1 : key)).join(".");
  return oneLine(FIELD_NAMES.reduce((name, [pattern, words]) => name.replace(pattern, words), dotted).trim());
}

/** Text that can neither end its backticks nor start a line of its own. */
function oneLine(text: string): string {
  return /[`\n\r]/.test(text) ? JSON.stringify(text).replaceAll("`", "\\u0060") : text;
}

export function quoted(text: string): string {
  return `\`${oneLine(text)}\``;
}

export function subjectName({ block, type }: Subject): string {
  if (type === "start" || type === "end") return type === "start" ? "Start" : "End";
  return block === undefined ? "playbook" : `${oneLine(type ?? "block")} ${quoted(block)}`;
}

export function shown(value: unknown): string {
  return quoted(shorten(spelled(value), 400));
}

export function spelled(value: unknown, isNested = false): string {
  if (typeof value === "string") return value === "" || value !== value.trim() ? JSON.stringify(value) : value;
  if (Array.isArray(value) && value.length > 0) {
    const items = value.map((item) => spelled(item, true)).join(", ");
    return isNested && value.length > 1 ? `[${items}]` : items;
  }
  if (!isObject(value) || Object.keys(value).length === 0) return JSON.stringify(value ?? null);
  if (value.type === "else" || Array.isArray(value.comparisons))
    return describeCondition(withoutBlanks(value as Condition)) || "empty";
  if ("repoName" in value && !value.draftMode) return `${value.repoName}/${value.name}`;
  if (Object.keys(value).sort().join() === "type,value") return `${value.type} ${spelled(value.value, true)}`;
  const entries = Object.entries(value).filter(([key, item]) => key !== "_internal" && item !== null);
  const fields = entries.map(([key, item]) => `${key}=${spelled(item, true)}`).join(", ");
  return isNested || fields === "" ? `{${fields}}` : fields;
}

/** An essence has null where a comparison was left blank. */
function withoutBlanks(condition: Condition): Condition {
  return { ...condition, comparisons: condition.comparisons?.filter(isObject) };
}

/** `logic` joins the comparisons of a condition. */
export function wordField(path: JsonPath, before: unknown, after: unknown, logic?: unknown): Wording {
  const name = fieldName(path);
  const texts = [before ?? "", after ?? ""];
  if (texts.every((text): text is string => typeof text === "string")) {
    const isLong = texts.some((text) => text.includes("\n") || text.length > (isTextField(path) ? SHORT_TEXT : 400));
    const hunks = isLong ? hunksBetween(texts[0] as string, texts[1] as string, 1) : [];
    if (hunks.length > 0) return { message: `${name} ${!before ? "added" : !after ? "removed" : "changed"}`, hunks };
  }
  const show = (value: unknown) => shown(path.at(-1) === "comparisons" ? { comparisons: value, logic } : value);
  if (before === undefined || (before === null && after !== undefined))
    return { message: `${name} set to ${show(after)}` };
  if (after === undefined) return { message: `${name} removed (was ${show(before)})` };
  if (Array.isArray(before) && Array.isArray(after) && path.at(-1) !== "comparisons" && after.length > 1) {
    const items = wordItems(before, after);
    if (items) return { message: `${name}: ${items}` };
  }
  if (show(before) !== show(after)) return { message: `${name} ${show(before)} to ${show(after)}` };
  // The difference is in a type, or beyond what fits on a line.
  const [old, now] = [before, after].map((value) => JSON.stringify(value, null, 2)) as [string, string];
  return { message: `${name} changed`, hunks: hunksBetween(old, now, 1) };
}

/** Only the items that differ, where that says it all. */
function wordItems(before: unknown[], after: unknown[]): string | undefined {
  const parts = Array.from({ length: Math.max(before.length, after.length) }, (_, at) => {
    if (at >= before.length) return `adds ${shown(after[at])}`;
    if (at >= after.length) return `drops ${shown(before[at])}`;
    return isSame(before[at], after[at]) ? "" : `${shown(before[at])} to ${shown(after[at])}`;
  }).filter(Boolean);
  return parts.length < after.length ? parts.join(", ") : undefined;
}

export function branchName(block: Block | undefined, branch: number): string {
  if (branch === NO_BRANCH) return "";
  const condition = conditionsOf(block)[branch];
  if (condition?.type === "else") return "the else branch ";
  return condition?.customName ? `the branch ${quoted(condition.customName)} ` : `branch ${branch + 1} `;
}

/** Where one branch goes now. The arguments are names, ready to print. */
export function wordRoute(before: string[], after: string[]): string {
  const list = (names: string[]) => names.join(", ");
  const gained = after.filter((name) => !before.includes(name));
  const lost = before.filter((name) => !after.includes(name));
  if (gained.length === 0)
    return lost.length > 0 ? `no longer goes to ${list(lost)}` : `now goes to ${after.join(", then ")}`;
  if (lost.length > 0) return `now goes to ${list(gained)} instead of ${list(lost)}`;
  return `now ${before.length > 0 ? "also " : ""}goes to ${list(gained)}`;
}
