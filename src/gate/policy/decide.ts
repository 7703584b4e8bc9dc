// From the facts of a call to its gate. Each rule gives a gate, and the strictest holds, so no fact can lower another.
import { RefusedError } from "../../platform/errors.ts";
import type { Facts } from "../facts.ts";
import type { OperationInfo } from "../operation-info.ts";
import { GATES, type GateName, type Policy } from "./policy.ts";

export interface Reason {
  rule: string;
  gate: GateName;
  why: string;
}

export interface Decision {
  gate: GateName;
  reasons: Reason[];
  risk?: number;
}

/** A caller may admit to more doubt than this, but never claim less. */
const USUAL_CONFIDENCE = 0.5;

export function strictest(gates: GateName[]): GateName {
  return GATES.findLast((gate) => gates.includes(gate)) ?? "ALLOW";
}

export function decisionOf(reasons: Reason[], risk?: number): Decision {
  return { gate: strictest(reasons.map(({ gate }) => gate)), reasons, risk };
}

export function decide(
  policy: Policy,
  operation: OperationInfo,
  facts: Facts,
  confidence = USUAL_CONFIDENCE,
): Decision {
  const reasons = unconditionalReasons(policy, operation);
  if (operation.effect !== "act" && !facts.acts?.length) return decisionOf(reasons);

  const assets = matchTargets(policy.targets.assets, facts);
  const identities = matchTargets(policy.targets.identities, facts);
  const isIrreversible =
    facts.playbooks?.some(({ category = "" }) => policy.irreversible.categories.includes(category)) ||
    kindsIn(facts).some((kind) => policy.irreversible.kinds.includes(kind));
  const weights = policy.risk;
  const exact =
    weights.criticality * Number(assets.length > 0) +
    weights.irreversible * Number(isIrreversible) +
    weights.doubt * (1 - Math.min(confidence, USUAL_CONFIDENCE));
  const risk = Number(exact.toFixed(4));
  const riskGate =
    risk >= weights.two_approvals ? "APPROVE_2PERSON" : risk >= weights.one_approval ? "APPROVE_1CLICK" : "ALLOW";

  const targets =
    facts.targets === "unreadable"
      ? ["the targets cannot be read, so any may be critical"]
      : [...assets, ...identities];
  reasons.push(
    ...actReasons(policy, facts),
    ...categoryReasons(policy, facts),
    ...kindReasons(policy, kindsIn(facts)),
    ...targets.map((why) => ({ rule: "target", gate: policy.targets.gate, why })),
    { rule: "risk", gate: riskGate, why: `the risk is ${risk.toFixed(2)}` },
  );
  return decisionOf(reasons, risk);
}

/** The rules that hold whatever the facts. */
export function unconditionalReasons(policy: Policy, { name }: OperationInfo): Reason[] {
  const reasons: Reason[] = [];
  const gate = policy.tools.get(name);
  if (gate) reasons.push({ rule: "tool", gate, why: `the policy names ${name}` });
  if (policy.confirm_writes) reasons.push({ rule: "confirm", gate: "APPROVE_1CLICK", why: "every write is confirmed" });
  return reasons;
}

function actReasons(policy: Policy, { acts = [] }: Facts): Reason[] {
  if (acts.length === 0) return [{ rule: "act", gate: policy.default_gate, why: "it does not say what it does" }];
  return acts.map((act) => {
    if (act !== "raw")
      return { rule: "act", gate: policy.acts.get(act) ?? policy.default_gate, why: `it is a case of ${act}` };
    const tables = [policy.acts, policy.categories, policy.kinds, policy.tools];
    const gate = strictest([
      policy.default_gate,
      policy.targets.gate,
      ...tables.flatMap((table) => [...table.values()]),
    ]);
    return {
      rule: "act",
      gate,
      why: "a raw request can do what any tool can, so it gets the policy's strictest approval level",
    };
  });
}

function categoryReasons({ categories, default_gate }: Policy, { playbooks = [] }: Facts): Reason[] {
  return playbooks.map(({ name, category }) => {
    const gate = categories.get(category ?? "");
    const why = category
      ? `${name} is in the category ${category}${gate ? "" : ", which the policy does not list"}`
      : `${name} has no category`;
    return { rule: "category", gate: gate ?? default_gate, why };
  });
}

export function kindsIn({ kinds = [] }: Facts): string[] {
  return [...new Set([kinds].flat())];
}

export function kindReasons({ kinds, default_gate }: Policy, found: string[]): Reason[] {
  return found.map((kind) => ({
    rule: "kind",
    gate: kinds.get(kind) ?? default_gate,
    why: kind === "unreadable" ? "not all that it does can be read" : `it holds an action of type ${kind}`,
  }));
}

function matchTargets(tags: Map<string, string[]>, { targets = [] }: Facts): string[] {
  if (targets === "unreadable") return [];
  return [...tags].flatMap(([tag, words]) => {
    const pattern = new RegExp(words.map(wholeWord).join("|"), "iu");
    const target = words.length > 0 ? targets.find((text) => pattern.test(text)) : undefined;
    return target === undefined ? [] : `"${pattern.exec(target)?.[0]}" marks a target as ${tag}`;
  });
}

/** A word may be numbered, as in `hsm02`, but not be part of another: `cto` is not in `directory`, nor `dc1` in a hash. */
function wholeWord(word: string): string {
  const start = /^[\p{L}\d]/u.test(word) ? "(?<![\\p{L}\\d])" : "";
  const end = /[\p{L}\d]$/u.test(word) ? "\\d{0,4}(?![\\p{L}\\d])" : "";
  return start + word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&") + end;
}

/** The reasons that account for the approval level, each once. */
export function decidingReasons({ gate, reasons }: Decision): string[] {
  const deciding = reasons
    .filter((reason) => reason.gate !== "ALLOW" && (gate !== "DENY" || reason.gate === gate))
    .map(({ why }) => why);
  return [...new Set(deciding)];
}

export function refuseIfDenied(decision: Decision): void {
  if (decision.gate === "DENY")
    throw new RefusedError(
      `The policy denies this call, because ${decidingReasons(decision).join("; ")}. Do not retry.`,
    );
}
