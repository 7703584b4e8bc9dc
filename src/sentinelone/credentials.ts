// Whose console a call reaches: the one in its headers if it came over HTTP, and otherwise the user's own.
import { InputError } from "../platform/errors.ts";
import { consoleOrigin } from "./console-url.ts";
import { ServiceError } from "./errors.ts";
import type { Settings } from "./settings.ts";

/** The first name wins. */
export const HEADERS = {
  url: ["X-Purplemcp-Base-Url", "X-S1-Console-URL"],
  token: ["X-Purplemcp-Token", "X-S1-API-Token"],
  virustotal_key: ["X-Virustotal-Api-Key"],
} as const;

type Key = keyof typeof HEADERS;

const OWN_NAMES: Record<Key, string> = {
  url: "SOARCTL_S1_URL (or sentinelone.url in the config)",
  token: "SOARCTL_S1_TOKEN (or sentinelone.token in the config)",
  virustotal_key: "SOARCTL_VIRUSTOTAL_KEY (or sentinelone.virustotal_key in the config)",
};

export class Credentials {
  constructor(
    private readonly settings: Settings,
    private readonly headers?: Headers,
  ) {}

  console(): { origin: string; token: string } {
    const [url = "", token = ""] = this.required("SentinelOne", ["url", "token"]);
    return { origin: consoleOrigin(url, this.settings.allowed_consoles, this.nameOf("url")), token };
  }

  virusTotalKey(): string {
    return this.required("VirusTotal", ["virustotal_key"]).join();
  }

  private required(service: string, keys: Key[]): string[] {
    const values = keys.map((key) => this.valueOf(key));
    const missing = keys.filter((_, at) => !values[at]).map((key) => this.nameOf(key));
    if (missing.length > 0) {
      const verb = this.headers ? "Send" : "Set";
      throw new ServiceError("not_configured", `${service} is not configured. ${verb} ${missing.join(" and ")}.`);
    }
    const garbled = keys.find((_, at) => !/^[!-~]+$/.test(values[at] ?? ""));
    if (garbled) throw new InputError(`${this.nameOf(garbled)} holds a space or a stray character. Copy it again.`);
    return values;
  }

  /** A client whose template was never filled in sends `${NAME}`, which counts as nothing. */
  private valueOf(key: Key): string {
    const { headers, settings } = this;
    const candidates = headers ? HEADERS[key].map((name) => headers.get(name)) : [settings[key]];
    const values = candidates.map((text) => (text ?? "").trim().replace(/^(Bearer|ApiToken)(\s+|$)/i, ""));
    return values.find((text) => text !== "" && !/\$\{.*\}/.test(text)) ?? "";
  }

  private nameOf(key: Key): string {
    return this.headers ? `the header ${HEADERS[key][0]}` : OWN_NAMES[key];
  }
}
