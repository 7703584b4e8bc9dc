// From the facts of a call to its approval level. The strictest rule holds, so no fact can lower another.
import { RefusedError } from "../../platform/errors.ts";
import type { Facts } from "../facts.ts";
import type { OperationInfo } from "../operation-info.ts";
import { APPROVAL_LEVELS, type ApprovalLevel, type Policy } from "./policy.ts";

export interface Reason {
  rule: string;
  level: ApprovalLevel;
  why: string;
}

export interface Decision {
  level: ApprovalLevel;
  reasons: Reason[];
  risk?: number;
}

/** A caller may admit to more doubt than this, but never claim less. */
const USUAL_CONFIDENCE = 0.5;

export function strictest(levels: ApprovalLevel[]): ApprovalLevel {
  return APPROVAL_LEVELS.findLast((level) => levels.includes(level)) ?? "ALLOW";
}

export function decisionOf(reasons: Reason[], risk?: number): Decision {
  return { level: strictest(reasons.map(({ level }) => level)), reasons, risk };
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
  const riskLevel =
    risk >= weights.two_approvals ? "APPROVE_2PERSON" : risk >= weights.one_approval ? "APPROVE_1CLICK" : "ALLOW";

  const targets =
    facts.targets === "unreadable"
      ? ["the targets cannot be read, so any may be critical"]
      : [...assets, ...identities];
  reasons.push(
    ...actReasons(policy, facts),
    ...categoryReasons(policy, facts),
    ...kindReasons(policy, kindsIn(facts)),
    ...targets.map((why) => ({ rule: "target", level: policy.targets.gate, why })),
    { rule: "risk", level: riskLevel, why: `the risk is ${risk.toFixed(2)}` },
  );
  return decisionOf(reasons, risk);
}

/** The rules that hold whatever the facts. */
export function unconditionalReasons(policy: Policy, { name }: OperationInfo): Reason[] {
  const reasons: Reason[] = [];
  const level = policy.tools.get(name);
  if (level) reasons.push({ rule: "tool", level, why: `the policy names ${name}` });
  if (policy.confirm_writes)
    reasons.push({ rule: "confirm", level: "APPROVE_1CLICK", why: "every write is confirmed" });
  return reasons;
}

function actReasons(policy: Policy, { acts = [] }: Facts): Reason[] {
  if (acts.length === 0) return [{ rule: "act", level: policy.default_gate, why: "it does not say what it does" }];
  return acts.map((act) => {
    if (act !== "raw")
      return { rule: "act", level: policy.acts.get(act) ?? policy.default_gate, why: `it is a case of ${act}` };
    const tables = [policy.acts, policy.categories, policy.kinds, policy.tools];
    const level = strictest([
      policy.default_gate,
      policy.targets.gate,
      ...tables.flatMap((table) => [...table.values()]),
    ]);
    return {
      rule: "act",
      level,
      why: "a raw request can do what any tool can, so it gets the policy's strictest approval level",
    };
  });
}

function categoryReasons({ categories, default_gate }: Policy, { playbooks = [] }: Facts): Reason[] {
  return playbooks.map(({ name, category }) => {
    const level = categories.get(category ?? "");
    const why = category
      ? `${name} is in the category ${category}${level ? "" : ", which the policy does not list"}`
      : `${name} has no category`;
    return { rule: "category", level: level ?? default_gate, why };
  });
}

export function kindsIn({ kinds = [] }: Facts): string[] {
  return [...new Set([kinds].flat())];
}

export function kindReasons({ kinds, default_gate }: Policy, found: string[]): Reason[] {
  return found.map((kind) => ({
    rule: "kind",
    level: kinds.get(kind) ?? default_gate,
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
export function decidingReasons({ level, reasons }: Decision): string[] {
  const deciding = reasons
    .filter((reason) => reason.level !== "ALLOW" && (level !== "DENY" || reason.level === level))
    .map(({ why }) => why);
  return [...new Set(deciding)];
}

export function refuseIfDenied(decision: Decision): void {
  if (decision.level === "DENY")
    throw new RefusedError(
      `The policy denies this call, because ${decidingReasons(decision).join("; ")}. Do not retry.`,
    );
}
