// The client of an outside Policy Manager. Any fault refuses the write, with no retry and no fallback.
import * as z from "zod";
import { describeError, RefusedError } from "../../platform/errors.ts";
import { HttpClient } from "../../platform/http.ts";
import type { HoldStatus } from "../approval/approvals.ts";
import type { Decision } from "../policy/decide.ts";
import { APPROVAL_LEVELS } from "../policy/policy.ts";
import type { GateSettings } from "../settings.ts";

const text = z.string().nullish();
const APPROVAL_ID = /^[A-Za-z0-9][\w.:-]{0,127}$/;
const USUAL_LIFETIME_MS = 10 * 60_000;

const decisionSchema = z
  .object({
    gate: z.enum(APPROVAL_LEVELS),
    entscheidung_id: text,
    freigabe_id: text,
    freigaben_noetig: z.int().nonnegative().nullish(),
    ablauf: z.unknown().optional(),
    code: text,
    risiko_score: z.number().nullish(),
    policy_version: z.unknown().optional(),
    begruendung: z
      .array(z.object({ regel: text, gate: z.enum(APPROVAL_LEVELS).optional().catch(undefined), grund: text }))
      .nullish(),
  })
  .refine(({ gate, entscheidung_id }) => gate === "DENY" || entscheidung_id)
  .refine(({ gate, freigabe_id }) => !gate.startsWith("APPROVE") || APPROVAL_ID.test(freigabe_id ?? ""));

const STATUSES = new Map<unknown, HoldStatus>([
  ["pending", "pending"],
  ["approved", "approved"],
  ["rejected", "rejected"],
  ["consumed", "used"],
]);

const approvalSchema = z
  .object({ status: z.unknown().optional(), erteilt: z.number().nullish(), code: text })
  .transform(({ status, erteilt, code }) => ({ status: STATUSES.get(status) ?? "expired", given: erteilt ?? 0, code }));

export interface RemoteDecision extends Decision {
  /** For the audit log. */
  details: { decision_id?: string | null; code?: string | null; policy_version?: unknown };
  hold?: { id: string; needed: number; expires: string };
}

export class PolicyManager {
  private http?: HttpClient;

  constructor(private readonly settings: GateSettings) {}

  async decide(question: object): Promise<RemoteDecision> {
    const answer = await this.ask("v1/decide", decisionSchema, question);
    const { gate: level, freigabe_id: id, code } = answer;
    const reasons = (answer.begruendung ?? []).map((item) => ({
      rule: item.regel ?? "",
      level: item.gate ?? level,
      why: item.grund ?? "",
    }));
    const expires = new Date(Date.parse(String(answer.ablauf)) || Date.now() + USUAL_LIFETIME_MS).toISOString();
    const needed = answer.freigaben_noetig || (level === "APPROVE_2PERSON" ? 2 : 1);
    return {
      level,
      reasons: [
        ...reasons,
        { rule: "service", level, why: `the Policy Manager decided so${code ? ` (${code})` : ""}` },
      ],
      risk: answer.risiko_score ?? undefined,
      details: { decision_id: answer.entscheidung_id, code, policy_version: answer.policy_version },
      hold: id && level.startsWith("APPROVE") ? { id, needed, expires } : undefined,
    };
  }

  statusOf(id: string) {
    return this.ask(`v1/approvals/${id}`, approvalSchema);
  }

  sign(id: string, verb: "approve" | "reject", person: string) {
    return this.ask(`v1/approvals/${id}/${verb}`, approvalSchema, { freigebender: person });
  }

  async consume(id: string, question: object): Promise<void> {
    const { gueltig, code } = await this.ask(
      `v1/approvals/${id}/consume`,
      z.object({ gueltig: z.unknown().optional(), code: text }),
      question,
    );
    if (gueltig !== true)
      throw new RefusedError(`The Policy Manager does not honour the approval (${code ?? "no reason given"}).`);
  }

  /** Why it has halted the agents, or undefined if it says that it has not. */
  async haltReason(): Promise<string | undefined> {
    const { angehalten, grund } = await this.ask(
      "v1/halt",
      z.object({ angehalten: z.unknown().optional(), grund: text }),
    );
    return angehalten === false ? undefined : grund || "no reason given";
  }

  async checkHealth(): Promise<void> {
    await this.ask("health", z.object({}));
  }

  private async ask<Schema extends z.ZodType>(path: string, schema: Schema, json?: object): Promise<z.output<Schema>> {
    const refusal = (code: string, cause: string) =>
      new RefusedError(`The write is refused, because the Policy Manager gave no usable answer (${code}). ${cause}`);
    const { status, body } = await this.client()
      .request({ method: json ? "POST" : "GET", path, json })
      .catch((error) => {
        throw refusal("UNAVAILABLE", describeError(error));
      });
    if (status !== 200) throw refusal("UNAVAILABLE", `It answered with status ${status}; see its log.`);
    try {
      return schema.parse(JSON.parse(body.toString()));
    } catch {
      throw refusal("INVALID_RESPONSE", "Its reply does not follow the contract; check policy_service_url.");
    }
  }

  private client(): HttpClient {
    const {
      policy_mode,
      policy_service_url: url,
      policy_timeout_s,
      policy_client_cert,
      policy_client_key,
      policy_ca,
    } = this.settings;
    if (policy_mode !== "service")
      throw new RefusedError(
        `gate.policy_mode is "${policy_mode}", so every write is refused. Set it to "service", or remove it.`,
      );
    if (!url?.startsWith("https://") || !policy_client_cert || !policy_client_key)
      throw new RefusedError(
        "Every write is refused until the Policy Manager has an https policy_service_url, a policy_client_cert and a policy_client_key.",
      );
    this.http ??= new HttpClient({
      name: "the Policy Manager",
      baseUrl: url,
      tls: { certFile: policy_client_cert, keyFile: policy_client_key, caFile: policy_ca },
      timeoutMs: policy_timeout_s * 1000,
      retries: 0,
    });
    return this.http;
  }
}
