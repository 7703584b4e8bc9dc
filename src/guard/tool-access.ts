// From a role's policy to the facts that the gate acts on: refuse, hold for a person, or let through.
import type { Tool } from "@modelcontextprotocol/server";
import type { Facts } from "../gate/facts.ts";
import type { Effect } from "../gate/operation.ts";
import type { Arguments } from "../gate/validate.ts";
import { RefusedError } from "../platform/errors.ts";
import { classOf, roleIn, searchRulesOf } from "../splunk/guard-policy.ts";
import { profilePolicy } from "../splunk/guard-profiles.ts";
import { TOOLS } from "../splunk/mcp-tools.ts";
import { type Inspected, Inspection, type RolePolicy } from "./inspection.ts";

export type CheckedToolCall = Facts & Pick<Inspected, "forwarded" | "cappedAt" | "startsJob">;

const MOST_REASONS = 20;

/** A tool of which nothing is known counts as a write, so that a halt stops it. */
export function effectOf({ policy, role }: RolePolicy, name: string): Effect {
  const facts = TOOLS.get(name);
  return (facts ? facts.changes : classOf(policy, role, name) !== "inspect") ? "write" : "read";
}

/** Why a role never gets a tool. Such a tool is not listed either. */
export function whyToolIsDenied({ policy, role }: RolePolicy, name: string): string | undefined {
  if (classOf(policy, role, name) === "deny") return `${name} is not allowed for this role.`;
  const escapes = TOOLS.get(name)?.readsAllIndexes && policy.profile !== "audit-only";
  if (!escapes || !searchRulesOf(policy, role).indexes) return undefined;
  return `${name} reads every index. Search for | metadata type=${name.replace("list_", "")} index=NAME instead.`;
}

export async function checkToolCall(
  rolePolicy: RolePolicy,
  tool: Tool,
  given: Arguments,
  signal: AbortSignal,
): Promise<CheckedToolCall> {
  const toolClass = classOf(rolePolicy.policy, rolePolicy.role, tool.name);
  const onlyObserves = rolePolicy.policy.profile === "audit-only";
  const audit = {
    class: toolClass,
    strict_would_refuse: onlyObserves ? await strictReasons(rolePolicy, tool, given, signal) : undefined,
  };
  if (onlyObserves && toolClass === "allow") return { forwarded: given, startsJob: true, audit };

  const { reasons, searches, forwarded, cappedAt, startsJob } = await new Inspection(
    rolePolicy,
    tool,
    given,
    signal,
  ).run();
  if (reasons.length > 0) {
    const rest = reasons.length > MOST_REASONS ? [`and ${reasons.length - MOST_REASONS} more`] : [];
    throw new RefusedError(`search rejected: ${[...reasons.slice(0, MOST_REASONS), ...rest].join("; ")}`);
  }
  const confirm = toolClass === "approve" ? `the guard's policy has a person approve ${tool.name}` : undefined;
  const wasChanged = Object.keys(forwarded).some((name) => forwarded[name] !== given[name]);
  return {
    forwarded,
    cappedAt,
    startsJob,
    confirm,
    preview: searches,
    audit: { ...audit, forwarded: wasChanged ? forwarded : undefined },
  };
}

const STRICT = profilePolicy("strict");
const OFFLINE_STRICT = { ...STRICT, spl: { ...STRICT.spl, use_splunk_parser: false } };

/** Judged as a strict analyst, with the observed role's indexes if it names some. */
async function strictReasons(
  { policy, role, isOwnJob }: RolePolicy,
  tool: Tool,
  given: Arguments,
  signal: AbortSignal,
) {
  const analyst = roleIn(STRICT, "analyst");
  const strict = {
    isOwnJob,
    policy: OFFLINE_STRICT,
    role: { ...analyst, indexes: searchRulesOf(policy, role).indexes ?? analyst.indexes },
  };
  const refusal = whyToolIsDenied(strict, tool.name);
  const reasons = refusal ? [refusal] : (await new Inspection(strict, tool, given, signal).run()).reasons;
  return reasons.length > 0 ? reasons.slice(0, MOST_REASONS) : undefined;
}
