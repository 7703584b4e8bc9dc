// Asking the Data Lake: in words through Purple AI, or in PowerQuery.

import * as z from "zod";
import type { Context } from "../../gate/operation.ts";
import { ExitCode } from "../../platform/errors.ts";
import { valueAt } from "../../platform/json.ts";
import type { Style } from "../../platform/terminal.ts";
import { count } from "../../platform/text.ts";
import { isoOfEpoch, typedTime, zonedTime } from "../../platform/time.ts";
import { fitted } from "../../sentinelone/fit.ts";
import { powerQuery, type Table } from "../../sentinelone/powerquery.ts";
import { askPurpleAi } from "../../sentinelone/purple-ai.ts";
import type { Services } from "../../sentinelone/service.ts";
import { since, until } from "./shell-fields.ts";
import { defineTool, text } from "./tool.ts";
import { cell, recordText, rowsText } from "./views.ts";

function run(query: string, start: number, end: number, services: Services, { progress }: Context): Promise<Table> {
  return powerQuery(services, { query, start, end, onStep: progress });
}

function tableText({ columns, rows, matchCount, partial, warnings }: Table, style: Style): string {
  const header = columns.map(({ name }) => name);
  const cells = rows.map((row) =>
    columns.map(({ name, type }) => (type === "TIMESTAMP" && isoOfEpoch(cell(row[name]))) || cell(row[name])),
  );
  const footer = `${count(rows.length, "row")} from ${count(Number(matchCount), "matching event")}.`;
  return [
    rowsText(header, cells, style, footer),
    ...(partial ? [style.warn("The result is partial.")] : []),
    ...warnings.map((warning) => style.warn(warning)),
  ].join("\n");
}

export const DATA_LAKE_TOOLS = [
  defineTool({
    name: "purple_ai",
    description:
      "Ask Purple AI about the last 24 hours of a SentinelOne console. It answers with a message, or with a query to pass " +
      "unchanged to powerquery.",
    idempotent: false,
    input: z.object({ query: text.describe("One question, in plain words.") }),
    command: { words: "s1 ai ask", positionals: ["query"], examples: ['"What ran on fin-laptop-07?"'] },
    read: ({ query }, services) => askPurpleAi(services, query),
    text: (answer) => cell(valueAt(answer, "powerQuery.query") ?? answer.message) || recordText(answer),
  }),
  defineTool({
    name: "powerquery",
    description:
      "Run a PowerQuery on SentinelOne's Data Lake, such as: endpoint.name = 'web-01' | columns timestamp, event.type | " +
      "limit 50, or: event.type = 'IP Connect' | group n = count() by dst.ip.address | sort -n. purple_ai can write one. " +
      "Check partial before trusting a count. Integers too long for a double, such as " +
      "nanosecond times, come as strings.",
    input: z.object({
      query: text,
      start_datetime: text.describe("ISO 8601 with a zone."),
      end_datetime: text.describe("ISO 8601 with a zone."),
    }),
    read: ({ query, start_datetime: start, end_datetime: end }, services, context) =>
      run(query, zonedTime(start, "start_datetime"), zonedTime(end, "end_datetime"), services, context),
    fit: (result) =>
      fitted(result, {
        key: "rows",
        resume: () => ({ hint: "Narrow the time range, or filter, group or pick columns." }),
      }),
    text: tableText,
  }),
  // The same query with times as people type them, where the tool requires two full ones.
  defineTool({
    name: "powerquery_since",
    description: "Run a PowerQuery on the Data Lake. It exits with 3 if the result is partial.",
    shellOnly: true,
    input: z.object({
      query: text,
      since: since.default("24h").describe(String(since.description)),
      until: until.default("now").describe(String(until.description)),
    }),
    command: {
      words: "s1 query run",
      positionals: ["query"],
      examples: [`"endpoint.name = 'fin-laptop-07' | columns timestamp, event.type" --since 2h`],
    },
    read: ({ query, since, until }, services, context) =>
      run(query, typedTime(since, "--since"), typedTime(until, "--until"), services, context),
    text: tableText,
    exitCode: ({ partial }) => (partial ? ExitCode.outside : ExitCode.ok),
  }),
];
