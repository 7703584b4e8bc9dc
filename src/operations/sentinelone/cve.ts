import * as z from "zod";
import { cveRecord, databaseStatus, vendorRecords } from "../../sentinelone/cve.ts";
import { defineTool, text } from "./tool.ts";
import { recordText } from "./views.ts";

export const CVE_TOOLS = [
  defineTool({
    name: "cve_search_by_id",
    description: "Get the public record of one CVE.",
    input: z.object({ cve_id: text.describe("Such as CVE-2024-3094.") }),
    command: { words: "s1 cve get", positionals: ["cve_id"], examples: ["CVE-2099-10001"] },
    read: ({ cve_id }, services) => cveRecord(services, cve_id),
    text: recordText,
  }),
  defineTool({
    name: "cve_search_by_vendor",
    description: "List a product's CVEs or, with no product, the vendor's products.",
    input: z.object({ vendor: text, product: z.string().trim().optional() }),
    command: { words: "s1 cve search", positionals: ["vendor", "product"], examples: ["example", "example reader"] },
    read: ({ vendor, product }, services) => vendorRecords(services, vendor, product),
    text: recordText,
  }),
  defineTool({
    name: "cve_database_status",
    description: "Get the size and freshness of the CVE service's database.",
    input: z.object({}),
    command: { words: "s1 cve status", examples: [""] },
    read: (_, services) => databaseStatus(services),
    text: recordText,
  }),
];
