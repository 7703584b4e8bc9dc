// Rules do not choose their own severity; a preset does.

import { LIVE_RULES } from "./live/rules.ts";
import type { Rule, RuleSet } from "./rule.ts";
import { assetName } from "./rules/asset-name.ts";
import { automationLabel } from "./rules/automation-label.ts";
import { backspaceInPattern } from "./rules/backspace-in-pattern.ts";
import { badWaiver } from "./rules/bad-waiver.ts";
import { blockName } from "./rules/block-name.ts";
import { blockNote } from "./rules/block-note.ts";
import { booleanAsText } from "./rules/boolean-as-text.ts";
import { bypassedFilter } from "./rules/bypassed-filter.ts";
import { categoryCase } from "./rules/category-case.ts";
import { codeMismatch } from "./rules/code-mismatch.ts";
import { conditionLabel } from "./rules/condition-label.ts";
import { constantTest } from "./rules/constant-test.ts";
import { cycle } from "./rules/cycle.ts";
import { danglingEdge } from "./rules/dangling-edge.ts";
import { deadEnd } from "./rules/dead-end.ts";
import { decisionAsFilter } from "./rules/decision-as-filter.ts";
import { defaultName } from "./rules/default-name.ts";
import { discardedResult } from "./rules/discarded-result.ts";
import { drift } from "./rules/drift.ts";
import { driftUnknown } from "./rules/drift-unknown.ts";
import { duplicateBranch } from "./rules/duplicate-branch.ts";
import { duplicateEdge } from "./rules/duplicate-edge.ts";
import { duplicateName } from "./rules/duplicate-name.ts";
import { emptyField } from "./rules/empty-field.ts";
import { emptyRecipient } from "./rules/empty-recipient.ts";
import { fractionAsIndex } from "./rules/fraction-as-index.ts";
import { functionSignature } from "./rules/function-signature.ts";
import { globalCode } from "./rules/global-code.ts";
import { impossibleBranch } from "./rules/impossible-branch.ts";
import { incompleteBlock } from "./rules/incomplete-block.ts";
import { inputTags } from "./rules/input-tags.ts";
import { joinBehindFilter } from "./rules/join-behind-filter.ts";
import { joinNeverOpens } from "./rules/join-never-opens.ts";
import { joinedWildcard } from "./rules/joined-wildcard.ts";
import { listAsText } from "./rules/list-as-text.ts";
import { malformedDatapath } from "./rules/malformed-datapath.ts";
import { misalignedRows } from "./rules/misaligned-rows.ts";
import { missingArgument } from "./rules/missing-argument.ts";
import { missingCallee } from "./rules/missing-callee.ts";
import { missingHalf } from "./rules/missing-half.ts";
import { missingVersion } from "./rules/missing-version.ts";
import { misspeltOutput } from "./rules/misspelt-output.ts";
import { mistakenForContainer } from "./rules/mistaken-for-container.ts";
import { notUpstream } from "./rules/not-upstream.ts";
import { otherCondition } from "./rules/other-condition.ts";
import { playbookDescription } from "./rules/playbook-description.ts";
import { playbookName } from "./rules/playbook-name.ts";
import { playbookNotes } from "./rules/playbook-notes.ts";
import { printsNone } from "./rules/prints-none.ts";
import { privatePrefix } from "./rules/private-prefix.ts";
import { python313 } from "./rules/python-3-13.ts";
import { pythonSyntax } from "./rules/python-syntax.ts";
import { recursion } from "./rules/recursion.ts";
import { repositoryMismatch } from "./rules/repository-mismatch.ts";
import { repositoryPrefix } from "./rules/repository-prefix.ts";
import { runsTwice } from "./rules/runs-twice.ts";
import { scopeMismatch } from "./rules/scope-mismatch.ts";
import { secret } from "./rules/secret.ts";
import { startAndEnd } from "./rules/start-and-end.ts";
import { startEndCode } from "./rules/start-end-code.ts";
import { takenOverCode } from "./rules/taken-over-code.ts";
import { templateBrace } from "./rules/template-brace.ts";
import { templateSlot } from "./rules/template-slot.ts";
import { tooManyBlocks } from "./rules/too-many-blocks.ts";
import { unawaitedChild } from "./rules/unawaited-child.ts";
import { undeclaredInput } from "./rules/undeclared-input.ts";
import { undefinedName } from "./rules/undefined-name.ts";
import { unescapedData } from "./rules/unescaped-data.ts";
import { unfilteredSource } from "./rules/unfiltered-source.ts";
import { unknownAnswer } from "./rules/unknown-answer.ts";
import { unknownApi } from "./rules/unknown-api.ts";
import { unknownBlock } from "./rules/unknown-block.ts";
import { unknownBranch } from "./rules/unknown-branch.ts";
import { unknownCondition } from "./rules/unknown-condition.ts";
import { unknownInput } from "./rules/unknown-input.ts";
import { unknownOutput } from "./rules/unknown-output.ts";
import { unknownRoot } from "./rules/unknown-root.ts";
import { unknownWait } from "./rules/unknown-wait.ts";
import { unquotedFilter } from "./rules/unquoted-filter.ts";
import { unreachableBlock } from "./rules/unreachable-block.ts";
import { unreturnedOutput } from "./rules/unreturned-output.ts";
import { unsafeText } from "./rules/unsafe-text.ts";
import { unsentParameters } from "./rules/unsent-parameters.ts";
import { unsetOutput } from "./rules/unset-output.ts";
import { unsoundSpl } from "./rules/unsound-spl.ts";
import { untestedPrompt } from "./rules/untested-prompt.ts";
import { unusedParameter } from "./rules/unused-parameter.ts";
import { wrongForm } from "./rules/wrong-form.ts";
import { RUN_RULES } from "./run-rules.ts";

export const RECOMMENDED: RuleSet = [
  // Files
  [missingHalf, "error"],
  [missingVersion, "error"],
  [drift, "error"],
  [driftUnknown, "warning"],
  [unsafeText, "error"],
  [badWaiver, "error"],

  // Graph
  [startAndEnd, "error"],
  [danglingEdge, "error"],
  [duplicateEdge, "warning"],
  [unknownBranch, "error"],
  [unreachableBlock, "warning"],
  [deadEnd, "warning"],
  [cycle, "error"],
  [duplicateName, "error"],
  [emptyField, "error"],
  [incompleteBlock, "warning"],
  [duplicateBranch, "error"],
  [impossibleBranch, "warning"],
  [templateSlot, "error"],
  [templateBrace, "warning"],
  [unusedParameter, "notice"],
  [joinNeverOpens, "error"],
  [joinBehindFilter, "warning"],
  [runsTwice, "warning"],

  // Datapaths
  [malformedDatapath, "error"],
  [unknownRoot, "notice"],
  [unknownBlock, "error"],
  [notUpstream, "error"],
  [wrongForm, "error"],
  [mistakenForContainer, "error"],
  [undeclaredInput, "error"],
  [unknownOutput, "error"],
  [unknownCondition, "error"],
  [otherCondition, "warning"],
  [unfilteredSource, "warning"],
  [unknownAnswer, "error"],

  // Across files
  [missingCallee, "error"],
  [unknownInput, "error"],
  [unawaitedChild, "warning"],
  [recursion, "error"],
  [repositoryMismatch, "warning"],
  [privatePrefix, "warning"],
  [functionSignature, "warning"],
  [listAsText, "warning"],
  [booleanAsText, "warning"],
  [unreturnedOutput, "warning"],

  // Risky logic
  [decisionAsFilter, "warning"],
  [bypassedFilter, "warning"],
  [untestedPrompt, "warning"],
  [emptyRecipient, "warning"],
  [scopeMismatch, "warning"],
  [joinedWildcard, "warning"],
  [printsNone, "warning"],
  [unescapedData, "warning"],
  [unsoundSpl, "error"],

  // Code and secrets
  [pythonSyntax, "error"],
  [codeMismatch, "warning"],
  [unknownWait, "error"],
  [undefinedName, "error"],
  [missingArgument, "error"],
  [unknownApi, "warning"],
  [unsetOutput, "warning"],
  [misspeltOutput, "warning"],
  [backspaceInPattern, "warning"],
  [discardedResult, "warning"],
  [constantTest, "warning"],
  [fractionAsIndex, "warning"],
  [misalignedRows, "warning"],
  [unquotedFilter, "warning"],
  [unsentParameters, "warning"],
  [python313, "warning"],
  [secret, "error"],
];

/** What Splunk asks of submissions to its community repository. */
const CONVENTIONS: Rule[] = [
  playbookName,
  categoryCase,
  playbookDescription,
  playbookNotes,
  tooManyBlocks,
  blockName,
  blockNote,
  startEndCode,
  conditionLabel,
  assetName,
  repositoryPrefix,
  automationLabel,
  inputTags,
  globalCode,
  takenOverCode,
];

export const PRESET_NAMES = ["recommended", "splunk-community"] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

export const PRESETS: Record<PresetName, RuleSet> = {
  recommended: RECOMMENDED,
  "splunk-community": [...RECOMMENDED, ...CONVENTIONS.map((rule) => [rule, "error"] as const)],
};

/** Every rule that needs no instance, those in no preset included. */
export const RULES: Rule[] = [...RECOMMENDED.map(([rule]) => rule), ...CONVENTIONS, defaultName];

/** Every rule that a config, a waiver or a report can name. */
export const BUILT_IN: Pick<Rule, "name" | "summary" | "why" | "options">[] = [
  ...RULES,
  ...LIVE_RULES.map(([rule]) => rule),
  ...RUN_RULES.map(([rule]) => rule),
];
