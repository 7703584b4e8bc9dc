// What a payload holds: some nodes, the edges between them, and the editor that they came from.

import { InputError } from "../../platform/errors.ts";
import { hint } from "../../platform/hint.ts";
import { isObject } from "../../platform/json.ts";
import type { Block, Edge, Playbook } from "../../playbook/schema.ts";
import { shapeFault } from "../../playbook/shape.ts";
import { NEWEST_SCHEMA } from "../../playbook/versions/releases.ts";

export interface Envelope {
  coa_data: {
    nodes: Record<string, Block>;
    edges?: Edge[] | null;
    platform_version?: string | null;
    coa_schema_version?: string | null;
    playbook_type?: string | null;
  };
}

export function envelopeOf({ coa }: Playbook): Envelope {
  const { nodes, edges } = coa.data;
  return {
    coa_data: {
      nodes,
      edges: edges ?? [],
      platform_version: coa.version,
      coa_schema_version: coa.schema,
      playbook_type: coa.playbook_type,
    },
  };
}

/** The blocks as a playbook with no Start or End, sharing the envelope's nodes. */
export function playbookIn({ coa_data: clip }: Envelope): Playbook {
  const { nodes, edges, platform_version, coa_schema_version, playbook_type } = clip;
  return {
    coa: {
      data: { nodes, edges },
      schema: coa_schema_version ?? NEWEST_SCHEMA,
      version: platform_version,
      playbook_type,
    },
  };
}

export function assertEnvelope(value: unknown, source: string): Envelope {
  if (!isObject(value) || !isObject(value.coa_data)) {
    const what =
      isObject(value) && "coa" in value
        ? hint`a whole playbook; \`soarctl block copy\` lifts blocks out of one`
        : "JSON with no coa_data";
    throw new InputError(`${source}: is not a clipboard envelope, but ${what}.`);
  }
  const envelope = value as unknown as Envelope;
  const fault = shapeFault(playbookIn(envelope));
  if (!fault) return envelope;
  const place = ["coa_data", ...fault.path.slice(fault.path[1] === "data" ? 2 : 1)].join(".");
  throw new InputError(
    `${source}: ${place}: expected ${fault.expected}. The editor would drop this payload without a word.`,
  );
}
