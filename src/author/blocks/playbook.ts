import * as z from "zod";
import { isObject } from "../../platform/json.ts";
import { fields } from "../mistakes.ts";
import { filled, mapValues } from "../patch.ts";
import { defineKind, listOf, next, oneOrList, oneOrMore, scalar, text } from "./kind.ts";
import { expandLoop, loop, shrinkLoop } from "./loop.ts";

/** `repo/name`. The name may hold slashes of its own. */
export const callee = text.regex(/^[^/]+\/./s, "Write the repository first, such as local/name or community/name");

export function splitCallee(full: string): [repository: string, name: string] {
  const slash = full.indexOf("/");
  return [full.slice(0, slash), full.slice(slash + 1)];
}

/** The values of a child's input or of this playbook's output. */
export const sources = oneOrMore(scalar);

export function expandSources(given: z.output<typeof sources> | undefined): string[] {
  return listOf(given).map(String);
}

const input = z.union([sources, fields({ from: sources, deduplicate: z.boolean().optional() })]);

/** A new instance numbers its repositories community, then local. The id of any other is known only to its instance. */
const usualRepositoryId = (repository: string | null | undefined) =>
  repository === "community" ? 1 : repository === "local" ? 2 : undefined;

export const playbook = defineKind(
  {
    playbook: callee.describe("The child, as repo/name."),
    repo_id: z
      .union([z.number(), text])
      .optional()
      .describe("The repository's id. Default: 1 for community, 2 for local, else none until `push` looks it up."),
    playbook_type: text
      .optional()
      .describe("The child's type. Default: `data` if it is given inputs, else `automation`."),
    inputs: z
      .record(text, input)
      .optional()
      .describe("Each is one or more datapaths or literals, or {from, deduplicate}."),
    wait: z.boolean().optional().describe("Wait for the child, so that its outputs can be read. Default: true."),
    loop,
    next,
  },
  {
    name: "playbook",
    nodeType: "playbook",
    summary: "Runs a child playbook. Read its outputs as `NAME:playbook_output:OUTPUT`.",
    example: { playbook: "local/Url_Reputation", inputs: { url: "artifact:*.cef.requestURL" } },
    stem: ({ playbook }) => `playbook_${splitCallee(playbook)[1]}`,
    orderedKeys: ({ inputs }) => Object.keys(inputs ?? {}),

    expand({ playbook, repo_id, playbook_type, inputs = {}, wait = true, loop }, editor) {
      const [playbookRepoName, playbookName] = splitCallee(playbook);
      return {
        inputs: mapValues(inputs, (given) => {
          const { from, deduplicate = false } = isObject(given) ? given : { from: given };
          return { datapaths: expandSources(from), deduplicate };
        }),
        ...expandLoop(loop, editor),
        playbookName,
        playbookRepo: repo_id ?? usualRepositoryId(playbookRepoName),
        playbookRepoName,
        playbookType: playbook_type ?? usualType(inputs),
        synchronous: wait,
      };
    },

    shrink: ({ playbookRepoName, playbookName, playbookRepo, playbookType, inputs, synchronous, loop }, inSavedOrder) =>
      filled({
        playbook: `${playbookRepoName ?? ""}/${playbookName ?? ""}`,
        repo_id: playbookRepo === usualRepositoryId(playbookRepoName) ? undefined : playbookRepo,
        playbook_type: playbookType === usualType(inputs ?? {}) ? undefined : playbookType,
        inputs: mapValues(inSavedOrder(inputs ?? {}), ({ datapaths, deduplicate }) => {
          const from = oneOrList(datapaths) ?? [];
          return deduplicate ? { from, deduplicate } : from;
        }),
        wait: synchronous ? undefined : false,
        loop: shrinkLoop(loop),
      }),
  },
);

function usualType(inputs: object): string {
  return Object.keys(inputs).length > 0 ? "data" : "automation";
}
