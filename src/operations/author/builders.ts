// One-block builders under the names and parameters that splunk-soar-mcp gave them. Each only translates to a short form.

import * as z from "zod";
import type { Envelope } from "../../author/clipboard/envelope.ts";
import { filled } from "../../author/patch.ts";
import { mayRead } from "../../gate/access.ts";
import { defineOperation, type Operation } from "../../gate/operation.ts";
import type { JsonObject } from "../../platform/json.ts";
import type { Block } from "../../playbook/schema.ts";
import { renumberBlocks } from "../../refactor/rename.ts";
import { mapping, typedOf } from "../typed-input.ts";
import { instanceFormsFor } from "./forms.ts";

const text = z.string();
const texts = z.array(text);
const id = z.union([text, z.number()]);

interface Builder<Input> {
  type: string;
  what: string;
  defaultId: string;
  short(input: Input): JsonObject;
  /** Adds what the short form leaves out. */
  adjust?(node: Block, input: Input): void;
}

function builder<Shape extends z.ZodRawShape>(
  shape: Shape,
  { type, what, defaultId, short, adjust }: Builder<z.output<z.ZodObject<Shape>>>,
) {
  const operation: Operation = defineOperation({
    name: `soar_build_${type}_block`,
    description: `Make a pasteable ${what}.`,
    toolset: "vpe",
    effect: "compute",
    byDefault: false,
    verbatim: true,
    input: z.object({ ...shape, function_name: text.optional(), node_id: id.default(defaultId) }),

    async run(given, context) {
      const input = given as z.output<z.ZodObject<Shape>> & {
        name?: string;
        function_name?: string;
        node_id: string | number;
      };
      const block = { type, name: input.function_name || input.name, label: input.name, ...short(input) };
      const finish = ({ coa_data }: Envelope) => {
        const clip = { coa: { schema: "", data: coa_data } };
        const [node] = Object.values(coa_data.nodes) as [Block];
        renumberBlocks(clip, new Map([[node.id, String(input.node_id)]]));
        adjust?.(node, input);
      };
      const { builtPayload } = await import("../../project/payloads.ts");
      // These tools are also served to callers who may read no file.
      const { permissions, caller } = context.gate;
      const readsFiles = permissions.files !== "none" && mayRead(operation, permissions, caller);
      const options = { adjust: finish, readsFiles, instanceForms: instanceFormsFor(context, { readsFiles }) };
      return builtPayload(await typedOf(block, "block", context), options, context);
    },
    text: ({ payload }) => payload,
  });
  return operation;
}

const formInput = z.looseObject({
  name: text,
  description: text.optional(),
  placeholder: text.optional(),
  required: z.boolean().optional(),
});

export default [
  builder(
    { name: text, user_code: text, inputs: texts.optional(), outputs: texts.optional() },
    {
      type: "code",
      what: "code block. The code sets each output as FUNCTION_NAME__OUTPUT",
      defaultId: "9",
      short: ({ user_code, inputs, outputs }) => ({ code: user_code, inputs, outputs }),
    },
  ),
  builder(
    {
      name: text,
      action_name: text,
      connector: text.optional(),
      connector_id: id.optional(),
      connector_configs: texts,
      parameters: mapping,
      required_parameters: z.array(z.union([text, z.looseObject({ field: text })])).optional(),
    },
    {
      type: "action",
      what: "action block. The connector is the app, and its configs are asset names",
      defaultId: "1",
      short: (input) => ({
        action: input.action_name,
        app: input.connector,
        app_id: input.connector_id,
        asset: input.connector_configs,
        parameters: input.parameters,
        required: input.required_parameters?.map((entry) =>
          typeof entry === "string" ? entry : { name: entry.field, type: entry.data_type ?? "string" },
        ),
      }),
    },
  ),
  builder(
    { name: text, comparisons: z.array(mapping), logic: z.enum(["and", "or"]).default("and") },
    {
      type: "decision",
      what: "decision with an else. Each comparison is {param, op, value}",
      defaultId: "2",
      short: ({ comparisons, logic }) => ({ branches: [{ [logic === "or" ? "if_any" : "if"]: comparisons }] }),
    },
  ),
  builder(
    { name: text, template: text, parameters: texts },
    {
      type: "format",
      what: "format block. The slots {0}, {1} take the parameters",
      defaultId: "3",
      short: ({ template, parameters }) => ({ template, parameters }),
    },
  ),
  builder(
    {
      name: text,
      cf_name: text,
      cf_repo: text,
      fields: z.array(formInput).default([]),
      values: mapping,
      description: text.default(""),
    },
    {
      type: "custom_function",
      what: "custom function block",
      defaultId: "4",
      short: ({ cf_name, cf_repo, fields, values }) => ({
        function: `${cf_repo}/${cf_name}`,
        inputs: { ...Object.fromEntries(fields.map(({ name }) => [name, null])), ...values },
        list_inputs: fields.filter((field) => (field.inputType ?? field.input_type) === "list").map(({ name }) => name),
      }),
      adjust(node, { cf_name, fields, description }) {
        const form = (node as Block<"utility">).data.utilities?.[cf_name];
        Object.assign(form ?? {}, filled({ description }));
        for (const { name, description, placeholder, required } of fields)
          Object.assign(
            form?.fields?.find((field) => field.name === name) ?? {},
            filled({ description, placeholder, required }),
          );
      },
    },
  ),
  builder(
    {
      playbook_name: text,
      repo_id: id,
      repo_name: text,
      inputs: mapping,
      playbook_type: text.default("data"),
      synchronous: z.boolean().default(false),
    },
    {
      type: "playbook",
      what: "child playbook block. Each input is a list of datapaths",
      defaultId: "5",
      short: ({ playbook_name, repo_id, repo_name, inputs, playbook_type, synchronous }) => ({
        playbook: `${repo_name}/${playbook_name}`,
        repo_id: /^\d+$/.test(String(repo_id)) ? Number(repo_id) : repo_id,
        playbook_type,
        inputs,
        wait: synchronous,
      }),
    },
  ),
];
