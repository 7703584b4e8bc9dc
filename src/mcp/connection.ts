// The SDK's server for one client on stdio or one request over HTTP, and what each of its requests lends to the gate.
import { type ProtocolEra, Server, type ServerContext, type ServerOptions } from "@modelcontextprotocol/server";
import type { Frontend } from "../gate/frontend.ts";
import { InputError } from "../platform/errors.ts";
import { VERSION } from "../platform/version.ts";
import type { Workspace } from "../platform/workspace.ts";
import { Questions } from "./questions.ts";

export class Connection {
  readonly server: Server;
  private readonly questions: Questions;

  constructor(name: string, era: ProtocolEra, options: Pick<ServerOptions, "capabilities" | "instructions">) {
    this.questions = new Questions(era);
    const requestState = { verify: (state: string) => this.questions.take(state) };
    this.server = new Server({ name, version: VERSION }, { ...options, requestState });
  }

  /** `remarks` fills as the call goes. */
  frontendFor(request: ServerContext, workspace: Workspace): Frontend & { remarks: string[] } {
    const { _meta, signal, notify } = request.mcpReq;
    const remarks: string[] = [];
    const progressToken = _meta?.progressToken;
    let reported = Number.NEGATIVE_INFINITY;
    return {
      workspace,
      remarks,
      signal,
      remark: (text) => remarks.push(text),
      readStdin: () => Promise.reject(new InputError("-: a tool has no standard input. Name a file instead.")),
      progress(progress, total, message) {
        // The protocol lets progress only grow, and a call may have several stages that each count from the start.
        if (progressToken === undefined || progress <= reported) return;
        reported = progress;
        // A client that has gone needs no progress.
        notify({ method: "notifications/progress", params: { progressToken, progress, total, message } }).catch(
          () => {},
        );
      },
      ask: (question) => this.questions.ask(question, this.server, request),
    };
  }
}
