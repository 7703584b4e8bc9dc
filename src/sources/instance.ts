// Playbooks and custom functions on an instance: `soar:12`, `soar:repo/name`, and `soar:repo/` for a whole repository.
import { InputError, OutsideError } from "../platform/errors.ts";
import { parseJson } from "../playbook/parse.ts";
import { connectSoar, type Row, type SoarClient } from "../soar/client.ts";
import { where } from "../soar/filters.ts";
import { findOne, listCurrent, NotFoundError } from "../soar/find.ts";
import { pairsInArchive } from "./archive.ts";
import type { InstanceContext } from "./context.ts";
import { type Pair, unreadablePair, withoutExtension } from "./pair.ts";

/** As the REST API names the two. */
export type RestType = "playbook" | "custom_function";

export const FUNCTIONS_FOLDER = "custom_functions";

export interface InstanceName {
  /** As messages call it: its name in the config, or else its host. */
  instance: string;
  host: string;
}

export function instanceNameOf({ instance, url }: SoarClient): InstanceName {
  const { host } = new URL(url);
  return { instance: instance ?? host, host };
}

/** One revision on the instance. */
export interface Remote {
  type: RestType;
  id: number;
  name: string;
  active?: boolean;
  /** The `soar:` reference that messages show for it. */
  path: string;
}

/** Where SOAR's own git layout keeps it, without extension. It also tells a function from a playbook of the same name. */
export function repoPathOf(type: RestType, name: string): string {
  return type === "custom_function" ? `${FUNCTIONS_FOLDER}/${name}` : name;
}

export async function pairsOnInstance(reference: string, context: InstanceContext): Promise<Pair[]> {
  const wanted = withoutExtension(reference.slice("soar:".length));
  if (wanted === "") throw new InputError("soar: needs an id, repo/name, or repo/ for all that a repository holds.");
  const [soar, { conceal }] = await Promise.all([connectSoar(context), context.outside()]);
  // A diff or a picture can show a value apart from the name that marks it as a secret.
  const open = (remote: Remote, archive: Buffer): Pair => {
    const pair = pairOf(remote, archive);
    const [json = "", python] = [pair.json, pair.python].map((file) => new TextDecoder().decode(file?.read()));
    return { ...pair, holdsSecret: conceal([parseJson(json, pair.path), python]) > 0 };
  };
  if (/^[^/]+\/$/.test(wanted)) {
    const remotes = await remotesIn(soar, await findOne(soar, "scm", wanted.slice(0, -1)));
    return withProgress(remotes, context, async (remote) => {
      const archive = await archiveAt(soar, remote);
      try {
        return { ...open(remote, archive), stem: repoPathOf(remote.type, remote.name), named: false };
      } catch (error) {
        return unreadablePair(remote.path, "instance", error);
      }
    });
  }
  const functionName = wanted.replace(new RegExp(`^([^/]+/)?${FUNCTIONS_FOLDER}/`), "$1");
  const remote = await findRemote(soar, functionName === wanted ? "playbook" : "custom_function", functionName).catch(
    async (error) => {
      const isRepository =
        error instanceof NotFoundError && (await soar.all("scm")).some(({ name }) => name === wanted);
      if (!isRepository) throw error;
      throw new InputError(
        `${reference}: is a repository. Write soar:${wanted}/ for all that it holds, or soar:${wanted}/NAME for one playbook.`,
      );
    },
  );
  return [open({ ...remote, path: `soar:${wanted}` }, await archiveAt(soar, remote))];
}

/** An id means that very revision, and a name the current one. */
export async function findRemote(soar: SoarClient, type: RestType, reference: string | number) {
  const row = await findOne(soar, type, reference);
  const remote: Remote = {
    type,
    id: row.id,
    name: String(row.name),
    active: row.active === true,
    path: `soar:${repoPathOf(type, String(row.id))}`,
  };
  return { ...remote, row };
}

/** The current revision of everything in a repository, or of the one thing with a name. */
export async function remotesIn(soar: SoarClient, repository: Row, only?: Pick<Remote, "type" | "name">) {
  const list = async (type: RestType, field: string): Promise<Remote[]> => {
    if (only && only.type !== type) return [];
    const rows = await listCurrent(soar, type, where({ [field]: repository.id, name: only?.name }));
    // A function's draft lives beside the published one, which is what playbooks call.
    const draftsFirst = rows.toSorted((a, b) => Number(b.draft_mode === true) - Number(a.draft_mode === true));
    return [...new Map(draftsFirst.map((row) => [String(row.name), row]))].map(([name, { id, active }]) => ({
      type,
      id,
      name,
      active: active === true,
      path: `soar:${repository.name}/${repoPathOf(type, name)}`,
    }));
  };
  return (await Promise.all([list("playbook", "scm"), list("custom_function", "scm_id")])).flat();
}

export function archiveAt(soar: SoarClient, { type, id }: Remote): Promise<Buffer> {
  return soar.archive(`${type}/${id}/export`);
}

export function pairOf(remote: Remote, archive: Buffer): Pair {
  const { path, name } = remote;
  const [pair, another] = pairsInArchive(archive, path);
  if (!pair?.json || !pair.python || another) throw notAnExport(remote);
  const [json, python] = [
    { ...pair.json, path: `${path}.json` },
    { ...pair.python, path: `${path}.py` },
  ];
  return { origin: "instance", path, stem: name, named: true, json, python };
}

export function notAnExport({ path }: Remote): OutsideError {
  return new OutsideError(`${path}: its export is not one .json and one .py. Open it in SOAR and save it again.`);
}

/** Starts the work for all at once, since the client bounds how many requests are open. */
export function withProgress<Task, Result>(
  tasks: Task[],
  { progress }: Pick<InstanceContext, "progress">,
  work: (task: Task) => Promise<Result>,
): Promise<Result[]> {
  let done = 0;
  return Promise.all(tasks.map((task) => work(task).finally(() => progress(++done, tasks.length, "Reading SOAR"))));
}
