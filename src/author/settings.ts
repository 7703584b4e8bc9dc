// The short form of everything in a playbook but its blocks and edges.
import * as z from "zod";
import type { JsonObject } from "../platform/json.ts";
import { isObject } from "../platform/json.ts";
import type { Playbook } from "../playbook/schema.ts";
import type { Editor } from "../playbook/versions/dialect.ts";
import type { Release } from "../playbook/versions/releases.ts";
import { listOf, names, oneOrList, text } from "./blocks/kind.ts";
import { expandSources, sources } from "./blocks/playbook.ts";
import { fields } from "./mistakes.ts";
import { filled } from "./patch.ts";

const port = { description: text.optional(), contains: names.optional().describe("Its CEF data types, such as `ip`.") };
const output = fields({ from: sources.optional(), ...port, deduplicate: z.boolean().optional() });

export const SETTINGS = {
  type: z
    .enum(["automation", "data", "es"])
    .optional()
    .describe("`data` is an input playbook. Default: `data` if it has inputs, else `automation`."),
  python: z.union([text, z.number()]).optional().describe("The Python version. Default: the SOAR version's own."),
  description: text.optional().describe("Also the Python's docstring."),
  notes: text.optional().describe("Notes for people."),
  category: text.optional().describe("Default: `Uncategorized`."),
  labels: names.optional().describe("The labels of the events that it runs on. Default: `*`."),
  tags: names.optional().describe("What dispatching playbooks choose it by."),
  trigger: text.optional().describe("`artifact_created`, the default, or `container_resolved`."),
  draft: z.boolean().optional().describe("Saved as a draft."),
  inputs: z
    .record(text, fields(port).nullable())
    .optional()
    .describe("Each input's name, with {description, contains} or {}."),
  outputs: z
    .record(text, z.union([sources, output]))
    .optional()
    .describe("Each output's name, with its datapaths or {from, description, contains, deduplicate}."),
  global_code: text.nullish().describe("Python above all the functions."),
  file_code: text.optional().describe("Python that replaces the whole file."),
};

export const settingsSchema = fields(SETTINGS);
export type Settings = z.output<typeof settingsSchema>;

const UNCATEGORISED = "Uncategorized";
const USUAL_TRIGGER = "artifact_created";
const usualLabels = (type: unknown) => (type === "es" ? "es_soar_integration" : "*");
const usualType = (inputs: object | undefined) => (Object.keys(inputs ?? {}).length > 0 ? "data" : "automation");

/** A playbook with these settings and no blocks. */
export function expandSettings(short: Settings, release: Release, editor: Pick<Editor, "stores">): Playbook {
  const { type = usualType(short.inputs), inputs = {}, outputs = {} } = short;
  const expandPort = (name: string, { description = "", contains }: z.output<z.ZodObject<typeof port>>) => ({
    contains: listOf(contains),
    description,
    name,
  });
  const inputSpec = Object.entries(inputs).map(([name, given]) => expandPort(name, given ?? {}));
  const outputSpec = Object.entries(outputs).map(([name, given]) => {
    const { from, deduplicate = false, ...rest } = isObject(given) ? given : { from: given };
    return { ...expandPort(name, rest), datapaths: expandSources(from), deduplicate, metadata: {} };
  });
  const playbook = {
    blockly: false,
    blockly_xml: "<xml></xml>",
    category: short.category ?? UNCATEGORISED,
    coa: {
      data: {
        ...filled({ customCode: short.file_code }),
        description: short.description ?? "",
        edges: [],
        ...(short.global_code !== undefined && { globalCustomCode: short.global_code }),
        nodes: {},
        notes: short.notes ?? "",
      },
      input_spec: inputSpec.length > 0 ? inputSpec : null,
      output_spec: outputSpec.length > 0 ? outputSpec : null,
      ...filled({ playbook_trigger: short.trigger ?? (editor.stores("trigger") ? USUAL_TRIGGER : undefined) }),
      playbook_type: type,
      python_version: String(short.python ?? release.python),
      schema: release.schema,
      version: release.version,
    },
    draft_mode: short.draft ?? false,
    labels: listOf(short.labels ?? usualLabels(type)),
    tags: listOf(short.tags),
  };
  return playbook;
}

/** Says as much as the short form can. */
export function shrinkSettings(
  { coa, category, labels, tags, draft_mode }: Playbook,
  editor: Pick<Editor, "stores">,
): Settings {
  const unless = (usual: unknown, value: unknown) => (value === usual ? undefined : value);
  const shrinkPort = ({ description, contains }: NonNullable<typeof coa.input_spec>[number]) =>
    filled({ description, contains: oneOrList(contains) });
  const outputs = (coa.output_spec ?? []).map((stored) => {
    const from = oneOrList(stored.datapaths) ?? [];
    const rest = { ...shrinkPort(stored), ...(stored.deduplicate && { deduplicate: true }) };
    return [stored.name, Object.keys(rest).length > 0 ? { ...filled({ from }), ...rest } : from];
  });
  const short: JsonObject = {
    ...filled({
      python: coa.python_version,
      type: coa.playbook_type,
      description: coa.data.description,
      notes: coa.data.notes,
      category: unless(UNCATEGORISED, category),
    }),
    ...(oneOrList(labels) !== usualLabels(coa.playbook_type) && { labels: labels ?? [] }),
    ...filled({
      tags,
      trigger: unless(editor.stores("trigger") && USUAL_TRIGGER, coa.playbook_trigger),
      draft: draft_mode || undefined,
      inputs: Object.fromEntries((coa.input_spec ?? []).map((stored) => [stored.name, shrinkPort(stored)])),
      outputs: Object.fromEntries(outputs),
      file_code: coa.data.customCode,
    }),
    ...(coa.data.globalCustomCode !== undefined && { global_code: coa.data.globalCustomCode }),
  };
  const fits = ([key, value]: [string, unknown]) => settingsSchema.safeParse({ [key]: value }).success;
  return Object.fromEntries(Object.entries(short).filter(fits));
}

export function releaseOf({ coa }: Playbook): Release {
  return { version: coa.version ?? "", schema: coa.schema, python: String(coa.python_version ?? "") };
}
