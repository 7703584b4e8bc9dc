// Custom functions, and their drafts.

import { createHash } from "node:crypto";
import * as z from "zod";
import { secretsIn } from "../../lint/secrets.ts";
import { InputError } from "../../platform/errors.ts";
import { changesIn, titleOf } from "../../soar/changes.ts";
import type { Fields, SoarClient } from "../../soar/client.ts";
import { assertWritable, atRevision, saveDraft } from "../../soar/drafts.ts";
import { where } from "../../soar/filters.ts";
import { findToRead, KINDS, listCurrent } from "../../soar/find.ts";
import { id, query, repositoryReference, words } from "../soar-fields.ts";
import { recordText } from "../soar-text.ts";
import { changer, lister, type Plan, reader } from "./define.ts";
import { fieldLines } from "./previews.ts";

function digestOf(source: string) {
  return { source_length: source.length, source_sha256: createHash("sha256").update(source).digest("hex") };
}

const list = lister({
  name: "soar_list_custom_functions",
  example: "function list",
  description: "List the custom functions.",
  byDefault: true,
  input: {
    query,
    scm_id: id.optional().describe("Only this repository's."),
    include_drafts: z.boolean().default(true).describe("List drafts too."),
  },
  show: "id name draft_mode commit_sha description",
  list(soar, { query, scm_id, include_drafts }, size, page) {
    const filters = where({ name__icontains: query, scm_id, draft_mode: include_drafts ? undefined : false });
    return soar.page("custom_function", { ...KINDS.custom_function.query, ...filters }, size, page);
  },
});

const get = reader({
  name: "soar_get_custom_function",
  example: "function get defang_url",
  description: "Read a custom function's inputs, outputs, revision and source.",
  byDefault: true,
  input: {
    function_ref: repositoryReference,
    include_source: z.boolean().default(true).describe("Give its Python too."),
  },
  positionals: ["function_ref"],
  async read(soar, { function_ref, include_source }, context) {
    const { python, ...record } = await findToRead(soar, "custom_function", function_ref, context);
    const source = String(python ?? "");
    const [secret] = include_source ? secretsIn(source) : [];
    if (secret) context.remark(`The source seems to hold ${secret.kind}. Move it to an asset, and replace it.`);
    return { ...record, ...digestOf(source), python: include_source ? source : undefined };
  },
  text: ({ python = "", ...record }, style) => `${recordText(record, style)}\n\n${python}`.trimEnd(),
});

const containsType = z.array(z.string()).default([]);
const optionalText = z.string().default("");
const draft = {
  source: z.string().optional().describe("The whole Python. It needs a commit_message."),
  commit_message: words.optional().describe("Why it changes."),
  description: z.string().optional().describe("What it is about."),
  inputs: z
    .array(
      z.strictObject({
        name: words,
        description: optionalText,
        contains_type: containsType,
        input_type: z.enum(["item", "list"]).default("item"),
        placeholder: optionalText,
      }),
    )
    .optional()
    .describe("What it takes."),
  outputs: z
    .array(z.strictObject({ data_path: words, description: optionalText, contains_type: containsType }))
    .optional()
    .describe("What it gives."),
  dry_run: z.boolean().default(true).describe("Only show what would be saved."),
};
type Draft = z.output<z.ZodObject<typeof draft>>;

function draftPlan(soar: SoarClient, what: string, input: Draft, send: (body: Fields) => Promise<number>): Plan {
  const { source, commit_message, description, inputs, outputs, dry_run } = input;
  if (source !== undefined && !commit_message) throw new InputError("A new source needs a commit_message.");
  const shown = { description, inputs, outputs, commit_message, ...(source !== undefined && digestOf(source)) };
  const preview = [`Save ${what}:`, ...fieldLines(shown)];
  return {
    preview,
    dryRun: dry_run,
    async apply() {
      if (dry_run)
        return { dry_run, ...shown, message: [...preview, "Nothing was saved: this is a dry run."].join("\n") };
      const stored = await saveDraft(soar, input, send);
      return {
        dry_run,
        id: stored.id,
        revision: stored.commit_sha,
        message: `Saved ${titleOf("draft", stored)} at revision ${stored.commit_sha}. Publish it in SOAR.`,
      };
    },
  };
}

const createDraft = changer({
  name: "soar_create_custom_function_draft",
  example: 'function create-draft strip_domain --scm-id 2 --description "Drops the domain of a user name."',
  description: "Create a custom function as a draft. It cannot publish, and by default is a dry run.",
  effect: "write",
  mode: "full",
  input: {
    name: z.string().regex(/^[A-Za-z_]\w*$/, "It must be a Python name."),
    scm_id: id.describe("The repository."),
    ...draft,
  },
  positionals: ["name"],
  async plan(soar, { name, scm_id, ...input }) {
    await assertWritable(soar, scm_id);
    const [taken] = await listCurrent(soar, "custom_function", where({ name, scm_id }));
    if (taken)
      throw new InputError(
        `Repository ${scm_id} has ${titleOf("custom function", taken)} already. Update that instead.`,
      );
    return draftPlan(soar, `a new draft ${name} in repository ${scm_id}`, input, (body) =>
      soar.create("custom_function", { ...body, name, scm_id }),
    );
  },
});

const updateDraft = changer({
  name: "soar_update_custom_function_draft",
  example: 'function update-draft 1 --expected-revision COMMIT_SHA --description "Defangs a link."',
  description: "Save changes to a custom function as its draft. It cannot publish, and by default is a dry run.",
  effect: "write",
  mode: "full",
  input: { custom_function_id: id, expected_revision: words.describe("The commit_sha that you read."), ...draft },
  positionals: ["custom_function_id"],
  async plan(soar, { custom_function_id, expected_revision, ...input }) {
    const { source, description, inputs, outputs } = input;
    changesIn({ source, description, inputs, outputs });
    const found = await atRevision(soar, custom_function_id, expected_revision);
    await assertWritable(soar, found.scm_id, found.is_read_only);
    return draftPlan(soar, `a draft of ${titleOf("custom function", found)}`, input, async (body) => {
      // SOAR has no conditional write, so the check is made again as late as it can be.
      await atRevision(soar, found.id, expected_revision);
      return Number((await soar.post(`custom_function/${found.id}`, body)).id ?? found.id);
    });
  },
});

export const FUNCTION_TOOLS = [list, get, createDraft, updateDraft];
