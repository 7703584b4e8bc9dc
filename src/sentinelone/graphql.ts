import { isObject, type JsonObject, valueAt } from "../platform/json.ts";
import { type ErrorCode, ServiceError } from "./errors.ts";
import { reasonIn } from "./reply.ts";
import type { Services } from "./service.ts";

/** GraphQL reports these with no status of their own. The first match wins. */
const KNOWN_ERRORS: [RegExp, ErrorCode][] = [
  [/could not be parsed into a UUID|not supported for FILTER API call/, "invalid_argument"],
  [/Required value was null/, "not_found"],
  [/investigations? (is |are )?not enabled/i, "not_configured"],
  [/\b(unauthenticated|unauthori[sz]ed|authentication|forbidden|access denied|invalid token)\b/i, "unauthorized"],
];

const SCHEMA_ERROR =
  /Cannot query field|Unknown (argument|type)|Field does not exist|is not defined by|Validation error|was not provided|invalid value|must have a selection|SORT API call/i;

/** The console's schema is not the one that the document was written for. */
export class SchemaError extends ServiceError {
  constructor(message: string) {
    super("upstream_error", message);
  }
}

export interface Query {
  path: string;
  query: string;
  variables: JsonObject;
  scheme?: "ApiToken";
}

export async function graphql(services: Services, { path, query, variables, scheme }: Query): Promise<JsonObject> {
  const reply = await services.console({ method: "POST", path, json: { query, variables }, isRead: true }, scheme);
  const errors = [valueAt(reply.json, "errors") ?? []].flat();
  if (errors.length > 0 && (reply.status === 200 || reply.status === 400)) {
    const message = `SentinelOne refused the query: ${reasonIn(errors)}`;
    if (SCHEMA_ERROR.test(message)) throw new SchemaError(message);
    throw new ServiceError(KNOWN_ERRORS.find(([pattern]) => pattern.test(message))?.[1] ?? "upstream_error", message);
  }
  const { data } = reply.object();
  if (!isObject(data)) throw reply.malformed();
  return data;
}
