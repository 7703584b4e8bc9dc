// A stand-in for Splunk SOAR. It keeps the API's quirks, and refuses what it does not know.
import { isObject } from "../../platform/json.ts";
import type { Row } from "../../soar/client.ts";
import type { SandboxRequest, SandboxResponse, StandIn } from "../server.ts";
import { addRevision, type Content } from "./content.ts";
import type { Call, Routes } from "./route.ts";
import { CASE_ROUTES } from "./routes/cases.ts";
import { CONTENT_ROUTES } from "./routes/content.ts";
import { LIST_ROUTES } from "./routes/lists.ts";
import { PLATFORM_ROUTES } from "./routes/platform.ts";
import { RUN_ROUTES } from "./routes/runs.ts";
import { seedApps } from "./seed/apps.ts";
import { seedCases } from "./seed/cases.ts";
import { bundledContent } from "./seed/content.ts";
import { seedPlatform } from "./seed/platform.ts";
import { seedRuns } from "./seed/runs.ts";
import { type Habits, Refusal, Store } from "./store.ts";

/** By user. `soarctl` is an administrator; `automation` has the stock role, which may not delete containers. */
export const SANDBOX_CREDENTIALS = {
  soarctl: "sandbox-admin-token",
  automation: "sandbox-automation-token",
  soar_local_admin: "sandbox-admin-password",
};

const ROUTES = new Map(
  Object.entries({ ...CASE_ROUTES, ...CONTENT_ROUTES, ...RUN_ROUTES, ...LIST_ROUTES, ...PLATFORM_ROUTES }),
);
const ABOUT_RUNS = /^\/rest\/(\w+_run|approval|container\/[^/]+\/(actions|playbook_runs))\b/;
const METHODS = ["GET", "POST", "DELETE"];

export interface SoarOptions extends Partial<Habits> {
  /** What the `local` repository holds. By default, the project's fixtures. */
  content?: Content[];
}

export interface SoarStandIn extends StandIn {
  store: Store;
  /** Plays the runs that it starts with, once. The first request that could show one does so too. */
  playSeeds(): Promise<void>;
}

export function soarStandIn({ content = bundledContent(), ...habits }: SoarOptions = {}): SoarStandIn {
  const store = new Store({ editorHasGraph: true, listsSuperseded: true, refusesDuplicateArtifacts: false, ...habits });
  seedPlatform(store);
  seedApps(store);
  for (const item of content) addRevision(store, store.named("scm", "local"), item);
  seedCases(store);
  const play = seedRuns(store);
  let played: Promise<void> | undefined;
  const playSeeds = () => (played ??= play());
  return {
    name: "Splunk SOAR",
    store,
    playSeeds,
    environment: (url) => ({
      SPLUNK_SOAR_URL: url,
      SPLUNK_SOAR_API: SANDBOX_CREDENTIALS.soarctl,
      SOAR_MCP_CUSTOM_FUNCTION_WRITE_SCM_IDS: String(store.named("scm", "local").id),
    }),
    async handle(request) {
      if (ABOUT_RUNS.test(request.path)) await playSeeds();
      return refusing(() => respond(store, request));
    },
  };
}

function refusing(work: () => Exclude<SandboxResponse, "drop">) {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { status: error.status, json: { failed: true, message: error.message, ...error.more } };
  }
}

function respond(store: Store, request: SandboxRequest) {
  const user = userOf(store, request);
  const [, type = "", id = "", rest = ""] =
    /^(?:\/rest\/|(?=\/coa\/))(\/coa\/playbooks|\w+)(?:\/([^/]+)(\/.+?)?)?\/?$/.exec(request.path) ?? [];
  const route = routeFor(request.method, type, id ? `${type}/:id${rest}` : type);
  const answer = (body: unknown) => {
    if (!isObject(body)) throw new Refusal(400, "The body must be a JSON object.");
    const call: Call = { store, user, id: decodeURIComponent(id), query: request.query, body };
    return responseOf(route(call));
  };
  const body = request.method === "POST" ? bodyOf(request) : {};
  if (!Array.isArray(body)) return answer(body);
  // A bulk request is no transaction, and is a success if any item is.
  const results = body.map((item) => refusing(() => answer(item)));
  return { status: results.some(({ status }) => !status) ? 200 : 400, json: results.map(({ json }) => json) };
}

function responseOf(result: unknown): Exclude<SandboxResponse, "drop"> {
  if (result instanceof Uint8Array) return { headers: { "content-type": "application/x-gzip" }, body: result };
  return typeof result === "string" ? { headers: { "content-type": "text/csv" }, body: result } : { json: result };
}

function routeFor(method: string, type: string, shape: string): Routes[string] {
  const route = ROUTES.get(`${method} ${shape}`);
  if (route) return route;
  if (METHODS.some((other) => ROUTES.has(`${other} ${shape}`)))
    throw new Refusal(405, `${method} is not allowed here.`);
  if (ROUTES.has(`GET ${type}/:id`)) throw new Refusal(400, "The sandbox does not know that sub-resource.");
  throw new Refusal(404, "The sandbox does not know that endpoint.");
}

function bodyOf({ body }: SandboxRequest): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    throw new Refusal(400, "The body must be JSON.");
  }
}

function userOf(store: Store, { headers }: SandboxRequest): Row {
  const [scheme, encoded = ""] = headers.authorization?.split(" ") ?? [];
  if (scheme === "Bearer") throw new Refusal(401, "Invalid JWT.");
  const [, name, password] = /^([^:]*):(.*)$/s.exec(Buffer.from(encoded, "base64").toString()) ?? [];
  const secret = headers["ph-auth-token"] ?? password;
  const [username] = Object.entries(SANDBOX_CREDENTIALS).find(([, known]) => known === secret) ?? [];
  const [user] = store.where("ph_user", { username });
  if (!user || (name || undefined) !== (user.type === "automation" ? undefined : username))
    throw new Refusal(401, "Invalid credentials.");
  if (!user.is_active) throw new Refusal(401, "User is inactive.");
  return user;
}
