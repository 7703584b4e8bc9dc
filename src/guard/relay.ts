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
import { frontendOf, type RequestExtra } from "../mcp/frontend.ts";
import { ExitCode } from "../platform/errors.ts";
import { shorten } from "../platform/text.ts";
import { Workspace } from "../platform/workspace.ts";
import type { SplunkClient } from "../splunk/client.ts";
import type { GuardPolicy } from "../splunk/guard-policy.ts";
import type { Backend } from "./backend.ts";
import type { Cancellations } from "./cancellations.ts";
import type { Jobs } from "./jobs.ts";
import { Binaries, noticesFor } from "./output.ts";

/** What all callers share. */
export interface GuardServices {
  policy: GuardPolicy;
  governance: Governance;
  backend: Backend;
  splunk?: SplunkClient;
  jobs: Jobs;
  /** Over HTTP only. */
  cancellations?: Cancellations;
}

export interface BackendRequest<Schema extends z.ZodType = z.ZodType> {
  name: string;
  effect: Effect;
  given: Arguments;
  /** Of the backend's answer. */
  schema: Schema;
  /** Gives the request to send, or refuses it by throwing. */
  check(signal: AbortSignal): Promise<Facts & { request: ClientRequest; startsJob?: boolean }>;
}

const ANY_ARGUMENTS = z.looseObject({});
const NO_FILES = Workspace.confinedTo(".", { writable: false });

export class Relay {
  private readonly gate: Gate;

  constructor(
    private readonly services: GuardServices,
    private readonly server: Server,
    caller: Caller,
    /** For each audit record. */
    private readonly identity: { principal: string; role: string },
  ) {
    this.gate = new Gate({ mode: "full", files: "none" }, caller, () => services.governance);
    services.cancellations?.listen(server, caller);
  }

  /** A token may be limited to some tools, or to reading. */
  allows(backendRequest: BackendRequest): boolean {
    return !this.gate.whyNotWritable(this.operationFor(backendRequest, new Binaries(), false));
  }

  async forward<Schema extends z.ZodType>(backendRequest: BackendRequest<Schema>, extra: RequestExtra) {
    const { policy, cancellations } = this.services;
    const binaries = new Binaries();
    const operation = this.operationFor(backendRequest, binaries, extra._meta?.progressToken !== undefined);
    const frontend = frontendOf(this.server, extra, NO_FILES);
    const call = (signal: AbortSignal) => this.gate.call(operation, backendRequest.given, { ...frontend, signal });
    const { result, injections } = await (cancellations?.during(this.gate.caller, extra, call) ?? call(extra.signal));
    return { result: binaries.returnTo(result as z.output<Schema>), notices: noticesFor(policy.output, injections) };
  }

  private operationFor(
    { name, effect, given, schema, check }: BackendRequest,
    binaries: Binaries,
    wantsProgress: boolean,
  ): Operation {
    const { backend, policy, jobs } = this.services;
    const { caller } = this.gate;
    return defineOperation({
      name: shorten(name, 200),
      description: "A request to the Splunk backend.",
      toolset: "guard",
      effect,
      input: ANY_ARGUMENTS,
      untrusted: policy.output.detect_injection || undefined,
      verbatim: !policy.output.redact_secrets || undefined,
      resolve: async (_, { signal }) => {
        const facts = await check(signal);
        return { ...facts, audit: { ...this.identity, ...facts.audit } };
      },
      async run(_, { signal, progress }, { request, startsJob }) {
        const onprogress = (step: Progress) => progress(step.progress, step.total, step.message);
        const answer = await backend.request(request, schema, { signal, ...(wantsProgress && { onprogress }) });
        if (startsJob) jobs.note(caller.id, given, answer as CallToolResult);
        return binaries.takeFrom(answer);
      },
      text: (result) => JSON.stringify(result),
      exitCode: (result) => ((result as CallToolResult).isError ? ExitCode.outside : ExitCode.ok),
    });
  }
}
