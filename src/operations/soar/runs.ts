// Reading runs of playbooks and actions.

import * as z from "zod";
import { NEWEST_FIRST, PRETTY, where } from "../../soar/filters.ts";
import {
  appRunsOf,
  isFinished,
  logOf,
  playbookConditions,
  runStatusConditions,
  withMessageParsed,
} from "../../soar/runs.ts";
import { pageScoped, readScoped } from "../../soar/scoped.ts";
import { filter, id } from "../soar-fields.ts";
import { indented, recordText } from "../soar-text.ts";
import { lister, reader } from "./define.ts";
import { period, periodConditions, statuses } from "./list-filters.ts";

const status = statuses.describe("Such as running,failed.");
export const oneRun = { input: { run_id: id }, positionals: ["run_id" as const] };

const listPlaybookRuns = lister({
  name: "soar_list_playbook_runs",
  example: "run list --status failed --since 24h",
  description: "List playbook runs, newest first.",
  byDefault: true,
  input: {
    playbook_ref: z.union([z.string().trim(), id]).optional().describe("A name, repo/name or id."),
    container_id: id.optional().describe("Only this case's."),
    status,
    ...period,
  },
  show: "id playbook container status start_time update_time cancelled",
  async list(soar, { playbook_ref, container_id, status, ...times }, size, page, context) {
    if (container_id) await readScoped(soar, "container", container_id);
    const conditions = {
      ...(await playbookConditions(soar, playbook_ref, context)),
      container: container_id,
      ...runStatusConditions(status),
      ...periodConditions("start_time", times),
    };
    const { count, rows } = await pageScoped(
      soar,
      "playbook_run",
      { ...where(conditions), ...NEWEST_FIRST, ...PRETTY },
      size,
      page,
    );
    return { count, rows: rows.map((run) => ({ ...withMessageParsed(run), _pretty_container: undefined })) };
  },
});

const getPlaybookRun = reader({
  name: "soar_get_playbook_run",
  example: "run get 2",
  description: "Read a playbook run's status, inputs and outputs.",
  untrusted: true,
  ...oneRun,
  read: async (soar, { run_id }) => withMessageParsed(await readScoped(soar, "playbook_run", run_id, PRETTY)),
});

const getLog = reader({
  name: "soar_get_playbook_run_log",
  example: "run log 3 --contains error",
  description: "Read the last lines of a playbook run's log.",
  byDefault: true,
  untrusted: true,
  input: {
    ...oneRun.input,
    contains: filter.describe("Only lines with this text."),
    limit: id.default(300).describe("The most lines."),
  },
  positionals: oneRun.positionals,
  async read(soar, { run_id, contains = "", limit }, { gate }) {
    const run = await readScoped(soar, "playbook_run", run_id);
    const log = await logOf(soar, run);
    // Searching what is hidden would spell it out, one guess at a time.
    const redactor = (await gate.governance()).redactor([]);
    const matches = log.filter(({ message }) => redactor.text(message).toLowerCase().includes(contains.toLowerCase()));
    return {
      run_id,
      status: run.status,
      finished: isFinished(run),
      total: log.length,
      count: matches.length,
      lines: matches.slice(-limit),
    };
  },
  text({ status, finished, total, count, lines }, style) {
    const why = finished
      ? "With the playbook's logging off, SOAR keeps only errors."
      : "SOAR may give it only at the end.";
    if (total === 0) return `The log is empty, and the run's status is ${status}. ${why}`;
    return [
      ...lines.map(
        ({ time, message, isError }) => `${style.dim(time)} ${isError ? style.bad(`ERROR ${message}`) : message}`,
      ),
      style.dim(
        `The last ${lines.length} of ${count} matching lines, of ${total} in all. The run's status is ${status}.`,
      ),
    ].join("\n");
  },
});

const listActionRuns = lister({
  name: "soar_list_action_runs",
  example: "action-run list --container-id 1",
  description: "List action runs, newest first.",
  byDefault: true,
  untrusted: true,
  input: {
    container_id: id.optional().describe("Only this case's."),
    playbook_run_id: id.optional().describe("Only this run's."),
    status,
    ...period,
  },
  show: "id action name status container playbook_run effective_user create_time message",
  async list(soar, { container_id, playbook_run_id, status, ...times }, size, page) {
    if (container_id) await readScoped(soar, "container", container_id);
    const filters = where({
      container: container_id,
      playbook_run: playbook_run_id,
      ...runStatusConditions(status),
      ...periodConditions("create_time", times),
    });
    const query = { ...filters, ...NEWEST_FIRST, _annotation_playbook_run_effective_user: "" };
    const { count, rows } = await pageScoped(soar, "action_run", query, size, page);
    return {
      count,
      rows: rows.map(({ playbook_run_effective_user: user, ...run }) => ({
        ...run,
        effective_user: user ?? run.owner,
      })),
    };
  },
});

const getActionRun = reader({
  name: "soar_get_action_run",
  example: "action-run get 6",
  description: "Read an action run and its results.",
  byDefault: true,
  untrusted: true,
  ...oneRun,
  async read(soar, { run_id }) {
    const run = await readScoped(soar, "action_run", run_id, PRETTY);
    return { action_run: run, app_runs: await appRunsOf(soar, run) };
  },
  text: ({ action_run, app_runs }, style) =>
    [
      recordText(action_run, style),
      ...app_runs.map((run) => `\n${style.bold("App run")}\n${indented(recordText(run, style))}`),
    ].join("\n"),
});

export const RUN_TOOLS = [listPlaybookRuns, getPlaybookRun, getLog, listActionRuns, getActionRun];
