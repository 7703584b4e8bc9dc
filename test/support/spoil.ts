// Replies as a faulty service, or a proxy before it, might give them.
import fc from "fast-check";
import { expect } from "vitest";
import type { SandboxResponse, StandIn } from "../../src/sandbox/server.ts";
import { ROUNDS } from "./odd.ts";
import { startServer } from "./server.ts";

const DEEP = "<deep>";
const VALUES = [undefined, null, true, -1, 1.5, 1e300, 99_999, "", "text", "x".repeat(100_000), DEEP].concat([
  [],
  [null],
  [[]],
  ["text"],
  [{}],
  {},
  { id: {} },
] as any[]);
const PAGES: SandboxResponse[] = [
  { headers: { "content-type": "text/html" }, body: "<html><title>Sign in</title></html>" },
  { status: 500, headers: { "content-type": "text/html" }, body: `<h1>Error</h1>${"<p>".repeat(50_000)}` },
  { body: "" },
  { body: '{"data": [{"id": 1' },
  { body: Uint8Array.from([0x1f, 0x8b, 0xff, 0]) },
];

/** `request` says which reply of a call to spoil, and the others say how. */
type Fault = Record<"request" | "place" | "value", number>;

/** The reply with one value replaced or removed, or a page in its place. */
function spoilt(response: any, { place, value }: Fault): SandboxResponse {
  if (value >= VALUES.length || response.json === undefined) return PAGES[place % PAGES.length];
  const root = { json: JSON.parse(JSON.stringify(response.json)) };
  const places: [parent: object, key: string][] = [];
  (function walk(parent: object) {
    // A list's first items stand for the rest.
    for (const key of Object.keys(parent).slice(0, Array.isArray(parent) ? 1 : 60)) {
      places.push([parent, key]);
      if (typeof parent[key] === "object" && parent[key] !== null) walk(parent[key]);
    }
  })(root);
  const [parent, key] = places[place % places.length];
  parent[key] = VALUES[value];
  const body = (JSON.stringify(root.json) ?? "").replace(`"${DEEP}"`, "[".repeat(20_000) + "]".repeat(20_000));
  return { ...response, json: undefined, body };
}

/** What only a bug says: our own words for one, or JavaScript's for a value that is not what the code took it for. */
const BUG = /unexpected failure|is not a function|is not iterable|Cannot read prop|call stack/;

type Call = (tool: string, input: object) => Promise<{ text: string; isError?: boolean }>;

/** A stand-in on loopback. `learn` notes a call that works, and `fuzz` repeats those with one reply spoilt. */
export async function startSpoiler(standIn: StandIn) {
  let fault: Fault | undefined;
  const { url, requests } = await startServer(async (request) => {
    const chosen = requests.length - 1 === fault?.request && fault;
    const response = await standIn.handle(request);
    return chosen ? spoilt(response, chosen) : response;
  });
  const calls: { tool: string; input: object; asks: number }[] = [];
  return {
    env: standIn.environment(url),
    async learn<Answer>(tool: string, input: object, call: () => Promise<Answer>) {
      requests.length = 0;
      const answer = await call();
      if (requests.length > 0) calls.push({ tool, input, asks: requests.length });
      return answer;
    },
    async fuzz(count: number, call: Call) {
      const faults = fc.record({ request: fc.nat(999), place: fc.nat(99_999), value: fc.nat(VALUES.length + 1) });
      const bugs = new Set<string>();
      let errors = 0;
      for (const [at, next] of fc.sample(fc.noBias(faults), { seed: 20, numRuns: count * ROUNDS }).entries()) {
        const { tool, input, asks } = calls[at % calls.length];
        requests.length = 0;
        fault = { ...next, request: next.request % asks };
        const { text, isError } = await call(tool, input).catch((error) => ({
          text: `unexpected failure: ${error}`,
          isError: true,
        }));
        errors += Number(isError === true);
        if (BUG.test(text) || (isError && text.length > 3000) || requests.length > asks + 20)
          bugs.add(`${tool}, at ${requests[fault.request]?.path} of ${requests.length}: ${text.slice(0, 150)}`);
      }
      expect([...bugs]).toEqual([]);
      // Both outcomes are common, or the faults did not reach the client.
      expect(errors / (count * ROUNDS)).toSatisfy((share: number) => share > 0.1 && share < 0.9);
    },
  };
}
