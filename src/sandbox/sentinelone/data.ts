// What one tenant's console holds: the endpoint's side of the stand-in SOAR's cases, and some routine noise.
import type { JsonObject } from "../../platform/json.ts";

export const INCIDENT = {
  host: "fin-laptop-07",
  hostAddress: "10.20.4.17",
  user: "dana",
  address: "203.0.113.66",
  domain: "login-payroll.example",
  url: "https://login-payroll.example/reset",
  sha256: "9f2b".repeat(16),
  file: "payroll_update.exe",
  storyline: "5F1C0A77D2E94B30",
  cve: "CVE-2099-10001",
};

const STARTED = Date.now();
const minutesAgo = (minutes: number) => new Date(STARTED - minutes * 60_000).toISOString();
const uuid = (kind: string, at: number) => `${kind.repeat(8)}-0000-4000-8000-${String(at).padStart(12, "0")}`;

/** A console's ids have 19 digits, which is more than a JavaScript number holds. */
const USER_ID = "1900000000000000001";
export const ANALYST = { id: USER_ID, userId: USER_ID, email: "analyst@example.com", fullName: "Sandbox Analyst" };

const ASSETS = [
  { name: INCIDENT.host, ipAddress: INCIDENT.hostAddress, osUsername: INCIDENT.user, infectionStatus: "Infected" },
  { name: "build-01", ipAddress: "10.20.8.2", resourceType: "Linux Server", category: "Server", osName: "Linux" },
  { name: "payroll-exports", resourceType: "AWS S3 Bucket", category: "Storage", surfaces: ["Cloud"], osName: null },
  { name: "lobby-printer", resourceType: "Printer", category: "Device", surfaces: ["Network Discovery"], osName: null },
].map((own, at) => ({
  id: `asset-${at + 1}`,
  resourceType: "Windows Laptop",
  category: "Workstation",
  assetStatus: "Active",
  surfaces: ["Endpoint"],
  osName: "Windows",
  infectionStatus: "Healthy",
  assetCriticality: "high",
  lastActiveDt: minutesAgo(5 + at * 1000),
  ...own,
}));

function record(kind: string, at: number, assetAt: number, minutes: number, tenant: string): JsonObject {
  const { id, name, resourceType: type, category } = ASSETS[assetAt] as (typeof ASSETS)[number];
  const time = minutesAgo(minutes);
  return {
    id: uuid(kind, at),
    externalId: `${tenant}-${at}`,
    status: "NEW",
    createdAt: time,
    detectedAt: time,
    lastSeenAt: time,
    vendor: "SentinelOne",
    asset: { id, name, type, category },
    scope: { account: { id: "1", name: tenant }, site: { id: "2", name: "Head office" } },
  };
}

function alerts(tenant: string): JsonObject[] {
  const incident = { storylineId: INCIDENT.storyline, dataSources: ["EDR"] };
  const routine = Array.from({ length: 22 }, (_, at) => ({
    ...record("a", at + 3, 1, 1500 + at * 240, tenant),
    name: "Unsigned tool run from a temporary folder",
    severity: at % 2 ? "LOW" : "MEDIUM",
    status: "RESOLVED",
    analystVerdict: "FALSE_POSITIVE_BENIGN",
  }));
  return [
    {
      ...record("a", 1, 0, 40, tenant),
      ...incident,
      name: `${INCIDENT.file} detected as malware`,
      description: `${INCIDENT.user} ran ${INCIDENT.file} (SHA-256 ${INCIDENT.sha256}), fetched from ${INCIDENT.url}.`,
      severity: "CRITICAL",
      status: "IN_PROGRESS",
      classification: "MALWARE",
      detectionSource: { product: "EDR", vendor: "SentinelOne" },
      assignee: ANALYST,
      noteExists: true,
    },
    {
      ...record("a", 2, 0, 45, tenant),
      ...incident,
      name: "Repeated connections to a newly seen address",
      description: `${INCIDENT.host} contacted ${INCIDENT.address} (${INCIDENT.domain}) once a minute.`,
      severity: "HIGH",
      noteExists: false,
    },
    ...routine,
  ];
}

function vulnerabilities(tenant: string): JsonObject[] {
  return [
    {
      ...record("b", 1, 0, 3000, tenant),
      name: "Code execution in Example Reader",
      severity: "CRITICAL",
      software: { name: "Example Reader", vendor: "example", version: "11.2", fixVersion: "11.4", type: "APP" },
      cve: { id: INCIDENT.cve, nvdBaseScore: 9.8, epssScore: 0.91, exploitedInTheWild: true, kevAvailable: true },
    },
    {
      ...record("b", 2, 1, 9000, tenant),
      name: "Denial of service in Example Archiver",
      severity: "LOW",
      software: { name: "Example Archiver", vendor: "example", version: "3.0", type: "APP" },
      cve: { id: "CVE-2099-10002", nvdBaseScore: 3.3, epssScore: 0.02, exploitedInTheWild: false },
    },
  ];
}

function misconfigurations(tenant: string): JsonObject[] {
  return [
    {
      ...record("c", 1, 2, 600, tenant),
      name: "Bucket can be read by anyone",
      severity: "HIGH",
      environment: "CLOUD",
      mitigable: true,
      remediation: { mitigable: true, mitigationSteps: "Block public access on the bucket." },
    },
    {
      ...record("c", 2, 1, 7000, tenant),
      name: "Deploy key committed to a repository",
      severity: "MEDIUM",
      environment: "SECRET_SCANNING",
      evidence: { fileName: "deploy.env", secret: { type: "Deploy key", hash: "4d1e".repeat(8), valid: true } },
    },
  ];
}

/** Timestamps are in nanoseconds, as in the Data Lake. */
function events(tenant: string): JsonObject[] {
  const { host, user, file, sha256, domain, address, storyline } = INCIDENT;
  const incident = { "endpoint.name": host, "src.process.user": user, "src.process.storyline.id": storyline };
  const malware = { ...incident, "src.process.name": file, "src.process.image.sha256": sha256 };
  return [
    { ...incident, "event.type": "DNS Resolved", "src.process.name": "msedge.exe", "event.dns.request": domain },
    { ...malware, "event.type": "Process Creation" },
    { ...malware, "event.type": "IP Connect", "dst.ip.address": address },
    { ...malware, "event.type": "IP Connect", "dst.ip.address": address },
    { "endpoint.name": "build-01", "event.type": "Process Creation", "src.process.name": "make" },
  ].map((event, at) => ({
    timestamp: BigInt(STARTED - (48 - at) * 60_000) * 1_000_000n + 123_457n,
    "account.name": tenant,
    ...event,
  }));
}

export function consoleData(tenant: string) {
  return {
    alerts: alerts(tenant),
    vulnerabilities: vulnerabilities(tenant),
    misconfigurations: misconfigurations(tenant),
    assets: ASSETS.map((asset): JsonObject => ({ ...asset, s1AccountName: tenant })),
    events: events(tenant),
  };
}

export type ConsoleData = ReturnType<typeof consoleData>;
