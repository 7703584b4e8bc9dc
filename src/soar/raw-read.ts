// Reading any endpoint, within the caller's scope and without passwords.
import { InputError } from "../platform/errors.ts";
import { isObject } from "../platform/json.ts";
import { withoutPasswords } from "./asset-secrets.ts";
import type { Row, SoarClient } from "./client.ts";
import { assertWithinScope, type RawTarget, scopedTypeOf } from "./raw-request.ts";
import { pageScoped } from "./scoped.ts";

const SOAR_PAGE_SIZE = 10;

const UNREDACTABLE = new Map([
  ["export", "Export or pull it instead."],
  ["formatted_content", "Read the list itself instead."],
  ["asset field", "Read the whole asset instead."],
]);

export async function rawGet(soar: SoarClient, target: RawTarget, mask: string): Promise<unknown> {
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
  // Only the whole record says which of its values are passwords, and reading it conceals them.
  if ((type === "app_run" || type === "action_run") && field)
    await soar.get(`${type}/${encodeURIComponent(String(id))}`);
  const answer = await soar.send("GET", path, query);
  if (type !== "asset" || !isObject(answer)) return answer;
  if (!Array.isArray(answer.data)) return withoutPasswords(soar, answer as Row, mask);
  return { ...answer, data: await Promise.all(answer.data.map((asset) => withoutPasswords(soar, asset, mask))) };
}
