// A stand-in SentinelOne console, with VirusTotal and the CVE service beside it. It refuses what it does not know.
import { parseExact } from "../../sentinelone/json.ts";
import type { SandboxRequest, SandboxResponse, StandIn } from "../server.ts";
import { consoleData } from "./data.ts";
import { DataLake } from "./data-lake.ts";
import { answerCve, answerVirusTotal } from "./intelligence.ts";
import { answerInventory } from "./inventory.ts";

/** Any name makes a token, and each is a tenant of its own. */
const AUTHORIZATION = /^(\w+) sandbox-s1-token-([\w-]+)$/;

export function sentinelOneStandIn(): StandIn {
  const dataLake = new DataLake();

  async function answerConsole(request: SandboxRequest): Promise<SandboxResponse | undefined> {
    const { method, path, headers } = request;
    const [, scheme, tenant] = AUTHORIZATION.exec(headers.authorization ?? "") ?? [];
    if (!tenant || scheme !== (path === "/web/api/v2.1/graphql" ? "ApiToken" : "Bearer"))
      return { status: 401, json: { errors: [{ code: 4010010, title: "Authentication Failed" }] } };
    if (method === "POST" && headers["content-type"] !== "application/json")
      return { status: 415, json: { message: "Send JSON." } };
    const body = method === "POST" ? parseExact(request.body.toString()) : undefined;
    const data = consoleData(tenant);
    if (method === "POST" && path.endsWith("/graphql"))
      return (await import("./graphql.ts")).answerGraphql(path, body, data);
    return answerInventory(request, body, data.assets) ?? dataLake.answer(request, body, tenant, data.events);
  }

  return {
    name: "SentinelOne",
    async handle(request) {
      const [, service, path = ""] = /^\/(virustotal|cve)(\/.*)$/.exec(request.path) ?? [];
      if (service && request.method === "GET") return (service === "cve" ? answerCve : answerVirusTotal)(path, request);
      const unknown = {
        status: 404,
        json: { message: `The sandbox does not know ${request.method} ${request.path}.` },
      };
      return (await answerConsole(request)) ?? unknown;
    },
    environment: (url) => ({
      SOARCTL_S1_URL: url,
      SOARCTL_S1_TOKEN: "sandbox-s1-token-example",
      SOARCTL_S1_ALLOWED_CONSOLES: url,
      SOARCTL_VIRUSTOTAL_URL: `${url}/virustotal`,
      SOARCTL_VIRUSTOTAL_KEY: "sandbox-virustotal-key",
      SOARCTL_CVE_URL: `${url}/cve`,
    }),
  };
}
