// All that a reviewer must know about a block that is new.
import { isObject } from "../platform/json.ts";
import { dispatchersOf } from "../playbook/blocks.ts";
import { classOf, essenceOfBlock, essenceOfSettings } from "../playbook/field-classes.ts";
import type { JsonPath } from "../playbook/json.ts";
import { blockPath } from "../playbook/references.ts";
import type { Block, Edge, Playbook } from "../playbook/schema.ts";
import { routesOf } from "./routes.ts";
import { branchName, fieldName, isTextField, shown, type Wording } from "./wording.ts";

export interface Fact {
  path: JsonPath;
  value: unknown;
}

/** Objects and lists that read better as one fact for each of their parts. */
const GROUPS =
  /^(data(\.(advanced|parameters|inputs|inputs\.[^.]*|values|conditions|responses))?|coa(\.data|\.\w+_spec)?|)$/;
/** What other facts already say. */
const IMPLIED =
  /^(type|data\.(type|functionName|actionType|connector(Id|Version)|playbook(Repo|Type)|requiredParameters|nestedNodeChildren|utilit\w+))$/;

/** The parts of an essence, each small enough to print on a line unless it is text. */
export function factsOf(value: unknown, path: JsonPath = []): Fact[] {
  const dotted = path.join(".");
  const isGroup = GROUPS.test(dotted) && (Array.isArray(value) ? value.every(isObject) : isObject(value));
  if (!isGroup) return [{ path, value }];
  return Object.entries(value as object).flatMap(([key, part]) =>
    factsOf(part, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

export function linesOf({ path, value }: Fact): string[] | undefined {
  const isText = typeof value === "string" && (value.includes("\n") || (isTextField(path) && value.length > 200));
  return isText ? value.replace(/^\n+/, "").trimEnd().split("\n") : undefined;
}

export function wordRoutes(block: Block, edges: Edge[], nameOf: (id: string) => string): string[] {
  return [...routesOf(edges)].map(
    ([branch, targets]) => `${branchName(block, branch)}goes to ${targets.map(nameOf).join(", ")}`,
  );
}

/** The settings of a block that tell a reader something. */
export function factsOfBlock(playbook: Playbook, block: Block): Fact[] {
  const facts = factsOf(essenceOfBlock(playbook, block));
  return facts.filter(({ path, value }) => value !== false && !IMPLIED.test(path.join(".")));
}

export function factsOfPlaybook(playbook: Playbook): Fact[] {
  const facts = factsOf(essenceOfSettings(playbook));
  return facts.filter(({ path, value }) => value !== false && !/^(blockly_xml|coa\.schema)$/.test(path.join(".")));
}

export function wordAdded(playbook: Playbook, block: Block, edges: Edge[], nameOf: (id: string) => string): Wording {
  const isNote = ({ path }: Fact) => classOf(playbook, blockPath(block, ...path)) === "notes";
  const facts = factsOfBlock(playbook, block).filter((fact) => !isNote(fact));
  const { message, hunks } = wordFacts(facts);
  const senders = dispatchersOf(block).map((id) => `is sent by ${nameOf(id)}`);
  return { message: [message, ...senders, ...wordRoutes(block, edges, nameOf)].join("; "), ...(hunks && { hunks }) };
}

export function wordFacts(facts: Fact[]): Wording {
  const hunks = facts.flatMap((fact) => {
    const lines = linesOf(fact)?.map((line) => `+${line}`);
    return lines ? [{ oldStart: 0, newStart: 1, lines }] : [];
  });
  const settings = facts.map((fact) => `${fieldName(fact.path)} ${linesOf(fact) ? "as below" : shown(fact.value)}`);
  const message = settings.length > 0 ? `added, with ${settings.join(", ")}` : "added";
  return { message, ...(hunks.length > 0 && { hunks }) };
}
