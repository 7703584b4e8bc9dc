// The state that a process's calls share: settings, policy, tokens, approvals and the audit log.

import { type NamePatterns, namePatterns } from "../languages/secrets/names.ts";
import { Config } from "../platform/config.ts";
import { Approvals } from "./approval/approvals.ts";
import { Audit } from "./audit/audit.ts";
import type { Host } from "./host.ts";
import { PolicyFile } from "./policy/policy.ts";
import { PolicyManager } from "./policy-manager/client.ts";
import { Evidence } from "./policy-manager/evidence.ts";
import { Redactor } from "./redact.ts";
import type { GateSettings } from "./settings.ts";
import { Tokens } from "./tokens.ts";

export interface GovernanceOptions {
  settings: GateSettings;
  /** Tells the operator, on stderr. */
  warn(text: string): void;
  /** A proxy has neither of these. */
  config?: Config;
  host?: Host;
}

export class Governance {
  readonly settings: GateSettings;
  readonly config: Config;
  readonly host?: Host;
  readonly warn: (text: string) => void;
  readonly audit: Audit;
  readonly approvals: Approvals;
  readonly policy: PolicyFile;
  /** There whenever `policy_mode` is set. With a mode that it does not know, it refuses everything. */
  readonly policyManager?: PolicyManager;
  readonly tokens = new Tokens();
  readonly evidence = new Evidence();
  private readonly secretNames: NamePatterns;

  constructor({ settings, warn, config = new Config({ variables: [], files: [] }), host }: GovernanceOptions) {
    this.settings = settings;
    this.config = config;
    this.host = host;
    this.warn = warn;
    this.secretNames = namePatterns(settings.redact_keys);
    this.audit = new Audit(settings, warn);
    this.approvals = new Approvals(settings.approvals_dir, this.tokens);
    this.policy = new PolicyFile(settings.policy_file, host);
    this.policyManager = settings.policy_mode === "" ? undefined : new PolicyManager(settings);
  }

  /** Hides what looks secret, the configured credentials, and the given ones. */
  redactor(secrets: string[] = []): Redactor {
    const { redact_cards: cards, hec_token } = this.settings;
    return new Redactor({
      secrets: [this.config.secrets, hec_token ? [hec_token, ...secrets] : secrets],
      names: this.secretNames,
      cards,
    });
  }
}
