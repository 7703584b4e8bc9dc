// What an agent says about its own call. The Policy Manager's names are German, and they stay in this folder.
import * as z from "zod";
import { RefusedError } from "../../platform/errors.ts";

const id = z.string().max(128);
const text = z.string().max(2000);
const list = <Item extends z.ZodType>(item: Item) => z.array(item).max(50).optional();

export const agentContextSchema = z.strictObject({
  lauf_id: id.optional(),
  stufe: z.int().min(0).max(4).optional(),
  domaene: z.enum(["cyber", "physisch", "kognitiv"]).optional(),
  tipping_off: z.enum(["laut", "leise"]).optional(),
  beleg_ids: list(id),
  belege: list(z.object({ beleg_id: id })),
  urteil: z
    .strictObject({
      empfehlung: text.optional(),
      gegenargumente: list(text),
      unsicherheiten: list(text),
      konfidenz: z.number().min(0).max(1).optional(),
      datenlage: z.enum(["vollstaendig", "teilweise", "unbekannt", "blinder_fleck"]).optional(),
    })
    .optional(),
});

export type AgentContext = z.output<typeof agentContextSchema>;

/** The gate's own arguments as the Policy Manager's callers spell them. */
export const WIRE_ARGUMENTS = {
  approval_id: "freigabe_id",
  broker_call_id: "broker_aufruf_id",
  agent_run_id: "lauf_id",
};

export function parseAgentContext(given: unknown): AgentContext {
  const { data, error } = agentContextSchema.safeParse(given ?? {});
  if (!error) return data;
  const problems = error.issues.map(({ path, message }) => `${["agent_context", ...path].join(".")}: ${message}`);
  throw new RefusedError(`${problems.join("; ")} (INVALID_AGENT_CONTEXT).`);
}

export function confidenceIn(context: AgentContext): number | undefined {
  return context.urteil?.konfidenz;
}

export function evidenceIn({ beleg_ids = [], belege = [] }: AgentContext): string[] {
  return [...new Set([...beleg_ids, ...belege.map((item) => item.beleg_id)])].filter((item) => item.trim() !== "");
}

export function requireEvidence(context: AgentContext): void {
  if (evidenceIn(context).length === 0)
    throw new RefusedError(
      "An agent's write needs evidence: list the broker calls in agent_context.beleg_ids (NO_EVIDENCE).",
    );
  const fields = ["empfehlung", "gegenargumente", "unsicherheiten", "konfidenz"] as const;
  const missing = fields.filter((field) => [context.urteil?.[field] ?? ""].flat().join("").trim() === "");
  if (missing.length > 0)
    throw new RefusedError(`agent_context.urteil lacks ${missing.join(", ")} (INCOMPLETE_JUDGEMENT).`);
}
