// Writes what a run did as SOAR's records: playbook runs, logs, action, app and function runs, and approvals.
import { isObject, objectsIn } from "../../../platform/json.ts";
import type { RunResult } from "../../../run/result.ts";
import type { Entry, RunHistory } from "../../../run/soar/history.ts";
import type { Fields, Row } from "../../../soar/client.ts";
import { asJsonTexts } from "../../../soar/run-values.ts";
import type { Store } from "../store.ts";
import { addAppRun } from "./apps.ts";

type Call = Exclude<Entry, { kind: "log" }>;

const MESSAGE_TYPES = { error: 0, debug: 1 };

export class RunRecorder {
  constructor(
    private readonly store: Store,
    private readonly playbooks: Map<string, Row>,
    /** From the simulation's ids of the containers that the run made to the stand-in's. */
    private readonly containerIds: Map<number, number>,
    private readonly result: RunResult,
    /** A prompt that stays unanswered. Nothing after it is recorded. */
    private readonly waitsAt?: string,
  ) {}

  record(run: Row): void {
    const { history, status, message } = this.result;
    if (history) this.recordRun(run, history.run);
    if (status !== "error") return;
    this.log(run, "error", `The soarctl sandbox could not run this to its end. ${message}`);
    this.end(run, message);
  }

  private recordRun(run: Row, { entries, children, outputs, saved, failure }: RunHistory): void {
    const waiting = entries.find((entry): entry is Call => entry.kind === "action" && entry.name === this.waitsAt);
    const past = waiting ? entries.slice(0, entries.indexOf(waiting)) : entries;
    const actions = [...past, waiting].filter((entry): entry is Call => entry?.kind === "action");
    const actionRuns = new Map(actions.toSorted((a, b) => a.id - b.id).map((call) => [call, this.start(run, call)]));
    for (const child of children) this.recordRun(this.startChild(run, child), child);
    for (const entry of past) {
      if (entry.kind === "log") this.log(run, entry.level, entry.text);
      else if (entry.kind === "action") this.endAction(run, actionRuns.get(entry) as Row, entry);
      else if (entry.kind === "function") this.addFunctionRuns(run, entry);
      else if (entry.status === "failed") this.log(run, "error", `The child playbook of '${entry.name}' failed.`);
    }
    if (waiting) {
      run.status = "running";
      return;
    }
    for (const { playbook, kind, message } of this.result.unmocked)
      if (kind !== "prompt" && playbook === this.store.get("playbook", run.playbook).name)
        this.log(run, "debug", message);
    this.store.blockResults.set(run, saved);
    run.outputs = asJsonTexts(isObject(outputs) ? outputs : {});
    this.end(run, failure);
  }

  private log(run: Row, level: keyof typeof MESSAGE_TYPES, message: string): void {
    this.store.add("playbook_run_log", { playbook_run: run.id, message, message_type: MESSAGE_TYPES[level] });
  }

  private end(run: Row, failure: string | undefined): void {
    const { store } = this;
    const { scm, name } = store.get("playbook", run.playbook);
    const status = failure === undefined ? "success" : "failed";
    const message = JSON.stringify({
      playbook: `${store.get("scm", scm).name}/${name}`,
      status,
      message: failure ?? "",
    });
    Object.assign(run, { status, message, update_time: store.now() });
  }

  private startChild(parent: Row, { file, container, inputs, name }: RunHistory): Row {
    const { owner, effective_user, start_time, misc } = parent;
    return this.store.add("playbook_run", {
      ...{ owner, effective_user, start_time },
      playbook: this.playbooks.get(file)?.id,
      container: this.containerIds.get(container) ?? container,
      parent_run: parent.id,
      inputs: asJsonTexts(inputs),
      misc: { ...(misc as Fields), parent_playbook_run: { child_playbook_run_name: name } },
    });
  }

  private start({ id, container, playbook, owner }: Row, { name, what: action }: Call): Row {
    const { store } = this;
    const type = store.where("app_action", { action })[0]?.type ?? "generic";
    const links = { container, playbook, owner, playbook_run: id };
    const actionRun = store.add("action_run", { ...links, action, type, name, status: "running" });
    if (action === "prompt") store.add("approval", { name, action_run: actionRun.id });
    return actionRun;
  }

  private endAction(run: Row, actionRun: Row, { name, status, results }: Call): void {
    const { store } = this;
    const [approval] = store.where("approval", { action_run: actionRun.id });
    if (approval) {
      const { summary } = objectsIn(results[0]?.action_results)[0] ?? {};
      const responses = isObject(summary) ? summary.responses : [];
      Object.assign(approval, { status: status === "success" ? "approved" : "expired", responses });
    }
    const messages = results.map(({ asset, action_results, message }) => {
      if (approval) return message;
      const appRun = addAppRun(store, actionRun, store.where("asset", { name: asset })[0], objectsIn(action_results));
      if (appRun.status === "failed")
        this.log(run, "error", `'${name}' on asset '${asset}': 1 action failed. ${appRun.message}`);
      return appRun.message;
    });
    const message = results.length > 0 ? messages.join("\n") : this.refusalOf(name);
    if (results.length === 0) this.log(run, "error", `'${name}' reached no app. ${message}`);
    Object.assign(actionRun, { status, message, close_time: store.now() });
  }

  /** A refused action leaves no result, so only the trace says why. */
  private refusalOf(name: string): string {
    const events = this.result.trace.flatMap(({ block, events }) => (block === name ? events : []));
    return events.flatMap((event) => (event.event === "result" ? event.message : [])).at(-1) ?? "";
  }

  private addFunctionRuns(run: Row, { name, results }: Call): void {
    for (const { success, message, data } of objectsIn(results[0]?.custom_function_results)) {
      const status = success ? "success" : "failed";
      this.store.add("custom_function_run", { name, playbook_run: run.id, status, message, result_data: { data } });
      if (!success) this.log(run, "error", `The custom function of '${name}' failed. ${message}`);
    }
  }
}
