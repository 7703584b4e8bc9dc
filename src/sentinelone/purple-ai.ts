// Purple AI's input types have no known names, so all but the question is written into the document.
import { randomBytes } from "node:crypto";
import { isObject, type JsonObject, valueAt } from "../platform/json.ts";
import { VERSION } from "../platform/version.ts";
import { ServiceError } from "./errors.ts";
import { graphql, SchemaError } from "./graphql.ts";
import type { Services } from "./service.ts";

const DAY_MS = 86_400_000;

const SELECTION = `resultType status { state error { errorDetail errorType origin } }
  result { message summary starRule powerQuery { query viewSelector timeRange { start end } }
    suggestedActions { payload label actionId } suggestedQuestions { powerQuery question } }`;

/** Who is asking, as it stands under `request` and under `inputContent`: the current shape, then the older one. */
function identities(origin: string): [request: string, content: string][] {
  const user = `sessionId: "${randomBytes(16).toString("hex")}", userAgent: "soarctl/${VERSION}",
    emailAddress: null, buildDate: null, buildHash: null`;
  const baseUrl = `baseUrl: ${JSON.stringify(origin)}`;
  const tenant = `tenantDetails: { userDetails: { ${user} }, consoleDetails: { ${baseUrl},
    consoleId: null, tenantId: null, accountId: null, siteId: null, version: null } }`;
  return [
    [tenant, tenant],
    [`consoleDetails: { ${baseUrl}, version: "S" }`, `userDetails: { ${user}, accountId: "0", teamToken: "0" }`],
  ];
}

function documentFor([request, content]: [string, string]): string {
  const now = Date.now();
  return `query purpleLaunchQuery($input: String!) { purpleLaunchQuery(request: {
    isAsync: false, contentType: NATURAL_LANGUAGE, ${request},
    conversation: { id: "PURPLE-MCP${randomBytes(5).toString("hex")}", messages: [], entitlements: null },
    inputContent: { userInput: $input, contentType: NATURAL_LANGUAGE, viewSelector: EDR, ${content},
      displayedTimeRange: { start: ${now - DAY_MS}, end: ${now} } }
  }) { ${SELECTION} } }`;
}

export async function askPurpleAi(services: Services, question: string): Promise<JsonObject> {
  const [current, older] = identities(services.consoleOrigin).map(documentFor) as [string, string];
  const ask = (query: string) =>
    graphql(services, { path: "/web/api/v2.1/graphql", query, variables: { input: question }, scheme: "ApiToken" });
  const { purpleLaunchQuery: answer } = await ask(current).catch((error) =>
    error instanceof SchemaError ? ask(older) : Promise.reject(error),
  );
  const error = valueAt(answer, "status.error");
  if (isObject(error) && error.errorType === "UNKNOWN")
    return { resultType: "MESSAGE", message: "Purple AI could not answer that. Put the question another way." };
  if (isObject(error))
    throw new ServiceError(
      "upstream_error",
      `Purple AI failed with ${error.errorType}: ${error.errorDetail ?? "no detail"}`,
    );
  if (!isObject(answer) || !isObject(answer.result))
    throw new ServiceError("upstream_error", "Purple AI gave no result.");
  return { resultType: answer.resultType, ...answer.result };
}
