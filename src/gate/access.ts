// Which operations exist for a caller. Listing and calling both ask here, so what is hidden is what is refused.
import type { Caller } from "./caller.ts";
import { changesOutside, EFFECTS, isLocal, MODES, type Mode, type OperationInfo } from "./operation-info.ts";

export interface Permissions {
  mode: Mode;
  files: "none" | "read" | "write";
  /** The operator's choice of toolsets and tools. It can never lift the mode. By default, everything. */
  isChosen?(operation: OperationInfo): boolean;
  /** The other server under whose names the tools are served. */
  names?: string;
  /** The reading tools that an agent may use without a broker. */
  agentReads?: string[];
  runsCodeOverHttp?: boolean;
  /** Whether a person's command on local files hides secrets too, as every other call does. */
  hidesSecretsIn?(operation: OperationInfo): boolean;
}

/** Modes do not limit a person's own commands. */
export const SHELL_PERMISSIONS: Permissions = { mode: "full", files: "write" };

const NEEDS_WORKSPACE = "writes files, which this server may not do. Its operator can allow that with --workspace DIR.";
const NEEDS_RUN_CODE =
  "runs playbook code, which this server may not do. Its operator can allow that with gate.run_code_over_http.";
export const USE_BROKER = "is a read, and an agent reads only through a broker (USE_TOOL_BROKER).";

export function modeOf(operation: OperationInfo): Mode {
  return MODES.findLast((mode) => mode === operation.mode || mode === EFFECTS[operation.effect]) ?? "full";
}

export function writesFiles(operation: OperationInfo): boolean {
  return operation.effect === "write-files" || operation.writesFiles === true;
}

export function isBeyondBrokers(operation: OperationInfo): boolean {
  return changesOutside(operation) || writesFiles(operation) || operation.forApprovers === true;
}

export function mayRead(
  { name }: Pick<OperationInfo, "name">,
  { agentReads = [] }: Permissions,
  { principal }: Caller,
): boolean {
  return principal !== "agent" || agentReads.includes(name);
}

export function mayRunCode({ runsCodeOverHttp = false }: Permissions, { channel }: Caller): boolean {
  return channel !== "http" || runsCodeOverHttp;
}

/** Why the operation does not exist for this caller, as the words that follow its name. */
export function whyUnavailable(operation: OperationInfo, permissions: Permissions, caller: Caller): string | undefined {
  if (!Object.hasOwn(EFFECTS, operation.effect)) return "declares no effect that the gate knows.";
  if (caller.channel === "shell") return undefined;
  const { mode, files, isChosen } = permissions;
  const isText = operation.effect === "compute" && (operation.prompt || operation.resource !== undefined);

  if (operation.shellOnly) return "is only for a person at a shell.";
  if (operation.forApprovers && caller.principal !== "human") return "is only for a person with a human token.";
  if (MODES.indexOf(modeOf(operation)) > MODES.indexOf(mode))
    return `needs --mode ${modeOf(operation)}, and this server runs in ${mode}. Only its operator can change that.`;
  if (writesFiles(operation) && files !== "write") return NEEDS_WORKSPACE;
  if (operation.effect === "run-code" && !mayRunCode(permissions, caller)) return NEEDS_RUN_CODE;
  const readsFiles = operation.effect === "read-files" || operation.effect === "run-code";
  if (readsFiles && files === "none") return "reads files, and this server serves none.";
  if (isChosen?.(operation) === false)
    return `is not switched on. The server's operator can add --toolsets ${operation.toolset}, or --enable ${operation.name}.`;
  if (caller.tools?.includes(operation.name) === false && !isText) return "is not among this token's tools.";
  if (caller.principal === "broker" && isBeyondBrokers(operation)) return "writes, and a broker only reads.";
  const reads = operation.effect === "read" || readsFiles;
  if (reads && !mayRead(operation, permissions, caller)) return USE_BROKER;
  return undefined;
}

/** The fields that do not exist for this caller, each with the words that say why. */
export function hiddenFields(operation: OperationInfo, permissions: Permissions, caller: Caller): Map<string, string> {
  const hidden = new Map<string, string>();
  if (caller.channel === "shell") return hidden;
  for (const field of operation.shellFields ?? []) hidden.set(field, "is only for a person at a shell.");
  if (!mayRunCode(permissions, caller))
    for (const field of operation.runningFields ?? []) hidden.set(field, NEEDS_RUN_CODE);
  if (permissions.files === "write" && caller.principal !== "broker") return hidden;
  for (const field of operation.writingFields ?? []) hidden.set(field, NEEDS_WORKSPACE);
  return hidden;
}

/** `soar-cases` is also chosen by `soar`, and by `all`. */
export function namesOfToolset({ toolset }: OperationInfo): string[] {
  return ["all", toolset.split("-")[0] as string, toolset];
}

/**
 * The operator's switches as one test. A tool that is named beats its toolset, and off beats on.
 * `isAlsoDefault` widens the short list, unless that was asked for by name.
 */
export function toolFilterOf(
  { toolsets, enable = [], disable = [] }: { toolsets?: string[]; enable?: string[]; disable?: string[] },
  isAlsoDefault: (operation: OperationInfo) => boolean = () => false,
): (operation: OperationInfo) => boolean {
  return (operation) => {
    if (disable.includes(operation.name)) return false;
    if (enable.includes(operation.name) || namesOfToolset(operation).some((name) => toolsets?.includes(name)))
      return true;
    if (toolsets && !toolsets.includes("default")) return false;
    const costsNoTool = operation.prompt === true || operation.resource !== undefined;
    return (operation.byDefault ?? (isLocal(operation) || costsNoTool)) || (!toolsets && isAlsoDefault(operation));
  };
}

/** Whether this caller can change nothing with it, neither outside nor in files. */
export function isReadOnly(operation: OperationInfo, permissions: Permissions, caller: Caller): boolean {
  const hidden = hiddenFields(operation, permissions, caller);
  const mayWriteFiles = writesFiles(operation) || operation.writingFields?.some((field) => !hidden.has(field));
  return !changesOutside(operation) && !mayWriteFiles;
}
