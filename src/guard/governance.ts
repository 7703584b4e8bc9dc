// The gate's approvals, audit log, alerts and redaction, set up from the guard's policy.
import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { Governance } from "../gate/governance.ts";
import { noteGuard } from "../gate/guards.ts";
import { gateSettings } from "../gate/settings.ts";
import { settingPath, type Variables } from "../platform/config-files.ts";
import { describeError, InputError } from "../platform/errors.ts";
import { moveFile } from "../platform/files.ts";
import type { GuardPolicy } from "../splunk/guard-policy.ts";

const OWN_SECRETS = /^(GUARD_)?SPLUNK_(TOKEN|MCP_TOKEN|PASSWORD)$/;

export function governanceFor({ approval, audit }: GuardPolicy, variables: Variables, warn: (text: string) => void) {
  const hecToken = variables[audit.hec_token_env];
  if (audit.hec_url && !hecToken)
    throw new InputError(`audit.hec_url is set, so set ${audit.hec_token_env} to its token.`);
  const settings = gateSettings({
    approvals_dir: settingPath(".", variables.GUARD_APPROVAL_DIR || approval.dir),
    approval_channel: approval.mode,
    approval_wait_seconds: approval.timeout_seconds,
    audit_file: settingPath(".", variables.GUARD_AUDIT_PATH || audit.path),
    alert_denials: audit.alert_on_denied ? audit.denied_threshold : 0,
    alert_seconds: audit.window_seconds,
    hec_url: audit.hec_url,
    hec_token: hecToken,
    hec_index: audit.hec_index,
    hec_ca_file: audit.hec_ca_bundle && settingPath(".", audit.hec_ca_bundle),
    hec_verify_tls: audit.hec_verify_tls,
    redact_keys: audit.redact_arg_keys,
    redact_cards: true,
  });
  setAsideUnchainedLog(settings.audit_file, warn);
  try {
    noteGuard(settings);
  } catch (error) {
    // A container's home folder may be read-only.
    warn(`To see this guard's calls, \`approval\` needs --dir and \`audit\` needs --file. ${describeError(error)}`);
  }
  const governance = new Governance({ settings, warn });
  for (const [name, value] of Object.entries(variables))
    if (value && OWN_SECRETS.test(name)) governance.config.secrets.add(value);
  return governance;
}

/** splunk-mcp-guard's records have no hashes, so a chain that followed them could never be verified. */
function setAsideUnchainedLog(path: string, warn: (text: string) => void): void {
  if (!existsSync(path)) return;
  const start = Buffer.alloc(64);
  const file = openSync(path, "r");
  readSync(file, start);
  closeSync(file);
  if (!/^\{"(?!version")\w+":/.test(start.toString())) return;
  const aside = `${path}.unchained-${Date.now()}`;
  moveFile(path, aside);
  warn(`${path} held records in an earlier format. They are now in ${aside}.`);
}
