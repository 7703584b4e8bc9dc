import { isAction } from "../../playbook/blocks.ts";
import { type Datapath, parseDatapath } from "../../playbook/datapath.ts";
import type { Block } from "../../playbook/schema.ts";
import { readersOf } from "../datapaths.ts";
import type { Rule, Subject } from "../rule.ts";
import { type Template, templatesOf } from "../templates.ts";
import { quoted } from "../wording.ts";

const JSON_OBJECT = /^[\s%[]*\{\{\s*"[^"]*"\s*:/;
const SPL = /^[\s%]*(\||search |index ?=)|\|\s*(stats|table|eval|where|search|inputlookup)\b/;
/** Fields that hold no quote or line break. */
const PLAIN_FIELD =
  /(^|[._])(id|ip|count|port|score|severity|status|label|time|hash|md5|sha\d+|sensitivity)$|(Id|Address|Port|Hash\w*|Time)$/;

export const unescapedData: Rule = {
  name: "unescaped-data",
  summary: "A template pastes event data into SPL or JSON.",
  why: "Nothing is escaped. A quote or line break in the event breaks the query or the document, and whoever wrote the event can change what it means.",
  *check(subject) {
    for (const template of templatesOf(subject)) {
      const { block, path, slots, parameters } = template;
      const language = slots.length > 0 && !template.isRewritten && languageOf(template, subject);
      if (!language) continue;
      const pasted = slots
        .map(({ index }) => parseDatapath(parameters[index]))
        .find((datapath) => datapath && isEventText(datapath, language));
      if (!pasted) continue;
      const remedy =
        language === "JSON"
          ? "build the JSON with `json.dumps` in a code block"
          : "escape its quotes and backslashes in a code block first";
      yield {
        message: `${quoted(pasted.text)} goes into ${language} unescaped; ${remedy}`,
        block,
        at: { jsonPath: path },
      };
    }
  },
};

/** Nothing holds a CEF field to its type, and in SPL a crafted one does harm. */
function isEventText({ kind, path }: Datapath, language: string): boolean {
  return (
    ["artifact", "container", "finding", "playbook_input"].includes(kind) &&
    (!PLAIN_FIELD.test(path) || (language === "SPL" && path.includes("cef."))) &&
    !(kind === "container" && path === "url")
  );
}

function languageOf({ block, text, field }: Template, subject: Subject): "JSON" | "SPL" | undefined {
  if (block.type === "prompt") return undefined;
  if (JSON_OBJECT.test(text)) return "JSON";
  const isSearch = (user: Block, parameter?: string) =>
    isAction(user) &&
    parameter === "query" &&
    (/splunk/i.test(`${user.data.connector} ${user.data.connectorConfigs}`) || SPL.test(text));

  return isSearch(block, field) ||
    (block.type === "format" && readersOf(block, subject).some((read) => isSearch(read.block, read.field)))
    ? "SPL"
    : undefined;
}
