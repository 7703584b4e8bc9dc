import { InputError } from "../../platform/errors.ts";
import { hint } from "../../platform/hint.ts";
import type { JsonObject } from "../../platform/json.ts";
import { isObject } from "../../platform/json.ts";
import { isAction } from "../../playbook/blocks.ts";
import { storedBy } from "../../playbook/versions/features.ts";
import { NEWEST_RELEASE } from "../../playbook/versions/releases.ts";
import { assertEnvelope, type Envelope } from "./envelope.ts";

/** Takes an envelope as it is, and puts one round a node or a list of nodes. */
export function wrapped(given: unknown, source: string): Envelope {
  const isNode = (value: unknown): value is JsonObject => isObject(value) && "type" in value;
  const nodes = [given].flat();
  if (nodes.length === 0 || !nodes.every(isNode)) return assertEnvelope(given, source);
  if (!nodes.every((node) => "data" in node))
    throw new InputError(
      hint`${source}: looks like a block's short form, not a node. \`soarctl block build\` takes that.`,
    );
  const byId = Object.fromEntries(nodes.map((node) => [node.id, node]));
  if (Object.keys(byId).length < nodes.length)
    throw new InputError(`${source}: two nodes have the same id, so one would be lost. Give each its own.`);
  const { version, schema } = NEWEST_RELEASE;
  const coa_data = {
    nodes: byId,
    edges: [],
    platform_version: version,
    coa_schema_version: schema,
    playbook_type: "automation",
  };
  return assertEnvelope({ coa_data }, source);
}

/** What the editor is reported to need of a pasted node, beyond its shape. */
export function pasteProblems({ coa_data: { nodes, coa_schema_version } }: Envelope): string[] {
  const { stores } = storedBy(coa_schema_version ?? NEWEST_RELEASE.schema);
  return Object.values(nodes).flatMap((block) => {
    const couldLoop = isAction(block) || block.type === "utility" || block.type === "playbook";
    const problems = [
      "userCode" in block.data && "has userCode inside data, so it would paste empty; move it up to the node",
      couldLoop && stores("loops") && !block.data.loop && "has no data.loop, without which the editor drops it",
      block.type === "decision" &&
        !block.data.conditions?.some(({ type }) => type === "else") &&
        "has no else branch, without which the editor may drop it",
    ];
    return problems.flatMap((problem) => (problem ? `${block.data.functionName} ${problem}.` : []));
  });
}
