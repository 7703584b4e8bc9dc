// One caller's requests to the backend. Each becomes an operation, and so passes the gate like any other.

import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { CallToolResult, ClientRequest, Progress } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import type { Caller } from "../gate/caller.ts";
import type { Facts } from "../gate/facts.ts";
import { Gate } from "../gate/gate.ts";
import type { Governance } from "../gate/governance.ts";
import { defineOperation, type Effect, type Operation } from "../gate/operation.ts";
import type { Arguments } from "../gate/validate.ts";
import { type RequestExtra, surfaceOf } from "../mcp/surface.ts";
import type { GuardPolicy } from "../operations/guard/policy.ts";
import { ExitCode } from "../platform/errors.ts";
import { shorten } from "../platform/text.ts";
import { Workspace } from "../platform/workspace.ts";
import type { SplunkClient } from "../splunk/client.ts";
import type { Backend } from "./backend.ts";
import type { Cancellations } from "./cancellations.ts";
import { Binaries, noticesFor } from "./output.ts";

/** What all callers share. */
export interface Parts {
  policy: GuardPolicy;
  governance: Governance;
  backend: Backend;
  splunk?: SplunkClient;
  /** Over HTTP only. */
  cancellations?: Cancellations;
}

export interface Passage<Schema extends z.ZodType = z.ZodType> {
  name: string;
  effect: Effect;
  given: Arguments;
  /** Of the backend's answer. */
  schema: Schema;
  /** Gives the request to send, or refuses it by throwing. */
  judge(signal: AbortSignal): Promise<Facts & { request: ClientRequest }>;
}

const ANY_ARGUMENTS = z.looseObject({});
const NO_FILES = Workspace.confinedTo(".", { writable: false });

export class Relay {
  private readonly gate: Gate;

  constructor(
    private readonly parts: Parts,
    private readonly server: Server,
    caller: Caller,
    /** For each audit record. */
    private readonly identity: { principal: string; role: string },
  ) {
    this.gate = new Gate({ mode: "full", files: "none" }, caller, () => parts.governance);
    parts.cancellations?.listen(server, caller);
  }

  /** A token may be limited to some tools, or to reading. */
  allows(passage: Passage): boolean {
    return !this.gate.refusalOf(this.operationFor(passage, new Binaries(), false));
  }

  async pass<Schema extends z.ZodType>(passage: Passage<Schema>, extra: RequestExtra) {
    const { policy, cancellations } = this.parts;
    const binaries = new Binaries();
    const operation = this.operationFor(passage, binaries, extra._meta?.progressToken !== undefined);
    const surface = surfaceOf(this.server, extra, NO_FILES);
    const call = (signal: AbortSignal) => this.gate.call(operation, passage.given, { ...surface, signal });
    const { result, injections } = await (cancellations?.during(this.gate.caller, extra, call) ?? call(extra.signal));
    return { result: binaries.returnTo(result as z.output<Schema>), notices: noticesFor(policy.output, injections) };
  }

  private operationFor(
    { name, effect, schema, judge }: Passage,
    binaries: Binaries,
    wantsProgress: boolean,
  ): Operation {
    const { backend, policy } = this.parts;
    return defineOperation({
      name: shorten(name, 200),
      description: "A request to the Splunk backend.",
      toolset: "guard",
      effect,
      input: ANY_ARGUMENTS,
      untrusted: policy.output.detect_injection || undefined,
      verbatim: !policy.output.redact_secrets || undefined,
      resolve: async (_, { signal }) => {
        const facts = await judge(signal);
        return { ...facts, audit: { ...this.identity, ...facts.audit } };
      },
      async run(_, { signal, progress }, { request }) {
        const onprogress = (step: Progress) => progress(step.progress, step.total, step.message);
        return binaries.takeFrom(
          await backend.request(request, schema, { signal, ...(wantsProgress && { onprogress }) }),
        );
      },
      text: (result) => JSON.stringify(result),
      exitCode: (result) => ((result as CallToolResult).isError ? ExitCode.outside : ExitCode.ok),
    });
  }
}
