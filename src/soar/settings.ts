import * as z from "zod";
import { anyText } from "../platform/as-meant.ts";
import { configFlag, configList, defineSection } from "../platform/config.ts";
import { HTTP_DEFAULTS } from "../platform/http.ts";

const text = anyText.optional();
const amount = (fallback: number) => z.coerce.number().int().positive().default(fallback);

export const SOAR_SETTINGS = defineSection({
  name: "soar",
  schema: z.object({
    url: text,
    token: text,
    username: text,
    password: text,
    verify_ssl: configFlag.default(true),
    ca_bundle: text,
    fingerprint: text,
    client_cert: text,
    client_key: text,
    proxy: text,
    /** In seconds. */
    timeout: z.coerce
      .number()
      .positive()
      .max(3600)
      .default(HTTP_DEFAULTS.timeoutMs / 1000),
    concurrency: amount(HTTP_DEFAULTS.concurrency),
    default_page_size: amount(25),
    max_page_size: amount(500),
    /** The ids of the repositories that may take custom function drafts. */
    custom_function_write_scm_ids: configList.default([]),
    /** Creating and deleting containers: `any`, only `test` ones, or `none`. */
    container_harness: z.enum(["any", "test", "none"]).default("any"),
    test_container_label: z.string().min(1).default("test"),
    test_container_name_prefix: z.string().min(1).default("mcp_"),
  }),
  variables: {
    url: "SPLUNK_SOAR_URL",
    token: "SPLUNK_SOAR_API",
    username: "SPLUNK_SOAR_USERNAME",
    password: "SPLUNK_SOAR_PASSWORD",
    verify_ssl: "SOAR_MCP_VERIFY_SSL",
    ca_bundle: "SOAR_MCP_CA_BUNDLE",
    fingerprint: "SOAR_MCP_FINGERPRINT",
    timeout: "SOAR_MCP_TIMEOUT",
    default_page_size: "SOAR_MCP_DEFAULT_PAGE_SIZE",
    max_page_size: "SOAR_MCP_MAX_PAGE_SIZE",
    custom_function_write_scm_ids: "SOAR_MCP_CUSTOM_FUNCTION_WRITE_SCM_IDS",
    container_harness: "SOAR_MCP_CONTAINER_HARNESS",
  },
  secrets: ["token", "password"],
  connection: ["username", "verify_ssl", "ca_bundle", "fingerprint", "client_cert", "client_key", "proxy"],
  identity: ["username", "client_cert", "client_key"],
  shareable: ["timeout", "default_page_size", "max_page_size"],
  paths: ["ca_bundle", "client_cert", "client_key"],
});

export type SoarSettings = z.output<typeof SOAR_SETTINGS.schema>;
