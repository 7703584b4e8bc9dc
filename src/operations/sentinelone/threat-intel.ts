import * as z from "zod";
import type { JsonObject } from "../../platform/json.ts";
import type { Style } from "../../platform/terminal.ts";
import { fitted } from "../../sentinelone/fit.ts";
import {
  addressPath,
  collection,
  domainPath,
  filePath,
  fittedList,
  headlinesOf,
  RELATIONSHIPS,
  report,
  urlPath,
} from "../../sentinelone/virustotal.ts";
import { defineTool, text } from "./tool.ts";
import { countText, recordsText, recordText } from "./views.ts";

const EXAMPLE_HASH = "9f2b".repeat(16);
const COLUMNS = [
  "type",
  "attributes.last_analysis_stats.malicious",
  "id",
  "attributes.meaningful_name",
  "attributes.url",
];

const hash = text.describe("MD5, SHA-1 or SHA-256.");

function listText(items: JsonObject[], more: boolean, style: Style): string {
  return recordsText(items, COLUMNS, style, countText(items.length, undefined) + (more ? " VirusTotal has more." : ""));
}

function lookUp(noun: string, field: string, what: string, pathOf: (text: string) => string, example: string) {
  return defineTool({
    name: `threat_intel_by_${noun}`,
    description: `Get VirusTotal's report on ${what}.`,
    input: z.object({ [field]: text }),
    command: { words: `s1 intel ${noun}`, positionals: [field], examples: [example] },
    read: (input, services) => report(services, pathOf(input[field] as string)),
    text: (found) => recordText(headlinesOf(found)),
  });
}

export const THREAT_INTEL_TOOLS = [
  lookUp("hash", "hash_value", "a file, by its MD5, SHA-1 or SHA-256", filePath, EXAMPLE_HASH),
  lookUp("url", "url", "a URL", urlPath, "https://login-payroll.example/reset"),
  lookUp("domain", "domain", "a domain", domainPath, "login-payroll.example"),
  lookUp("ip", "ip_address", "an IP address", addressPath, "203.0.113.66"),
  defineTool({
    name: "threat_intel_get_file_relationships",
    description: "List up to 100 things that VirusTotal relates to a file.",
    input: z.object({ hash_value: hash, relationship_type: z.enum(RELATIONSHIPS) }),
    command: {
      words: "s1 intel relationships",
      positionals: ["hash_value", "relationship_type"],
      examples: [`${EXAMPLE_HASH} contacted_ips`],
    },
    async read({ hash_value, relationship_type }, services) {
      const { items, more } = await collection(services, `${filePath(hash_value)}/${relationship_type}`, 100);
      return { relationships: items, count: items.length, more };
    },
    fit: (result) => fittedList(result, "relationships"),
    text: ({ relationships, more }, style) => listText(relationships, more, style),
  }),
  defineTool({
    name: "threat_intel_search",
    description: "Search VirusTotal Intelligence for up to 10 matches. It needs an Intelligence key.",
    input: z.object({ query: text.describe("Such as: type:peexe positives:5+") }),
    command: { words: "s1 intel search", positionals: ["query"], examples: ["name:payroll_update.exe"] },
    async read({ query }, services) {
      const { items, more } = await collection(services, "/intelligence/search", 10, { query });
      return { results: items, count: items.length, more, query };
    },
    fit: (result) => fittedList(result, "results"),
    text: ({ results, more }, style) => listText(results, more, style),
  }),
  defineTool({
    name: "threat_intel_get_file_behavior",
    description: "Get what a file did in VirusTotal's sandboxes.",
    input: z.object({
      hash_value: hash,
      sandbox: z.string().optional().describe("Only sandboxes with this in their name."),
    }),
    command: {
      words: "s1 intel behavior",
      positionals: ["hash_value"],
      examples: [`${EXAMPLE_HASH} --sandbox zenbox`],
    },
    async read({ hash_value, sandbox = "" }, services) {
      const { items, more } = await collection(services, `${filePath(hash_value)}/behaviours`, 50);
      // An id is the file's SHA-256 and the sandbox's name.
      const nameOf = ({ id }: JsonObject) => String(id).replace(/^[0-9a-f]{64}_/, "");
      const behaviours = items.filter((item) => nameOf(item).toLowerCase().includes(sandbox.toLowerCase()));
      return { behaviours, count: behaviours.length, more, sandboxes: items.map(nameOf) };
    },
    fit: (result) =>
      fitted(result, { key: "behaviours", resume: () => ({ hint: "Pass one of sandboxes as sandbox." }) }),
    text: ({ behaviours }) => behaviours.map(recordText).join("\n\n") || countText(0, undefined),
  }),
];
