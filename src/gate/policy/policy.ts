// The policy file. Every key is optional, and a table adds to the default one.
import { join } from "node:path";
import * as z from "zod";
import { needsValue, wordAsMeant } from "../../platform/as-meant.ts";
import { homeFolder, readYaml } from "../../platform/config-files.ts";
import { describeError, InputError, RefusedError } from "../../platform/errors.ts";
import { didYouMean } from "../../platform/text.ts";
import { ACTS } from "../facts.ts";
import type { Host } from "../host.ts";
import { changesOutside } from "../operation-info.ts";
import { fileStamp } from "../store.ts";

/** Mildest first. */
export const APPROVAL_LEVELS = ["ALLOW", "APPROVE_1CLICK", "APPROVE_2PERSON", "DENY"] as const;
export type ApprovalLevel = (typeof APPROVAL_LEVELS)[number];

const IRREVERSIBLE = [
  "Containment",
  "Isolation",
  "Process Termination",
  "Account Locking",
  "Disable Account",
  "DNS Denylisting",
  "Executable Denylisting",
  "File Eviction",
];

const CATEGORIES = {
  ...atLevel("ALLOW", [
    "Enrichment",
    "Identifier Reputation Analysis",
    "Identifier Activity Analysis",
    "Attribute Lookup",
    "Dynamic Analysis",
    "Related Tickets Search",
    "Message Restoration",
    "Search and Restore",
    "File Restore",
  ]),
  ...atLevel("APPROVE_1CLICK", [
    "Message Eviction",
    "Search and Purge",
    "Account Unlocking",
    "Enable Account",
    "File Collection",
    "Network Restore",
  ]),
  ...atLevel("APPROVE_2PERSON", [...IRREVERSIBLE, "Response"]),
};

const KINDS = {
  ...atLevel("ALLOW", ["investigate", "test"]),
  ...atLevel("APPROVE_1CLICK", ["generic", "correct", "ingest"]),
  ...atLevel("APPROVE_2PERSON", ["contain"]),
};

const ACT_LEVELS = {
  ...atLevel("ALLOW", ["run-playbook", "run-action"]),
  ...atLevel("APPROVE_1CLICK", ["import", "activate", "delete"]),
  ...atLevel("APPROVE_2PERSON", ["role", "raw"]),
};

const ASSETS = {
  domain_controller: [
    ...Array.from({ length: 10 }, (_, digit) => `dc${digit}`),
    "domaincontroller",
    "domain controller",
    "-dc-",
    ".dc.",
  ],
  crown_jewel: ["crown", "hsm", "vault", "ca-root"],
  prod_db: ["prod-db", "proddb", "prod_db", "prd-sql", "prod-sql"],
  ot: ["scada", "-plc", "plc-", "-ot-", "ics-", "historian"],
};

const IDENTITIES = {
  executive: ["ceo", "cfo", "cto", "ciso", "coo", "president"],
  admin: ["administrator", "domain admin", "domain admins", "-adm", "adm-"],
  service_account: ["svc_", "svc-", "service_account", "sa_", "-svc"],
};

function atLevel(level: ApprovalLevel, names: string[]): Record<string, ApprovalLevel> {
  return Object.fromEntries(names.map((name) => [name, level]));
}

// A default can be milder than what was about to be typed, so only a table or a list may be left empty.
const level = needsValue(z.enum(APPROVAL_LEVELS));
const share = needsValue(z.number().min(0).max(1));
const score = needsValue(z.number());
const flag = needsValue(z.boolean());
const kind = z.string().overwrite((typed) => String(wordAsMeant(typed, Object.keys(KINDS))));

function table<Value>(defaults: Record<string, Value>, value: z.ZodType<Value>, key: z.ZodType<string> = z.string()) {
  return z
    .partialRecord(key, value)
    .prefault({})
    .transform((own) => new Map(Object.entries({ ...defaults, ...own }) as [string, Value][]));
}

const schema = z.strictObject({
  version: z.literal(1),
  default_gate: level.default("APPROVE_2PERSON"),
  acts: table(ACT_LEVELS, level, z.enum(ACTS)),
  categories: table(CATEGORIES, level),
  kinds: table(KINDS, level, kind),
  tools: table({}, level),
  irreversible: z
    .strictObject({
      categories: z.array(z.string()).default(IRREVERSIBLE),
      kinds: z.array(kind).default(["contain"]),
    })
    .prefault({}),
  risk: z
    .strictObject({
      criticality: share.default(0.5),
      irreversible: share.default(0.3),
      doubt: share.default(0.2),
      one_approval: score.default(0.34),
      two_approvals: score.default(0.67),
    })
    .prefault({}),
  targets: z
    .strictObject({
      gate: level.default("APPROVE_2PERSON"),
      assets: table(ASSETS, z.array(z.string().min(1))),
      identities: table(IDENTITIES, z.array(z.string().min(1))),
    })
    .prefault({}),
  confirm_writes: flag.default(false),
  hold_shell: flag.default(false),
  approval_minutes: needsValue(z.number().positive().max(1440)).default(10),
});

/** `file` is absent for the defaults. */
export type Policy = z.output<typeof schema> & { file?: string };

export function policyOf(values: Omit<z.input<typeof schema>, "version"> = {}): Policy {
  return schema.parse({ version: 1, ...values });
}

/** Read again whenever it changes, so that an edit takes effect on the next call. */
export class PolicyFile {
  readonly path: string;
  private loaded?: { stamp?: string; policy: Policy };

  constructor(
    private readonly named?: string,
    private readonly host?: Host,
  ) {
    this.path = named ?? join(homeFolder(), "policy.yaml");
  }

  async read(): Promise<Policy> {
    try {
      const stamp = fileStamp(this.path);
      if (!this.loaded || this.loaded.stamp !== stamp) {
        // A file that was named, or has been there, must not give way to milder defaults by vanishing.
        const isExpected = stamp ?? this.named ?? this.loaded?.policy.file;
        this.loaded = {
          stamp,
          policy: isExpected ? await this.parse() : policyOf(),
        };
      }
      return this.loaded.policy;
    } catch (error) {
      throw new RefusedError(
        `The policy cannot be read, so every write is refused until it is fixed. ${describeError(error)}`,
      );
    }
  }

  /** An approval level under a name that no writing tool has would protect nothing, and nobody would notice. */
  private async parse(): Promise<Policy> {
    const policy = await readYaml(this.path, schema);
    if (policy.tools.size > 0 && this.host) {
      const known = (await this.host.operations()).filter(changesOutside).map(({ name }) => name);
      const unknown = [...policy.tools.keys()].find((name) => !known.includes(name));
      if (unknown !== undefined) {
        const hint = didYouMean(unknown, known) || " To hide a tool that reads, use gate.disable.";
        throw new InputError(`${this.path}: tools: no tool that writes is called "${unknown}".${hint}`);
      }
    }
    return { ...policy, file: this.path };
  }
}
