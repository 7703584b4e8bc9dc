// Requests to endpoints that have no tool of their own.
import { isSecretName } from "../../gate/secret-names.ts";
import { InputError } from "../../platform/errors.ts";
import { isObject } from "../../platform/json.ts";
import type { Fields, Row, SoarClient } from "../../soar/client.ts";
import { pageScoped } from "../../soar/scoped.ts";
import { object, words } from "../soar-fields.ts";
import { withoutPasswords } from "./asset-secrets.ts";
import { fieldLines } from "./changes.ts";
import { changer, type Plan, reader } from "./define.ts";
import { assertHarnessAllows } from "./harness.ts";
import { assertWithinScope, assertWriteWithinScope, scopedTypeOf, type Target, targetOf } from "./raw-target.ts";

const path = words.describe("Under /rest, such as container/1/notes.");
const SOAR_PAGE_SIZE = 10;

const UNREDACTABLE = new Map([
  ["export", "Export or pull it instead."],
  ["formatted_content", "Read the list itself instead."],
  ["asset field", "Read the whole asset instead."],
]);

async function rawGet(soar: SoarClient, target: Target): Promise<unknown> {
  const { path, query, steps } = target;
  const [type, id, field] = steps;
  const instead = UNREDACTABLE.get(type === "asset" && field ? "asset field" : String(steps.at(-1)));
  if (instead) throw new InputError(`${path}: its secrets could not be told from the rest. ${instead}`);
  await assertWithinScope(soar, target);
  const scoped = soar.scope.isLimited && id === undefined && scopedTypeOf(target);
  if (scoped) {
    const size = Number(query.page_size ?? SOAR_PAGE_SIZE);
    const { count, rows } = await pageScoped(soar, scoped, query, size, Number(query.page ?? 0));
    return { count, num_pages: size === 0 ? 1 : Math.ceil(count / size), data: rows };
  }
  const answer = await soar.send("GET", path, query);
  if (type !== "asset" || !isObject(answer)) return answer;
  if (!Array.isArray(answer.data)) return withoutPasswords(soar, answer as Row);
  return { ...answer, data: await Promise.all(answer.data.map((asset) => withoutPasswords(soar, asset))) };
}

const get = reader({
  name: "soar_rest_get",
  example: `rest get container --params '{"_filter_status": "\\"open\\"", "page_size": 3}'`,
  description: "GET any path under /rest. A filter's value is a Python literal, so text needs its own quotes.",
  untrusted: true,
  input: { path, params: object.optional().describe("The query string.") },
  positionals: ["path"],
  async read(soar, { path, params }) {
    const target = targetOf(path, params);
    const answer = await rawGet(soar, target);
    // One field comes bare, and redaction goes by its name.
    const field = String(target.steps.at(-1));
    return typeof answer === "object" && answer !== null && !isSecretName(field) ? answer : { [field]: answer };
  },
  text: (answer) => JSON.stringify(answer, null, 2),
});

async function rawWrite(soar: SoarClient, method: "POST" | "DELETE", text: string, payload?: Fields): Promise<Plan> {
  const target = targetOf(text);
  const [type, id] = target.steps;
  if (type === "container" && (method === "DELETE" || id === undefined)) assertHarnessAllows(soar);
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
  plan: (soar, { path, payload }) => rawWrite(soar, "POST", path, payload),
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
