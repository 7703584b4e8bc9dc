// The five tools that alerts, misconfigurations and vulnerabilities each have.

import * as z from "zod";
import type { Operation } from "../../gate/operation.ts";
import { fitted } from "../../sentinelone/fit.ts";
import type { Kind } from "../../sentinelone/kinds.ts";
import { EDGES, paged } from "../../sentinelone/paging.ts";
import {
  allNotes,
  getRecord,
  historyPage,
  investigationReport,
  notesPage,
  type Page,
} from "../../sentinelone/records.ts";
import { listingTool } from "./listing.ts";
import { pageText, paging } from "./pages.ts";
import { defineTool, text } from "./tool.ts";
import { countText, recordsText, recordText } from "./views.ts";

const NOTE_COLUMNS = ["createdAt", "author.email", "text"];
const NOTES_HINT = "At a shell, soarctl s1 gives them all.";

export function recordTools(kind: Kind): Operation[] {
  const { singular } = kind;
  const idField = `${singular}_id`;
  const id = { [idField]: text };
  const idIn = (input: object) => (input as Record<string, string>)[idField] as string;
  const about = (verb: string) => ({
    words: `s1 ${singular} ${verb}`,
    positionals: [idField as never],
    examples: ["ID"] as [string],
  });
  const notes = {
    name: `get_${singular}_notes`,
    description: `Get the analysts' notes on one ${singular}.`,
    input: z.object(id),
    command: about("notes"),
  };
  return [
    listingTool(kind, "list"),
    listingTool(kind, "search"),
    defineTool({
      name: `get_${singular}`,
      description: `Get one SentinelOne ${singular} in full.`,
      input: z.object(id),
      command: about("get"),
      read: (input, services) => getRecord(services, kind, idIn(input)),
      text: recordText,
    }),
    kind.pagesNotes
      ? defineTool({
          ...notes,
          read: (input, services, context): Promise<Page> =>
            paged({ all: true }, services, context, (own, page) => notesPage(own, kind, idIn(input), page)),
          fit: (result) => fitted(result, { key: "edges", resume: () => ({ hint: NOTES_HINT }) }),
          text: (page, style) => pageText(page, NOTE_COLUMNS, style),
        })
      : defineTool({
          ...notes,
          read: (input, services) => allNotes(services, kind, idIn(input)),
          fit: (result) => fitted(result, { key: "data", resume: () => ({ hint: NOTES_HINT }) }),
          text: ({ data }, style) => recordsText(data, NOTE_COLUMNS, style, countText(data.length, undefined)),
        }),
    defineTool({
      name: `get_${singular}_history`,
      description: `Get the changes made to one ${singular}.`,
      input: z.object({ ...id, ...paging }),
      shellFields: ["all"],
      command: about("history"),
      read: (input, services, context): Promise<Page> =>
        paged(input, services, context, (own, page) => historyPage(own, kind, idIn(input), page)),
      fit: (result) => fitted(result, EDGES),
      text: (page, style) => pageText(page, ["createdAt", "eventType", "eventText"], style),
    }),
  ];
}

export const INVESTIGATION_REPORT = defineTool({
  name: "get_alert_investigation_report",
  description: "Get Purple AI's own investigation of one alert: its verdict, and a report in Markdown.",
  input: z.object({ alert_id: text }),
  command: { words: "s1 alert report", positionals: ["alert_id"], examples: ["ID"] },
  read: ({ alert_id }, services) => investigationReport(services, alert_id),
  text: ({ result = "", ...facts }) => `${recordText(facts)}\n\n${result}`,
});
