// Runs are canned: no Python runs and no app is called. The graph is walked, and every decision takes its first branch.
import { functionName, isAction, isAsynchronous } from "../../playbook/blocks.ts";
import { Graph } from "../../playbook/graph.ts";
import { hasJoin, Joins } from "../../playbook/joins.ts";
import type { Block } from "../../playbook/schema.ts";
import type { Fields, Row } from "../../soar/client.ts";
import { graphOf } from "./content.ts";
import type { Store } from "./store.ts";

/** What goes wrong at a block: its action fails, its Python raises, it starts no action, or it is still waiting. */
export interface Mishap {
  block: string;
  kind: "fails" | "raises" | "starts-nothing" | "waits";
  message?: string;
}

const [ERROR, DEBUG] = [0, 1];
const CANNED = "Canned result from the soarctl sandbox";

export function playOut(store: Store, run: Row, mishap?: Mishap): void {
  const playbook = store.get("playbook", run.playbook);
  const log = (message: string, type = DEBUG) =>
    store.add("playbook_run_log", { playbook_run: run.id, message, message_type: type });
  const document = graphOf(store, playbook);
  log("This run is canned: the soarctl sandbox runs no Python and calls no app.");
  log("on_start() called");
  for (const block of document.coa.data.nodes ? walk(new Graph(document), log, mishap) : []) {
    const name = functionName(block);
    const { kind, message = "" } = mishap?.block === name ? mishap : {};
    if (kind === "raises") log(traceback(playbook, name, message), ERROR);
    else if (kind === "starts-nothing")
      log(`phantom.act(): '${name}' was given no parameters, so no action was started.`, ERROR);
    else if (isAction(block) || block.type === "prompt") {
      const [action, type] = isAction(block) ? [block.data.action, block.data.actionType] : ["prompt", "generic"];
      const links = { container: run.container, playbook: playbook.id, playbook_run: run.id, owner: run.owner };
      const actionRun = store.add("action_run", { ...links, action, type, name, status: "running" });
      const assets = isAction(block)
        ? (block.data.connectorConfigs ?? []).flatMap((asset) => store.where("asset", { name: asset }))
        : [];
      if (kind !== "waits") finishAction(store, actionRun, assets, [{}], kind && message);
      if (kind === "fails") log(`'${name}' on asset '${assets[0]?.name}': 1 action failed. ${message}`, ERROR);
    }
  }
  const status =
    mishap?.kind === "waits" ? "running" : mishap?.kind === "fails" || mishap?.kind === "raises" ? "failed" : "success";
  if (status !== "running") log("on_finish() called");
  const name = `${store.get("scm", playbook.scm).name}/${playbook.name}`;
  Object.assign(run, {
    status,
    message: JSON.stringify({ playbook: name, status, message: CANNED }),
    update_time: store.now(),
  });
}

/** The blocks in the order that they are entered, each logged as the editor's code logs it. */
function* walk(graph: Graph, log: (message: string) => void, mishap?: Mishap): Generator<Block> {
  const joins = new Joins(graph, { joinsWaitForCode: false, optionalNamesIgnored: false });
  const [entered, finished] = [new Set<Block>(), new Set<Block>()];
  const callbacks = graph.blocks.filter(({ type }) => type === "start");
  function* leave(from: Block): Generator<Block> {
    finished.add(from);
    for (const block of graph.successors(from, from.type === "decision" ? 0 : undefined)) {
      const name = functionName(block);
      if (hasJoin(graph, block)) log(`join_${name}() called`);
      const isHeld = hasJoin(graph, block) && !joins.of(block).awaited.every((awaited) => finished.has(awaited));
      if (isHeld || block.type === "end" || entered.has(block)) continue;
      entered.add(block);
      log(`${name}() called`);
      yield block;
      // A failed action still calls back.
      if (mishap?.block === name && mishap.kind !== "fails") continue;
      if (isAsynchronous(block)) callbacks.push(block);
      else yield* leave(block);
    }
  }
  for (const block of callbacks) yield* leave(block);
}

function traceback({ name, python }: Row, block: string, message: string): string {
  const lines = String(python).split("\n");
  const start = lines.findIndex((line) => line.startsWith(`def ${block}(`));
  const at = lines.findIndex((line, index) => index > start + 1 && /phantom\.\w+\(/.test(line));
  return `Traceback (most recent call last):\n  File "${name}", line ${at + 1}, in ${block}\n    ${lines[at]?.trim()}\n${message}`;
}

export function finishAction(
  store: Store,
  actionRun: Row,
  assets: Row[],
  parameters: Fields[],
  failure?: string,
): void {
  const outcome = { status: failure ? "failed" : "success", message: failure ?? CANNED };
  for (const asset of assets) {
    const app = store.get("app", asset.app);
    store.add("app_run", {
      ...actionRun,
      ...outcome,
      id: undefined,
      action_run: actionRun.id,
      app: app.id,
      app_name: app.name,
      app_version: app.app_version,
      asset: asset.id,
      effective_user: actionRun.owner,
      start_time: actionRun.create_time,
      end_time: store.now(),
      result_summary: { total_objects: parameters.length, total_objects_successful: failure ? 0 : parameters.length },
      result_data: failure ? null : parameters.map((parameter) => ({ ...outcome, parameter, summary: {}, data: [] })),
    });
  }
  Object.assign(actionRun, outcome, { close_time: store.now() });
}
