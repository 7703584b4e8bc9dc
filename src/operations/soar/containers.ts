// Events and cases.

import * as z from "zod";
import { InputError } from "../../platform/errors.ts";
import { count } from "../../platform/text.ts";
import { unlessStatus } from "../../soar/answer.ts";
import { assertApplied, assertNamed, changesIn, knownName, mergedFields, titleOf } from "../../soar/changes.ts";
import type { Row, SoarClient } from "../../soar/client.ts";
import { where } from "../../soar/filters.ts";
import { findOne } from "../../soar/find.ts";
import { assertInScope, readScoped } from "../../soar/scoped.ts";
import { assertMayCreateOrDelete, isForTests, testRule } from "../../soar/test-containers.ts";
import { confirmName, containerId, filter, newName, object, words } from "../soar-fields.ts";
import { listContainers } from "./container-list.ts";
import { changer, type Plan, reader } from "./define.ts";
import { automationFacts, deletionOf, fieldLines } from "./previews.ts";

const get = reader({
  name: "soar_get_container",
  example: "container get 1",
  description: "Read one event or case.",
  byDefault: true,
  untrusted: true,
  input: { container_id: containerId },
  positionals: ["container_id"],
  async read(soar, { container_id }) {
    const container = await readScoped(soar, "container", container_id);
    const notes = await soar.page("note", where({ container_id }), 1).catch(unlessStatus(403));
    return { ...container, note_count: notes?.count };
  },
});

const update = changer({
  name: "soar_update_container",
  example: "container update 1 --status closed --owner analyst --tags phishing --tags confirmed",
  description: "Change an event or case.",
  effect: "write",
  byDefault: true,
  input: {
    container_id: containerId,
    status: filter.describe("Such as new, open or closed."),
    severity: filter.describe("Such as high."),
    sensitivity: z.enum(["white", "green", "amber", "red"]).optional().describe("Its TLP colour."),
    owner: z.string().trim().optional().describe("A user name. Empty to unassign."),
    name: newName,
    description: z.string().optional().describe("What it is about."),
    tags: z.array(words).optional().describe("Replaces all tags."),
    custom_fields: object.optional().describe("Others are kept. Null clears one."),
  },
  positionals: ["container_id"],
  async plan(soar, { container_id, status, severity, sensitivity, owner, name, description, tags, custom_fields }) {
    const given = changesIn({ status, severity, sensitivity, owner, name, description, tags, custom_fields });
    const container = await readScoped(soar, "container", container_id);
    const expected = changesIn({
      ...given,
      status: await knownName(soar, "container_status", status),
      severity: await knownName(soar, "severity", severity),
      // An owner's name is accepted and ignored, so only the id will do.
      owner: owner && (await findOne(soar, "ph_user", owner)).id,
      custom_fields: mergedFields(container.custom_fields, custom_fields),
    });
    assertInScope(soar, { ...container, ...expected });
    const title = titleOf("container", container);
    return {
      preview: [`Change ${title}:`, ...fieldLines(given)],
      async apply() {
        await soar.post(`container/${container_id}`, { ...expected, owner: undefined, owner_id: expected.owner });
        assertApplied(title, await soar.get(`container/${container_id}`), expected);
        return { id: container_id, changed: given, message: `Updated ${title}: ${Object.keys(given).join(", ")}.` };
      },
    };
  },
});

const create = changer({
  name: "soar_create_container",
  example: 'container create "Suspicious sign-in" --label events',
  description: "Create an event. Its label must exist already.",
  effect: "write",
  mode: "full",
  input: {
    name: words,
    label: words.describe("Such as events."),
    description: z.string().optional().describe("What it is about."),
    severity: words.default("medium").describe("Such as high."),
    status: words.default("new").describe("Such as open."),
    run_automation: z.boolean().default(false).describe("Start the label's active playbooks."),
  },
  positionals: ["name"],
  async plan(soar, input) {
    assertMayCreateOrDelete(soar, input);
    assertInScope(soar, input);
    const status = await knownName(soar, "container_status", input.status);
    const body = { ...input, status, severity: await knownName(soar, "severity", input.severity) };
    return {
      ...automationFacts(input.run_automation),
      preview: ["Create a container:", ...fieldLines(body)],
      async apply() {
        const made = await soar.create("container", body);
        return { id: made, message: `Created container ${made}.` };
      },
    };
  },
});

function deletion(soar: SoarClient, container: Row): Plan {
  const loss = `, with its ${count(Number(container.artifact_count), "artifact")} and its notes, comments and files`;
  return deletionOf(soar, "container", "container", container, loss);
}

const remove = changer({
  name: "soar_delete_container",
  example: 'container delete 4 --confirm-name "Port scan from 198.51.100.1"',
  description: "Delete an event or case with all that it holds, for good.",
  effect: "act",
  destructive: true,
  input: { container_id: containerId, confirm_name: confirmName },
  positionals: ["container_id"],
  async plan(soar, { container_id, confirm_name }) {
    const container = await readScoped(soar, "container", container_id);
    assertNamed("container", container, confirm_name);
    assertMayCreateOrDelete(soar, container);
    return deletion(soar, container);
  },
});

const removeTest = changer({
  name: "soar_delete_test_container",
  example: "container delete-test 16",
  description: "Delete a container that was made for a test: one with the test label or name prefix.",
  effect: "act",
  destructive: true,
  input: {
    container_id: containerId,
    confirm: z.boolean().default(false).describe("Delete another container, if a person agrees."),
  },
  positionals: ["container_id"],
  async plan(soar, { container_id, confirm }) {
    if (soar.settings.container_harness === "none") assertMayCreateOrDelete(soar);
    const container = await readScoped(soar, "container", container_id);
    if (isForTests(soar, container)) return deletion(soar, container);
    if (!confirm)
      throw new InputError(
        `Container ${container_id} does not have ${testRule(soar)}. Give confirm to delete it anyway.`,
      );
    return { ...deletion(soar, container), confirm: "it is not a test container" };
  },
});

export const CONTAINER_TOOLS = [listContainers, get, update, create, remove, removeTest];
