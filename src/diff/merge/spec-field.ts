// Conflicts name fields as specs and `edit` do, since few people know the names that SOAR stores.
import { API_FORMS } from "../../playbook/phantom/forms.ts";

/** The first step of a stored path, and its name in a spec. */
export const SPEC_FIELDS: Record<string, string> = {
  actionType: "action_type",
  approver: "user",
  conditions: "branches",
  connector: "app",
  connectorConfigs: "asset",
  connectorId: "app_id",
  customCode: "function_code",
  customFunction: "function",
  customName: "label",
  delayTime: "delay",
  draft_mode: "draft",
  globalCustomCode: "global_code",
  input_spec: "inputs",
  inputParameters: "inputs",
  joinCustomCode: "join_code",
  nestedNodeChildren: "sent_by",
  notRequiredJoins: "optional",
  output_spec: "outputs",
  outputVariables: "outputs",
  playbook_trigger: "trigger",
  playbookName: "playbook",
  playbookRepo: "repo_id",
  playbookRepoName: "playbook",
  playbookType: "playbook_type",
  python_version: "python",
  refreshNotableData: "refresh",
  requiredParameters: "required",
  responses: "questions",
  responseTime: "minutes",
  synchronous: "wait",
  userCode: "code",
};

const DEEPER: [RegExp, string][] = [
  [/^(branches\.\d+)\.(comparisons|logic)/, "$1.if"],
  [/^(branches\.\d+)\.customName$/, "$1.name"],
  [/^(questions\.\d+)\.responsePrompt$/, "$1.ask"],
  [/^(questions\.\d+)\.response(Type|Options)/, "$1.answer"],
  [/^inputs\.(.*)\.datapaths$/s, "inputs.$1"],
  [/^outputs\.(.*)\.datapaths$/s, "outputs.$1.from"],
];

/** `field` is a dotted path in a block or a playbook. One that a spec would write stays as it is. */
export function specField(field: string, isOfPlaybook: boolean): string {
  const [first = "", ...rest] = field.replace(/^((coa|data|advanced)\.)+/, "").split(".");
  if (first === "values")
    return (API_FORMS.has(rest[0] ?? "") ? ["calls", ...rest] : ["inputs", ...rest.slice(1)]).join(".");
  const ofPlaybook: Record<string, string> = isOfPlaybook ? { customCode: "file_code", playbook_type: "type" } : {};
  const names = { ...SPEC_FIELDS, ...ofPlaybook };
  const path = [Object.hasOwn(names, first) ? names[first] : first, ...rest].join(".");
  return DEEPER.reduce((renamed, [pattern, name]) => renamed.replace(pattern, name), path);
}

/** A conflict's id, however its field was spelt. */
export function conflictId(id: string): string {
  const [, subject, field] = /^([^.]+)\.(.+)$/s.exec(id) ?? [];
  return subject && field ? `${subject}.${specField(field, subject === "playbook")}` : id;
}
