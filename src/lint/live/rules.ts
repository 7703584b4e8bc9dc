// The rules that need an instance's catalogue.
import type { RuleSet, Severity } from "../rule.ts";
import { incompleteBlock, incompleteBlocks } from "../rules/incomplete-block.ts";
import { missingCallee } from "../rules/missing-callee.ts";
import { appMismatch } from "./app-mismatch.ts";
import type { Instance, LiveRule } from "./instance.ts";
import { notInstalled } from "./not-installed.ts";
import { typeMismatch } from "./type-mismatch.ts";
import { unknownAction } from "./unknown-action.ts";
import { unknownAsset } from "./unknown-asset.ts";
import { unknownCefField } from "./unknown-cef-field.ts";
import { unknownLabel } from "./unknown-label.ts";
import { unknownList } from "./unknown-list.ts";
import { unknownParameter } from "./unknown-parameter.ts";
import { unknownRole } from "./unknown-role.ts";
import { unknownSeverity } from "./unknown-severity.ts";
import { unknownStatus } from "./unknown-status.ts";
import { unknownUser } from "./unknown-user.ts";
import { unknownWorkbook } from "./unknown-workbook.ts";
import { unlistedOutput } from "./unlisted-output.ts";
import { unsetParameter } from "./unset-parameter.ts";
import { actionsWrittenIn } from "./written-actions.ts";

export const LIVE_RULES: readonly (readonly [LiveRule, Severity])[] = [
  [unknownAsset, "error"],
  [unknownAction, "error"],
  [unsetParameter, "error"],
  [notInstalled, "error"],
  [unknownList, "error"],
  [unknownRole, "error"],
  [unknownStatus, "error"],
  [unknownSeverity, "error"],
  [unknownWorkbook, "error"],
  [unknownParameter, "warning"],
  [unlistedOutput, "warning"],
  [typeMismatch, "warning"],
  [appMismatch, "warning"],
  [unknownLabel, "warning"],
  [unknownUser, "warning"],
  [unknownCefField, "warning"],
];

export function rulesFor(instance: Instance): RuleSet {
  const live = LIVE_RULES.map(([rule, severity]): RuleSet[number] => [
    {
      ...rule,
      check: (subject) => rule.check(subject, instance),
      *checkFiles({ playbook }, code) {
        if (playbook || !rule.checkClassic) return;
        for (const action of actionsWrittenIn(code)) yield* rule.checkClassic(action, instance);
      },
    },
    severity,
  ]);
  return [...live, ...fillingRules(instance), calleesMissingFrom(instance)];
}

/** `incomplete-block`, with the fixes that an instance makes possible. */
export function fillingRules(instance: Instance): RuleSet {
  const formOf = instance.formOf.bind(instance);
  return [
    [{ ...incompleteBlock, isRefinement: true, check: (subject) => incompleteBlocks(subject, formOf) }, "warning"],
  ];
}

/** `missing-callee`, but for what the instance has: a folder may hold only part of a repository. */
function calleesMissingFrom(instance: Instance): RuleSet[number] {
  return [
    {
      ...missingCallee,
      isRefinement: true,
      checkCalls: (sites, ...rest) =>
        missingCallee.checkCalls?.(
          sites.filter((site) => !instance.has(site)),
          ...rest,
        ) ?? [],
    },
    "error",
  ];
}
