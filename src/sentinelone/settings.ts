import * as z from "zod";
import { configList, defineSection } from "../platform/config.ts";
import { isConsolePattern, isSecure } from "./console-url.ts";

const serviceUrl = z.string().refine((text) => URL.canParse(text) && isSecure(new URL(text)), "must be an https URL");

const schema = z.object({
  url: z.string().optional(),
  token: z.string().optional(),
  virustotal_key: z.string().optional(),
  allowed_consoles: configList
    .refine((entries) => entries.every(isConsolePattern), "each must be a host, an https URL, or *. and a domain")
    .default([]),
  virustotal_url: serviceUrl.default("https://www.virustotal.com/api/v3"),
  cve_url: serviceUrl.default("https://cve.circl.lu/api"),
  ca_file: z.string().optional(),
  /** Seconds for one whole call, with its retries and polls. */
  timeout: z.coerce.number().positive().max(3600).default(100),
});

export type Settings = z.output<typeof schema>;

export const SENTINELONE = defineSection({
  name: "sentinelone",
  schema,
  variables: {
    url: ["SOARCTL_S1_URL", "PURPLEMCP_CONSOLE_BASE_URL"],
    token: ["SOARCTL_S1_TOKEN", "PURPLEMCP_CONSOLE_TOKEN"],
    virustotal_key: "SOARCTL_VIRUSTOTAL_KEY",
    allowed_consoles: "SOARCTL_S1_ALLOWED_CONSOLES",
    virustotal_url: "SOARCTL_VIRUSTOTAL_URL",
    cve_url: "SOARCTL_CVE_URL",
    ca_file: "SOARCTL_S1_CA_FILE",
    timeout: "SOARCTL_S1_TIMEOUT",
  },
  secrets: ["token", "virustotal_key"],
  shareable: ["timeout"],
  paths: ["ca_file"],
});
