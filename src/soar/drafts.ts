// Custom functions are written only as drafts, and only to repositories that the config names.

import { RefusedError } from "../platform/errors.ts";
import { assertApplied, changesIn, titleOf } from "./changes.ts";
import type { Fields, Row, SoarClient } from "./client.ts";
import { where } from "./filters.ts";
import { findOne, listCurrent } from "./find.ts";

export async function assertWritable(soar: SoarClient, repositoryId: unknown, isReadOnly?: unknown): Promise<void> {
  if (!soar.settings.custom_function_write_scm_ids.includes(String(repositoryId)))
    throw new RefusedError(
      `WRITE_REPO_NOT_ALLOWED: repository ${repositoryId} takes no drafts. The operator can add its id to soar.custom_function_write_scm_ids.`,
    );
  if (isReadOnly || (await findOne(soar, "scm", Number(repositoryId))).read_only)
    throw new RefusedError(
      "CF_READ_ONLY: the function or its repository is read-only. Create a draft in another repository.",
    );
}

export async function atRevision(soar: SoarClient, functionId: number, revision: string): Promise<Row> {
  const found = await findOne(soar, "custom_function", functionId);
  // Saving over a published function lands in its draft, which may hold someone's work.
  const namesakes = await listCurrent(
    soar,
    "custom_function",
    where({ name: String(found.name), scm_id: Number(found.scm_id) }),
  );
  const newer = namesakes.find(({ id, draft_mode }) => id !== found.id && (draft_mode || found.disabled));
  if (found.commit_sha === revision && !newer) return found;
  const { id, commit_sha } = newer ?? found;
  throw new RefusedError(
    `REVISION_CONFLICT: the latest work on ${found.name} is function ${id} at revision ${commit_sha}. Read that, and make your change to it.`,
  );
}

/** SOAR may add keys to an input or output, so only their names are read back. */
function portNames({ inputs, outputs }: Fields): Fields {
  const names = (ports: unknown) =>
    Array.isArray(ports) ? ports.map(({ name, data_path }) => data_path ?? name) : undefined;
  return { inputs: names(inputs), outputs: names(outputs) };
}

/** `send` posts the body, and gives the draft's id. The draft is then read back. */
export async function saveDraft(
  soar: SoarClient,
  draft: Fields,
  send: (body: Fields) => Promise<number>,
): Promise<Row> {
  const { source, commit_message, description, inputs, outputs } = draft;
  const expected = changesIn({ draft_mode: true, python: source, description });
  const stored = await soar.get(`custom_function/${await send({ ...expected, inputs, outputs, commit_message })}`);
  assertApplied(
    titleOf("draft", stored),
    { ...stored, ...portNames(stored) },
    changesIn({ ...expected, ...portNames(draft) }),
  );
  return stored;
}
