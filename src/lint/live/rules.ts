// The rules that need an instance's catalogue.
import type { RuleSet, Severity } from "../rule.ts";
import type { Instance, LiveRule } from "./instance.ts";
import { notInstalled } from "./not-installed.ts";
import { typeMismatch } from "./type-mismatch.ts";
import { unknownAction } from "./unknown-action.ts";
import { unknownAsset } from "./unknown-asset.ts";
import { unknownLabel } from "./unknown-label.ts";
import { unknownList } from "./unknown-list.ts";
import { unknownParameter } from "./unknown-parameter.ts";
import { unlistedOutput } from "./unlisted-output.ts";
import { unsetParameter } from "./unset-parameter.ts";

export const LIVE_RULES: readonly (readonly [LiveRule, Severity])[] = [
  [unknownAsset, "error"],
  [unknownAction, "error"],
  [unsetParameter, "error"],
  [notInstalled, "error"],
  [unknownList, "error"],
  [unknownParameter, "warning"],
  [unlistedOutput, "warning"],
  [typeMismatch, "warning"],
  [unknownLabel, "warning"],
];

export function rulesFor(instance: Instance): RuleSet {
  return LIVE_RULES.map(([rule, severity]) => [
    { ...rule, check: (subject) => rule.check(subject, instance) },
    severity,
  ]);
}
