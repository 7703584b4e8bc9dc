// Playbooks on the instance, and the repositories that hold them.

import * as z from "zod";
import { topLevelStatements } from "../../languages/python/outline.ts";
import { InputError } from "../../platform/errors.ts";
import { count } from "../../platform/text.ts";
import { assertApplied, titleOf } from "../../soar/changes.ts";
import type { Row } from "../../soar/client.ts";
import { where } from "../../soar/filters.ts";
import { findOne, findToRead, listCurrent, pickByName } from "../../soar/find.ts";
import { currentPlaybook } from "../../soar/revisions.ts";
import { assertMayActivate } from "../../soar/scoped.ts";
import { filter, query, reference, repositoryReference } from "../soar-fields.ts";
import { rowLines } from "../soar-text.ts";
import { changer, lister, reader } from "./define.ts";
import { playbookFacts } from "./run-facts.ts";

const onePlaybook = { input: { playbook_ref: repositoryReference }, positionals: ["playbook_ref" as const] };

/** The top-level functions of the Python that SOAR runs. */
function blocksOf({ python }: Row) {
  let line = 1;
  return topLevelStatements(String(python ?? "")).flatMap(({ name, text }) => {
    const first = line;
    line += text.split("\n").length - 1;
    return name ? { name, line: first, source: text.trimEnd() } : [];
  });
}

const list = lister({
  name: "soar_list_playbooks",
  example: "playbook list --label email",
  description: "List the playbooks on SOAR. As a path, soar:ID means one.",
  byDefault: true,
  input: {
    query,
    label: filter.describe("A label that it runs on."),
    category: filter.describe("Its whole category."),
    active_only: z.boolean().default(false).describe("Only active ones."),
  },
  show: "id scm name playbook_type category labels active",
  async list(soar, { query, label, category, active_only }) {
    const filters = where({ name__icontains: query, category__iexact: category, active: active_only || undefined });
    const runsOnLabel = ({ labels }: Row) => [labels].flat().some((each) => each === label || each === "*");
    return (await listCurrent(soar, "playbook", filters)).filter((playbook) => !label || runsOnLabel(playbook));
  },
});

const get = reader({
  name: "soar_get_playbook",
  example: "playbook get Phishing_Triage",
  description: "Read a playbook's settings and the names of its blocks.",
  ...onePlaybook,
  async read(soar, { playbook_ref }, context) {
    const playbook = await findToRead(soar, "playbook", playbook_ref, context);
    return { ...playbook, python: undefined, coa_data: undefined, blocks: blocksOf(playbook).map(({ name }) => name) };
  },
});

const listBlocks = reader({
  name: "soar_list_playbook_blocks",
  example: "playbook blocks Phishing_Triage",
  description: "List the top-level functions of a playbook's Python, with their lines.",
  ...onePlaybook,
  async read(soar, { playbook_ref }, context) {
    const playbook = await findToRead(soar, "playbook", playbook_ref, context);
    const blocks = blocksOf(playbook).map(({ source, ...block }) => ({ ...block, lines: source.split("\n").length }));
    return { id: playbook.id, name: playbook.name, blocks };
  },
  text: ({ blocks }, style) =>
    rowLines(blocks, "name line lines", style, Number.POSITIVE_INFINITY).join("\n") || "It has no Python.",
});

const getSource = reader({
  name: "soar_get_playbook_source",
  example: "playbook source Phishing_Triage block_url",
  description: "Read the Python that SOAR runs for a playbook, or for one of its blocks.",
  input: { ...onePlaybook.input, block: filter.describe("A function's name, or a part that only one has.") },
  positionals: ["playbook_ref", "block"],
  async read(soar, { playbook_ref, block }, context) {
    const playbook = await findToRead(soar, "playbook", playbook_ref, context);
    if (!playbook.python)
      throw new InputError(`SOAR gave no Python for ${playbook.name}. Export the playbook instead.`);
    const whole = { name: playbook.name, line: 1, source: String(playbook.python) };
    return { id: playbook.id, ...(block ? pickByName(blocksOf(playbook), ({ name }) => name, block, "block") : whole) };
  },
  text: ({ source }) => source,
});

function switcher(verb: "activate" | "deactivate", description: string) {
  const active = verb === "activate";
  return changer<z.ZodRawShape>({
    name: `soar_${verb}_playbook`,
    example: `playbook ${verb} Phishing_Triage`,
    description,
    effect: "act",
    input: {
      ...onePlaybook.input,
      ...(!active && { cancel_runs: z.boolean().default(false).describe("Also cancel its runs.") }),
    },
    positionals: onePlaybook.positionals,
    async plan(soar, { playbook_ref, cancel_runs }) {
      const playbook = await currentPlaybook(soar, String(playbook_ref));
      assertMayActivate(soar, playbook, Boolean(cancel_runs));
      const title = titleOf("playbook", playbook);
      const { actionPreview, ...facts } = await playbookFacts(soar, playbook);
      return {
        ...facts,
        acts: ["activate"],
        preview: [
          active
            ? `Run ${title} on every new event with the labels: ${playbook.labels}.`
            : `Stop running ${title} on new events${cancel_runs ? ", and cancel its runs" : ""}.`,
          ...actionPreview,
        ],
        async apply() {
          await soar.post(`playbook/${playbook.id}`, { active, cancel_runs });
          assertApplied(title, await soar.get(`playbook/${playbook.id}`), { active });
          return { id: playbook.id, active, message: `The ${title} is now ${active ? "active" : "inactive"}.` };
        },
      };
    },
  });
}

const listRepositories = lister({
  name: "soar_list_repos",
  example: "repo list",
  description: "List the repositories of playbooks and custom functions.",
  input: {},
  show: "id name type branch read_only uri",
  list: (soar) => soar.all("scm"),
});

const sync = changer({
  name: "soar_sync_repo",
  example: "repo sync team",
  description: "Have SOAR pull a repository from its remote, and list what changed.",
  effect: "act",
  input: { repo_ref: reference, force: z.boolean().default(false).describe("Discard changes that were made on SOAR.") },
  positionals: ["repo_ref"],
  async plan(soar, { repo_ref, force }) {
    const repository = await findOne(soar, "scm", repo_ref);
    const title = titleOf("repository", repository);
    return {
      acts: ["import"],
      kinds: "unreadable",
      confirm: force ? "it discards changes that were made on SOAR" : undefined,
      preview: [`Pull ${title} from the branch ${repository.branch} of its remote.`],
      async apply() {
        const answer = await soar.send("POST", `scm/${repository.id}`, {}, { pull: true, force });
        const changes: string[][] = Array.isArray(answer) ? answer.filter(Array.isArray) : [];
        const lines = [
          `Pulled ${title}: ${count(changes.length, "change")}.`,
          ...changes.map((pair) => pair.join(" ")),
        ];
        return {
          id: repository.id,
          changes: changes.map(([change, name]) => ({ change, name })),
          message: lines.join("\n"),
        };
      },
    };
  },
});

export const PLAYBOOK_TOOLS = [
  list,
  get,
  listBlocks,
  getSource,
  switcher("activate", "Make a playbook run on every new event with its labels."),
  switcher("deactivate", "Stop a playbook from running on new events."),
  listRepositories,
  sync,
];
