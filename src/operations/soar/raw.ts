// Requests to endpoints that have no tool of their own.

import { REDACTED } from "../../gate/redact.ts";
import { isSecretName } from "../../languages/secrets/names.ts";
import type { Fields, SoarClient } from "../../soar/client.ts";
import { rawGet } from "../../soar/raw-read.ts";
import { assertWriteWithinScope, parseRawTarget } from "../../soar/raw-request.ts";
import { assertMayCreateOrDelete } from "../../soar/test-containers.ts";
import { object, words } from "../soar-fields.ts";
import { concealPayload } from "./conceal.ts";
import { changer, type Plan, reader } from "./define.ts";
import { fieldLines } from "./previews.ts";

const path = words.describe("Under /rest, such as container/1/notes.");

const get = reader({
  name: "soar_rest_get",
  example: `rest get container --params '{"_filter_status": "\\"open\\"", "page_size": 3}'`,
  description: "GET any path under /rest. A filter's value is a Python literal, so text needs its own quotes.",
  untrusted: true,
  input: { path, params: object.optional().describe("The query string.") },
  positionals: ["path"],
  async read(soar, { path, params }) {
    const target = parseRawTarget(path, params);
    const answer = await rawGet(soar, target, REDACTED);
    // One field comes without its name, and redaction goes by that name.
    const field = String(target.steps.at(-1));
    return typeof answer === "object" && answer !== null && !isSecretName(field) ? answer : { [field]: answer };
  },
  text: (answer) => JSON.stringify(answer, null, 2),
});

async function rawWrite(soar: SoarClient, method: "POST" | "DELETE", text: string, payload?: Fields): Promise<Plan> {
  const target = parseRawTarget(text);
  const [type, id] = target.steps;
  if (type === "container" && (method === "DELETE" || id === undefined)) assertMayCreateOrDelete(soar);
  await assertWriteWithinScope(soar, target, payload);
  return {
    acts: ["raw"],
    preview: [`${method} /rest/${target.path}`, ...fieldLines({ ...target.query, ...payload })],
    async apply() {
      const answer = await soar.send(method, target.path, target.query, payload);
      return {
        answer,
        message: `SOAR accepted ${method} ${target.path}. It was not read back, and SOAR drops fields that it does not know.`,
      };
    },
  };
}

const post = changer({
  name: "soar_rest_post",
  example: `rest post container/1 --payload '{"container_type": "case"}'`,
  description: "POST JSON to any path under /rest.",
  effect: "act",
  destructive: true,
  input: { path, payload: object.describe("The JSON body.") },
  positionals: ["path"],
  concealedFields: ["payload"],
  async plan(soar, { path, payload }, context) {
    const plan = await rawWrite(soar, "POST", path, payload);
    await concealPayload(soar, parseRawTarget(path), payload, context);
    return plan;
  },
  text: withAnswer,
});

const remove = changer({
  name: "soar_rest_delete",
  example: "rest delete note/1",
  description: "DELETE any path under /rest.",
  effect: "act",
  destructive: true,
  input: { path },
  positionals: ["path"],
  plan: (soar, { path }) => rawWrite(soar, "DELETE", path),
  text: withAnswer,
});

function withAnswer({ answer = {}, message }: Fields): string {
  return `${JSON.stringify(answer, null, 2)}\n${message}`;
}

export const RAW_TOOLS = [get, post, remove];
