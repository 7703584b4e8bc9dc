import * as z from "zod";
import { shorten } from "../../platform/text.ts";
import { assertApplied, changesIn, knownName, mergedFields, titleOf } from "../../soar/changes.ts";
import { where } from "../../soar/filters.ts";
import { readScoped } from "../../soar/scoped.ts";
import { containerId, filter, id, newName, object, words } from "../soar-fields.ts";
import { plain, rowLines } from "../soar-text.ts";
import { changer, lister, reader } from "./define.ts";
import { automationFacts, deletionOf, fieldLines } from "./previews.ts";

const CEF_PREVIEW_LENGTH = 400;

const list = lister({
  name: "soar_list_artifacts",
  example: "artifact list 1",
  description: "List a container's artifacts.",
  byDefault: true,
  untrusted: true,
  input: { container_id: containerId, artifact_type: filter.describe("Such as url.") },
  positionals: ["container_id"],
  show: (rows, style) =>
    rowLines(rows, "id name label type severity create_time", style).flatMap((line, at) => {
      const cef = rows[at - 1]?.cef;
      return cef ? [line, style.dim(`  ${shorten(plain(cef), CEF_PREVIEW_LENGTH)}`)] : line;
    }),
  async list(soar, { container_id, artifact_type }, size, page) {
    await readScoped(soar, "container", container_id);
    return soar.page("artifact", where({ container_id, type__iexact: artifact_type }), size, page);
  },
});

const get = reader({
  name: "soar_get_artifact",
  example: "artifact get 1",
  description: "Read one artifact, with all its CEF fields.",
  byDefault: true,
  untrusted: true,
  input: { artifact_id: id },
  positionals: ["artifact_id"],
  read: (soar, { artifact_id }) => readScoped(soar, "artifact", artifact_id),
});

const add = changer({
  name: "soar_add_artifact",
  example: `artifact add 1 "Second link" --cef '{"requestURL": "https://files.example/a"}'`,
  description: "Add an artifact to a container.",
  effect: "write",
  input: {
    container_id: containerId,
    name: words,
    cef: object.optional().describe("Its CEF fields."),
    label: words.default("event").describe("The artifact's label."),
    severity: words.default("medium").describe("Such as high."),
    source_data_identifier: filter.describe("By default, the name."),
    artifact_type: filter.describe("The artifact's type, such as url."),
    run_automation: z.boolean().default(false).describe("Start the label's active playbooks."),
  },
  positionals: ["container_id", "name"],
  async plan(soar, { artifact_type, ...input }) {
    const container = await readScoped(soar, "container", input.container_id);
    const body = {
      ...input,
      type: artifact_type,
      severity: await knownName(soar, "severity", input.severity),
      source_data_identifier: input.source_data_identifier ?? input.name,
    };
    return {
      ...automationFacts(input.run_automation),
      preview: [`Add an artifact to ${titleOf("container", container)}:`, ...fieldLines(body)],
      async apply() {
        const made = await soar.create("artifact", body);
        return { id: made, message: `Added artifact ${made} to container ${container.id}.` };
      },
    };
  },
});

const update = changer({
  name: "soar_update_artifact",
  example: `artifact update 1 --cef '{"message": "Confirmed"}'`,
  description: "Change an artifact, and read the change back. No playbook starts.",
  effect: "write",
  input: {
    artifact_id: id,
    name: newName,
    description: z.string().optional().describe("What it is about."),
    label: filter.describe("The artifact's label."),
    severity: filter.describe("Such as high."),
    artifact_type: filter.describe("The artifact's type, such as url."),
    cef: object.optional().describe("The fields to set; the others are kept. Null removes one."),
    tags: z.array(words).optional().describe("Replaces all tags."),
  },
  positionals: ["artifact_id"],
  async plan(soar, { artifact_id, name, description, label, severity, artifact_type, cef, tags }) {
    const given = changesIn({ name, description, label, severity, type: artifact_type, cef, tags });
    const artifact = await readScoped(soar, "artifact", artifact_id);
    const expected = changesIn({
      ...given,
      severity: await knownName(soar, "severity", severity),
      cef: mergedFields(artifact.cef, cef),
    });
    const title = titleOf("artifact", artifact);
    return {
      preview: [`Change ${title}:`, ...fieldLines(given)],
      async apply() {
        await soar.post(`artifact/${artifact_id}`, { ...expected, run_automation: false });
        assertApplied(title, await soar.get(`artifact/${artifact_id}`), expected);
        return { id: artifact_id, changed: given, message: `Updated ${title}: ${Object.keys(given).join(", ")}.` };
      },
    };
  },
});

const remove = changer({
  name: "soar_delete_artifact",
  example: "artifact delete 2",
  description: "Delete an artifact for good.",
  effect: "act",
  destructive: true,
  input: { artifact_id: id },
  positionals: ["artifact_id"],
  async plan(soar, { artifact_id }) {
    const artifact = await readScoped(soar, "artifact", artifact_id);
    return deletionOf(soar, "artifact", "artifact", artifact, ` of container ${artifact.container}`);
  },
});

export const ARTIFACT_TOOLS = [list, get, add, update, remove];
