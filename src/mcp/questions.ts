// Asking the person at the client. Up to protocol 2025-11-25 the server sends an elicitation and waits. From 2026-07-28 it
// ends the call with `input_required`, and the client repeats the call with the answer and with a state that we gave it.
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type ElicitRequestFormParams,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type ProtocolEra,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { AnswerPendingError, type Question } from "../gate/frontend.ts";
import { printable } from "../platform/terminal.ts";

const INPUT_KEY = "approval";
const MOST_OPEN_QUESTIONS = 1000;

/** Ends a call. Its handler answers with `result`. */
export class InputRequiredError extends AnswerPendingError {
  constructor(readonly result: InputRequiredResult) {
    super("The call waits for the answer of the person at the client.");
  }
}

/** One connection's questions. */
export class Questions {
  /** By state. A state is random and holds nothing, so a client can neither make one up nor change what it stands for. */
  private readonly open = new Map<string, Question>();

  constructor(private readonly era: ProtocolEra) {}

  /** Each state is taken once, before its call begins, so a repeated retry gets nowhere. */
  take(state: string): Question {
    const question = this.open.get(state);
    if (!question) throw new Error("The state is unknown or used.");
    this.open.delete(state);
    return question;
  }

  async ask(question: Question, server: Server, { mcpReq }: ServerContext): Promise<boolean | undefined> {
    if (this.era === "legacy") {
      const options = { signal: mcpReq.signal, timeout: question.timeoutMs, relatedRequestId: mcpReq.id };
      // It fails where the client shows no forms.
      return decisionIn(await server.elicitInput(formFor(question), options).catch(() => undefined));
    }
    const envelope = mcpReq.envelope as Record<string, ClientCapabilities | undefined> | undefined;
    const modes = envelope?.[CLIENT_CAPABILITIES_META_KEY]?.elicitation;
    if (!modes || (modes.url && !modes.form)) return undefined;

    const answer = inputResponse(mcpReq.inputResponses, INPUT_KEY);
    const answered = mcpReq.requestState<Question>();
    if (answer.kind === "elicit" && question.about && answered?.about === question.about) return decisionIn(answer);
    const inputRequests = { [INPUT_KEY]: inputRequired.elicit(formFor(question)) };
    throw new InputRequiredError(inputRequired({ inputRequests, requestState: this.remember(question) }));
  }

  private remember(question: Question): string {
    const state = crypto.randomUUID();
    this.open.set(state, question);
    if (this.open.size > MOST_OPEN_QUESTIONS) this.open.delete(this.open.keys().next().value as string);
    return state;
  }
}

function formFor({ lines }: Question): ElicitRequestFormParams {
  const decision = { type: "string" as const, title: "Your decision", enum: ["reject", "approve"] };
  return {
    message: printable(lines.join("\n")),
    requestedSchema: { type: "object", properties: { decision }, required: ["decision"] },
  };
}

/** A dialog that was dismissed, failed or came back with neither choice is no answer, and the call stays held. */
function decisionIn(answer?: { action: string; content?: Record<string, unknown> }): boolean | undefined {
  if (answer?.action === "decline") return false;
  const decision = answer?.action === "accept" ? answer.content?.decision : undefined;
  return decision === "approve" || decision === "reject" ? decision === "approve" : undefined;
}
