// One caller's requests to the backend. Each becomes an operation, and so passes the gate like any other.

import type { CallToolResult, Progress, RequestOptions, ServerContext } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Caller } from "../gate/caller.ts";
import type { Facts } from "../gate/facts.ts";
import { Gate } from "../gate/gate.ts";
import type { Governance } from "../gate/governance.ts";
import { defineOperation, type Effect, type Operation } from "../gate/operation.ts";
import type { Arguments } from "../gate/validate.ts";
import type { Connection } from "../mcp/connection.ts";
import { ExitCode } from "../platform/errors.ts";
import { shorten } from "../platform/text.ts";
import { Workspace } from "../platform/workspace.ts";
import type { SplunkClient } from "../splunk/client.ts";
import type { GuardPolicy } from "../splunk/guard-policy.ts";
import type { Backend } from "./backend.ts";
import type { Jobs } from "./jobs.ts";
import { Binaries, noticesFor } from "./output.ts";
import type { Preflight } from "./preflight.ts";

/** What all callers share. */
export interface GuardServices {
  policy: GuardPolicy;
  governance: Governance;
  backend: Backend;
  splunk?: SplunkClient;
  jobs: Jobs;
  preflight: Preflight;
}

export interface BackendRequest<Answer = unknown> {
  name: string;
  effect: Effect;
  given: Arguments;
  /** Gives the way to send the request, or refuses it by throwing. */
  check(signal: AbortSignal): Promise<Facts & { send(options: RequestOptions): Promise<Answer> }>;
}

const ANY_ARGUMENTS = z.looseObject({});
const NO_FILES = Workspace.confinedTo(".", { writable: false });

export class Relay {
  private readonly gate: Gate;

  constructor(
    private readonly services: GuardServices,
    private readonly connection: Connection,
    caller: Caller,
    /** For each audit record. */
    private readonly identity: { principal: string; role: string },
  ) {
    this.gate = new Gate({ mode: "full", files: "none" }, caller, () => services.governance);
  }

  /** A token may be limited to some tools, or to reading. */
  allows(backendRequest: BackendRequest): boolean {
    return !this.gate.whyNotWritable(this.operationFor(backendRequest, new Binaries(), false));
  }

  async forward<Answer>(backendRequest: BackendRequest<Answer>, request: ServerContext) {
    const binaries = new Binaries();
    const operation = this.operationFor(backendRequest, binaries, request.mcpReq._meta?.progressToken !== undefined);
    const frontend = this.connection.frontendFor(request, NO_FILES);
    const { result, injections } = await this.gate.call(operation, backendRequest.given, frontend);
    return {
      result: binaries.returnTo(result as Answer),
      notices: noticesFor(this.services.policy.output, injections),
    };
  }

  private operationFor({ name, effect, check }: BackendRequest, binaries: Binaries, wantsProgress: boolean): Operation {
    const { policy, preflight } = this.services;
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
        await preflight.beforeCall();
        return { ...facts, audit: { ...this.identity, ...facts.audit } };
      },
      async run(_, { signal, progress }, { send }) {
        const onprogress = (step: Progress) => progress(step.progress, step.total, step.message);
        return binaries.takeFrom(await send({ signal, ...(wantsProgress && { onprogress }) }));
      },
      text: (result) => JSON.stringify(result),
      exitCode: (result) => ((result as CallToolResult).isError ? ExitCode.outside : ExitCode.ok),
    });
  }
}
