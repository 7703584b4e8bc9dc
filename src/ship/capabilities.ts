// What playbooks can do when they run, read from them and from all that they call. The policy judges these facts.
import { hash } from "node:crypto";
import { callsOf } from "../analysis/calls.ts";
import { RefusedError, UserError } from "../platform/errors.ts";
import { isAction } from "../playbook/blocks.ts";
import type { Row, SoarClient } from "../soar/client.ts";
import { where } from "../soar/filters.ts";
import { findOne } from "../soar/find.ts";
import { findRemote, type RestType, repoPathOf } from "../sources/instance.ts";
import { download, fingerprintOf, type PlaybookOrFunction, restTypeOf } from "../sources/playbook-or-function.ts";

/** Fits the gate's facts. */
export interface Capabilities {
  playbooks: { name: string; category?: string }[];
  /** The types of the actions. `unreadable` is among them if some part could not be read, or picks its action at run time. */
  kinds: string[];
  revision: string;
  /** For whoever approves: each action, such as `block url (contain) on proxy_prod, in Phishing_Triage`. */
  actionLines: string[];
}

const MOST_CALLEES = 500;
const NAMES_PER_REQUEST = 50;

/** Of a playbook that is to be run or activated, given its record. */
export async function capabilitiesOnInstance(soar: SoarClient, playbook: Row): Promise<Capabilities> {
  const name = String(playbook.name);
  const [item, repository] = await Promise.all([
    download(soar, { type: "playbook", id: playbook.id, name, path: name }).catch(unreadable),
    findOne(soar, "scm", Number(playbook.scm)).catch(unreadable),
  ]);
  const playbooks = [{ name, category: String(playbook.category ?? "") }];
  if (!item) return { playbooks, kinds: ["unreadable"], revision: String(playbook.id), actionLines: [] };
  return { ...(await capabilitiesOf(soar, [item], String(repository?.name))), playbooks };
}

/** Of items that are in a repository, or are about to be. They stand in for what the instance has under their names. */
export async function capabilitiesOf(
  soar: SoarClient,
  items: PlaybookOrFunction[],
  repository: string,
): Promise<Capabilities> {
  const seen = new Set(items.map((item) => repoPathOf(restTypeOf(item), `${repository}/${item.name}`)));
  const [kinds, actions, fingerprints] = [new Set<string>(), new Set<string>(), [] as string[]];
  const actionLines: string[] = [];

  async function read(item: PlaybookOrFunction | undefined, ownRepository: string): Promise<void> {
    const calls = item && callsOf(item.kind === "playbook" ? item.playbook : undefined, item.python);
    if (!calls || calls.computed || item.kind === "classic") kinds.add("unreadable");
    if (!calls) return;
    fingerprints.push(`${ownRepository}/${item.name} ${fingerprintOf(item)}`);
    for (const kind of calls.actionTypes) kinds.add(kind);
    for (const action of calls.actions) actions.add(action);
    actionLines.push(...describeActions(item, calls.actions));
    const follow = async (type: RestType, callee: string) => {
      const name = callee.includes("/") ? callee : `${ownRepository}/${callee}`;
      if (seen.has(repoPathOf(type, name))) return;
      seen.add(repoPathOf(type, name));
      const found = seen.size <= items.length + MOST_CALLEES ? await fetchNamed(soar, type, name) : undefined;
      await read(found, name.slice(0, name.indexOf("/")));
    };
    await Promise.all([
      ...[...calls.playbooks].map((callee) => follow("playbook", callee)),
      ...[...calls.functions].map((callee) => follow("custom_function", callee)),
    ]);
  }

  await Promise.all(items.map((item) => read(item, repository)));
  for (const kind of await installedKinds(soar, [...actions])) kinds.add(kind);
  return {
    playbooks: items.map(categorised),
    kinds: [...kinds].sort(),
    revision: hash("sha256", fingerprints.sort().join("\n")),
    actionLines: [...new Set(actionLines)].sort(),
  };
}

/** Of an action that only the code starts, no more than the name is known. */
function describeActions(item: PlaybookOrFunction, names: Set<string>): string[] {
  const blocks = item.kind === "playbook" ? Object.values(item.playbook.coa.data.nodes).filter(isAction) : [];
  const drawn = blocks.map(
    ({ data }) =>
      `${data.action} (${data.actionType ?? "no type"}) on ${data.connectorConfigs?.join(", ") || "no asset"}`,
  );
  const coded = [...names].filter((name) => !blocks.some(({ data }) => data.action === name));
  return [...drawn, ...coded].map((action) => `${action}, in ${item.name}`);
}

export function categorised(item: PlaybookOrFunction): Capabilities["playbooks"][number] {
  return { name: item.name, category: (item.kind === "playbook" && item.playbook.category) || undefined };
}

function fetchNamed(soar: SoarClient, type: RestType, name: string): Promise<PlaybookOrFunction | undefined> {
  return findRemote(soar, type, name)
    .then((remote) => download(soar, remote))
    .catch(unreadable);
}

/** Whoever writes a graph can call its action anything, so the installed apps are asked too. */
async function installedKinds(soar: SoarClient, actions: string[]): Promise<string[]> {
  const names = [...new Set(actions.flatMap((action) => [action, action.trim().toLowerCase()]))];
  const kinds: string[] = [];
  for (let at = 0; at < names.length; at += NAMES_PER_REQUEST) {
    const query = where({ action__in: names.slice(at, at + NAMES_PER_REQUEST) });
    const rows = await soar.all("app_action", query).catch(unreadable);
    kinds.push(...(rows?.map(({ type }) => String(type ?? "unreadable")) ?? ["unreadable"]));
  }
  return kinds;
}

function unreadable(error: unknown): undefined {
  if (error instanceof UserError && !(error instanceof RefusedError)) return undefined;
  throw error;
}
