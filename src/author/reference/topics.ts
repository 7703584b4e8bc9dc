// The reference for people and assistants, made from the schemas themselves so that it cannot fall behind them.

import type * as z from "zod";
import { OPERATORS, UNARY_OPERATORS } from "../blocks/comparison.ts";
import { COMMON, type Kind } from "../blocks/kind.ts";
import { KINDS, WORKING_KINDS } from "../blocks/kinds.ts";
import { EDITS } from "../edits/schema.ts";
import { functionSchema } from "../functions/spec.ts";
import { mapAll, mistake, unknownName } from "../mistakes.ts";
import { SPEC } from "../spec/schema.ts";
import { writeYaml } from "../yaml.ts";
import { CODE_NOTES } from "./code-inputs.ts";
import { DATAPATHS } from "./datapaths.ts";
import { code, fieldTable, isRequired, tableText } from "./tables.ts";

function kindText({ name, summary, ownFields, example }: Kind): string {
  const details =
    Object.keys(example).length > 0
      ? `\n${fieldTable(ownFields)}\n\`\`\`yaml\n${writeYaml({ type: name, ...example })}\`\`\`\n`
      : "";
  return `## ${name}\n\n${summary}\n${details}${name === "code" ? CODE_NOTES : ""}`;
}

const overview = () => `## Blocks

A block is a mapping with a \`type\`, that type's fields, and any of the common ones below.

${tableText(
  ["Type", "What it does"],
  WORKING_KINDS.map(({ name, summary }) => [code(name), summary]),
)}
${fieldTable(COMMON)}
Blocks in one \`next\` run in parallel. A block that several lead to has a join, which waits for the nearest actions, prompts, custom functions and child playbooks before it. List under \`optional\` those that may not run, such as the ones on the branches of a decision.

A comparison is \`LEFT OPERATOR RIGHT\`, with ${OPERATORS.map(code).join(", ")}, or \`LEFT\` and one of ${UNARY_OPERATORS.map(code).join(", ")}. Each side is a datapath or a literal, which may be quoted. \`{param, op, value}\` says the same for any operator.
`;

function editsText(): string {
  const rows = EDITS.map(({ shape: { op, ...rest }, description }) => [
    code(op.value),
    Object.entries<z.ZodType>(rest)
      .map(([name, schema]) => code(name + (isRequired(schema) ? "" : "?")))
      .join(", "),
    description ?? "",
  ]);
  return `## Edits\n\nAn edit is a mapping with an \`op\`. A list is made in order, all or nothing.\n\n${tableText(["Op", "Fields", "What it does"], rows)}`;
}

const CLIPBOARD = `## The clipboard

The editor copies blocks as base64 of \`{"coa_data": {nodes, edges, platform_version, coa_schema_version, playbook_type}}\`, and says nothing when it drops a payload that lacks a field. Build payloads from short forms, which fill in every field. They are checked against nodes in saved playbooks, not against a live editor.
`;

const TOPICS = new Map<string, () => string>([
  ...KINDS.map((kind) => [kind.name, () => kindText(kind)] as const),
  ["spec", () => `## The spec\n\nA whole playbook. Every field is optional.\n\n${fieldTable(SPEC)}`],
  [
    "function",
    () =>
      `## A custom function's spec\n\nIt takes its file's name. Keep it in \`custom_functions\`.\n\n${fieldTable(functionSchema.shape)}`,
  ],
  ["edits", editsText],
  ["datapaths", () => DATAPATHS],
]);

/** `more` are the topics of the layers above. */
export function topicsText(names: string[], more: [string, () => string][] = []): string {
  const topics = new Map([...TOPICS, ...more]);
  if (names.length === 0) return overview();
  // The editor, and so a picture or a trace, has one word for these two.
  const asked = names.flatMap((name) => (name === "utility" ? ["api", "custom_function"] : name));
  return mapAll(asked, (name) => {
    const topic = topics.get(name);
    if (!topic) throw mistake(unknownName("block type or topic", name, [...topics.keys()]));
    return topic();
  }).join("\n");
}

export function blockReference(): string {
  const topics = [...TOPICS.keys()].filter((name) => name !== "datapaths");
  return ["# Blocks, specs and edits\n", overview(), topicsText(topics), CLIPBOARD].join("\n");
}
