// Stand-ins for VirusTotal and the CVE service. They know the indicators of the sandbox's incident, and no others.
import type { SandboxRequest, SandboxResponse } from "../server.ts";
import { INCIDENT } from "./data.ts";

const verdict = (malicious: number) => ({
  last_analysis_stats: { malicious, suspicious: 1, harmless: 0, undetected: 69 - malicious },
  reputation: -malicious,
});

const FILE = {
  type: "file",
  id: INCIDENT.sha256,
  attributes: { ...verdict(48), meaningful_name: INCIDENT.file, sha256: INCIDENT.sha256, size: 184_320 },
};
const DOMAIN = { type: "domain", id: INCIDENT.domain, attributes: verdict(14) };
const ADDRESS = { type: "ip_address", id: INCIDENT.address, attributes: verdict(9) };
const LINK = {
  type: "url",
  id: Buffer.from(INCIDENT.url).toString("base64url"),
  attributes: { ...verdict(17), url: INCIDENT.url },
};

const BEHAVIOURS = ["Zenbox", "CAPE Sandbox"].map((sandbox) => ({
  type: "file_behaviour",
  id: `${FILE.id}_${sandbox}`,
  attributes: { sandbox_name: sandbox, dns_lookups: [{ hostname: DOMAIN.id, resolved_ips: [ADDRESS.id] }] },
}));

const unrelated = ["similar_files", "execution_parents", "bundled_files", "compressed_parents", "overlay_parents"];

const VIRUSTOTAL = new Map<string, unknown>([
  [`/files/${FILE.id}`, FILE],
  [`/domains/${DOMAIN.id}`, DOMAIN],
  [`/ip_addresses/${ADDRESS.id}`, ADDRESS],
  [`/urls/${LINK.id}`, LINK],
  [`/files/${FILE.id}/contacted_domains`, [DOMAIN]],
  [`/files/${FILE.id}/contacted_ips`, [ADDRESS]],
  [`/files/${FILE.id}/contacted_urls`, [LINK]],
  [`/files/${FILE.id}/behaviours`, BEHAVIOURS],
  ...unrelated.map((name) => [`/files/${FILE.id}/${name}`, []] as const),
]);

export function answerVirusTotal(path: string, { headers, query }: SandboxRequest): SandboxResponse {
  const refused = (status: number, code: string, message: string) => ({ status, json: { error: { code, message } } });
  if (!String(headers["x-apikey"]).startsWith("sandbox-") || headers.authorization)
    return refused(401, "WrongCredentialsError", "Wrong API key");
  if (Number(query.get("limit")) > 40) return refused(400, "BadRequestError", "limit must be at most 40");
  const term = query.get("query")?.replace(/^\w+:/, "");
  const isSearch = path === "/intelligence/search" && term;
  const data = isSearch ? [FILE].filter((file) => JSON.stringify(file).includes(term)) : VIRUSTOTAL.get(path);
  return data ? { json: { data } } : refused(404, "NotFoundError", "Resource not found");
}

const CVE = {
  dataType: "CVE_RECORD",
  cveMetadata: { cveId: INCIDENT.cve, state: "PUBLISHED" },
  containers: {
    cna: {
      title: "Code execution in Example Reader",
      descriptions: [
        { lang: "en", value: "A made-up flaw: a crafted document runs code in Example Reader before 11.4." },
      ],
      affected: [{ vendor: "example", product: "reader" }],
    },
  },
};

const CVE_SERVICE = new Map<string, unknown>([
  [`/cve/${INCIDENT.cve}`, CVE],
  ["/browse/example", ["archiver", "reader"]],
  ["/search/example/reader", { results: [CVE], total_count: 1 }],
  ["/dbInfo", { db_sizes: { total: 1 }, last_updates: { cvelistv5: "2026-01-01T00:00:00Z" } }],
]);

export function answerCve(path: string, { headers }: SandboxRequest): SandboxResponse {
  if (headers.authorization || headers["x-apikey"])
    return { status: 400, json: { message: "Send no credential here." } };
  const json = CVE_SERVICE.get(path) ?? (path.startsWith("/cve/") ? {} : undefined);
  return json ? { json } : { status: 404, json: { message: "Not found" } };
}
