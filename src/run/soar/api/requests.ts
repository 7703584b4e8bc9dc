// HTTP from playbook code. A mock answers it, or the simulated instance's REST routes, or nothing.
import type { JsonObject } from "../../../platform/json.ts";
import type { Origin } from "../../result.ts";
import type { HttpMock } from "../../scenario.ts";
import type { PlaybookRun } from "../playbook-run.ts";
import { jsonOrText, printPythonJson } from "../python-json.ts";
import { BASE_URL, REST_URL } from "../records.ts";
import { answerRest } from "../rest.ts";
import { dictOf, isDict, str, textOf } from "../values.ts";
import { type Api, takes } from "./call.ts";

const OWN_HOSTS = [new URL(BASE_URL).hostname, new URL(REST_URL).hostname, "localhost"];

const pathOf = ({ pathname }: URL) => pathname.replace(/\/+/g, "/").replace(/\/$/, "");

function fits(mock: HttpMock, method: string, url: URL): boolean {
  if ((mock.method?.toUpperCase() ?? method) !== method || !URL.canParse(mock.url, url.origin)) return false;
  const wanted = new URL(mock.url, url.origin);
  const hasQuery = [...wanted.searchParams].every(([key, value]) => url.searchParams.getAll(key).includes(value));
  return wanted.origin === url.origin && pathOf(wanted) === pathOf(url) && hasQuery;
}

/** `requests` adds the type of a JSON body itself, so spelling it out changes nothing. */
function headersOf(given: unknown, isJson: boolean): JsonObject {
  const { "content-type": type, ...others } = dictOf(given);
  return type === undefined || (isJson && type === "application/json") ? others : dictOf(given);
}

/** Undefined if nothing answers, which the shim raises as a ConnectionError. */
function request(args: JsonObject, run: PlaybookRun) {
  const method = str(args.method).toUpperCase();
  const address = str(args.url);
  const body = textOf(args.body);
  const parsed = body === undefined ? null : jsonOrText(body);
  const json = isDict(parsed) || Array.isArray(parsed) ? parsed : null;
  const url = /^https?:/i.test(address) && URL.canParse(address) ? new URL(address) : undefined;

  const mock = url && run.instance.mocks.takeHttp((one) => fits(one, method, url));
  const isOwn = url && OWN_HOSTS.includes(url.hostname) && pathOf(url).startsWith("/rest/");
  const rest =
    !mock && isOwn ? answerRest(run, method, pathOf(url).split("/").slice(2), url.searchParams, json) : undefined;
  const reply: Omit<HttpMock, "url"> | undefined = mock ?? rest;
  const status = reply ? (reply.status ?? 200) : null;
  const origin: Origin = mock ? "mock" : rest && !rest.isMadeUp ? "real" : "made-up";
  if (origin === "made-up") {
    const name = `${method} ${address.replace(/\?.*/s, "")}`;
    run.madeUp("request", name, `${name} ${rest ? "found nothing" : "could not connect"}.`);
  }
  run.instance.journal.requests.push({
    ...run.place,
    method,
    url: address,
    json,
    body: json ? undefined : body,
    status,
  });
  run.instance.journal.unlisted.headers.push(headersOf(args.headers, json !== null));
  run.note({ event: "request", method, url: address, status, origin });
  if (!reply) return undefined;
  const hasJson = reply.json !== undefined;
  const headers = { ...(hasJson && { "Content-Type": "application/json" }), ...reply.headers };
  return { status, headers, text: reply.text ?? (hasJson ? printPythonJson(reply.json) : "") };
}

export const REQUESTS: Api = { _request: takes("method url body headers", request) };
