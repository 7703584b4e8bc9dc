// Held calls. Each is a folder in which files are only ever added, so no lock is needed and a kill at any step leaves it
// whole: `request.json`, one `approved-*.json` for each person, `rejected.json`, and `spent.json`, which only one process can create.
import { randomBytes } from "node:crypto";
import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { errorCode, InputError, RefusedError } from "../../platform/errors.ts";
import { PRINCIPALS } from "../caller.ts";
import { OWNER_ONLY, readStored, sha256, storedText, writeStored } from "../store.ts";
import { statusOf, Tokens } from "../tokens.ts";

const data = z.record(z.string(), z.unknown());
const requestSchema = z.object({
  id: z.string(),
  /** A hash of the caller, the tool, the exact arguments, the revision and all that the approver is shown. */
  binding: z.string(),
  requester: z.object({
    channel: z.enum(["shell", "stdio", "http"]),
    id: z.string(),
    principal: z.enum(PRINCIPALS).optional(),
    person: z.string().optional(),
    agent: z.string().optional(),
  }),
  tool: z.string(),
  destination: z.string().optional(),
  /** Redacted, like the preview and the reasons. */
  arguments: data,
  preview: z.array(z.string()),
  reasons: z.array(z.string()),
  /** Those of the records that it touches or, if none is known, the requester's. Absent, it may touch any. */
  labels: z.array(z.string()).optional(),
  needed: z.number(),
  created: z.iso.datetime(),
  expires: z.iso.datetime(),
  /** Where a Policy Manager keeps the approvals: what it was asked, and the call to make once it agrees. */
  remote: z
    .object({
      question: data,
      call: data,
      /** The approvals that must be given here, where the gate wants more people than the service does. */
      signatures: z.number(),
    })
    .optional(),
});
/** `token` is null for an account's approval. The first release stored none, so there it may have been either. */
const signature = z.object({ person: z.string(), token: z.string().nullish() });

export type HoldRequest = z.output<typeof requestSchema>;
export const HOLD_STATUSES = ["pending", "approved", "rejected", "expired", "used"] as const;
export type HoldStatus = (typeof HOLD_STATUSES)[number];
export type Hold = HoldRequest & {
  status: HoldStatus;
  approvers: string[];
  /** Those whose approvals count no more, since their tokens were revoked or have expired. */
  lapsed: string[];
};

export interface Approver {
  person: string;
  /** The id of the token that gives the name. An account's name may be anyone's, or a second name of a token's holder. */
  token?: string;
}

const CLOSED = {
  approved: "The call has all its approvals, and waits for its requester to repeat it.",
  rejected: "The call was rejected by a person. Do not ask again.",
  expired: "The approval has expired. A new call needs a new approval.",
  used: "The approval has been used. A new call needs a new approval.",
};

const KEPT_MS = 48 * 3_600_000;
const HOLD_FOLDER = /^[0-9a-f]{16}-[0-9a-f]{16}$/;

/** What the audit log calls an approval. It cannot be used to approve or redeem. */
export function referenceOf(id: string): string {
  return sha256(id).slice(0, 16);
}

export function newApprovalId(): string {
  return `apr_${randomBytes(8).toString("hex")}`;
}

export function isSamePerson(a: string, b: string | undefined): boolean {
  return personKey(a) === personKey(b ?? "");
}

function personKey(name: string): string {
  return name.normalize("NFKC").trim().toLowerCase();
}

export class Approvals {
  constructor(
    readonly folder: string,
    private readonly tokens = new Tokens(),
  ) {}

  create(request: HoldRequest): Hold {
    this.prune();
    writeStored(join(this.folderOf(request), "request.json"), request);
    return this.refresh(request);
  }

  /** Newest first. */
  list(matches: (name: string) => boolean = () => true): Hold[] {
    const holds = this.names()
      .filter(matches)
      .flatMap((name) => {
        const request = readStored(join(this.folder, name, "request.json"), requestSchema);
        return request ? this.refresh(request) : [];
      });
    return holds.sort((a, b) => b.created.localeCompare(a.created));
  }

  has(id: string): boolean {
    const suffix = referenceOf(id);
    return this.names().some((name) => name.endsWith(suffix));
  }

  get(id: string): Hold {
    const suffix = referenceOf(id);
    const [hold] = this.list((name) => name.endsWith(suffix));
    if (!hold) throw unknownApproval();
    return hold;
  }

  /** The hold that still speaks for this very call. A rejection does until it expires. */
  find(binding: string): Hold | undefined {
    const holds = this.list((name) => name.startsWith(binding.slice(0, 16))).filter(
      (hold) => hold.binding === binding && hold.status !== "used" && Date.parse(hold.expires) > Date.now(),
    );
    return (
      holds.find(({ status }) => status === "rejected") ??
      holds.find(({ status }) => status === "approved") ??
      holds.at(-1)
    );
  }

  refresh(request: HoldRequest): Hold {
    const folder = this.folderOf(request);
    const files = readdirSync(folder);
    const signatures = files
      .filter((name) => name.startsWith("approved-"))
      .flatMap((name) => readStored(join(folder, name), signature) ?? []);
    const counts = (signed: z.output<typeof signature>) =>
      files.includes("spent.json") || this.stillCounts(signed, request);
    const everyone = signatures.map(({ person }) => person);
    const approvers = signatures.filter(counts).map(({ person }) => person);
    const lapsed = everyone.filter((person) => !approvers.includes(person));
    const statuses: [HoldStatus, boolean][] = [
      ["used", files.includes("spent.json")],
      ["rejected", files.includes("rejected.json")],
      ["expired", Date.parse(request.expires) <= Date.now()],
      ["approved", approvers.length >= request.needed],
    ];
    return { ...request, approvers, lapsed, status: statuses.find(([, holds]) => holds)?.[0] ?? "pending" };
  }

  /** One person's approvals share a file, so they count once. */
  approve(hold: HoldRequest, approver: Approver): Hold {
    return this.add(hold, `approved-${referenceOf(personKey(approver.person))}.json`, approver);
  }

  reject(hold: HoldRequest, approver: Approver): Hold {
    return this.add(hold, "rejected.json", approver);
  }

  /** Returns for exactly one of all who try, and only once that is on the disk. */
  spend(hold: HoldRequest): void {
    try {
      const content = storedText({ at: new Date().toISOString() });
      writeFileSync(join(this.folderOf(hold), "spent.json"), content, { flag: "wx", mode: OWNER_ONLY, flush: true });
    } catch (error) {
      throw errorCode(error) === "EEXIST" ? closedApproval("used") : error;
    }
  }

  private stillCounts({ person, token }: z.output<typeof signature>, { needed }: HoldRequest): boolean {
    if (token === null) return true;
    const own = this.tokens
      .list()
      .filter(({ id, principal, user }) =>
        token ? id === token : principal === "human" && isSamePerson(person, user),
      );
    // Whoever never held a token approved with an account, which only a call for one person takes.
    return own.some((one) => statusOf(one) === "active") || (!token && own.length === 0 && needed === 1);
  }

  private add(hold: HoldRequest, name: string, { person, token }: Approver): Hold {
    writeStored(join(this.folderOf(hold), name), { person, token: token ?? null, at: new Date().toISOString() });
    return this.refresh(hold);
  }

  private folderOf({ binding, id }: HoldRequest): string {
    return join(this.folder, `${binding.slice(0, 16)}-${referenceOf(id)}`);
  }

  private names(): string[] {
    return statSync(this.folder, { throwIfNoEntry: false })
      ? readdirSync(this.folder).filter((name) => HOLD_FOLDER.test(name))
      : [];
  }

  private prune(): void {
    for (const folder of this.names().map((name) => join(this.folder, name))) {
      const changed = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (Date.now() - changed > KEPT_MS) rmSync(folder, { recursive: true, force: true });
    }
  }
}

/** A Policy Manager knows nothing of tokens, so once an approval has lapsed only those given here count. */
export function lacksSignatures({ approvers, lapsed, needed, remote }: Hold): boolean {
  return approvers.length < (lapsed.length > 0 ? needed : (remote?.signatures ?? 0));
}

export function unknownApproval(): InputError {
  return new InputError("There is no such approval. At a shell, `soarctl approval list` shows those that wait.");
}

export function closedApproval(status: keyof typeof CLOSED): RefusedError {
  return new RefusedError(CLOSED[status]);
}

/** All that an approver is shown. */
export function holdLines(hold: Omit<HoldRequest, "binding">): string[] {
  const { requester } = hold;
  const name = requester.agent ?? requester.person;
  const indented = (text: string) => text.split("\n").map((line) => `  ${line}`);
  return [
    `${name ? `${name} (${requester.id})` : `The ${requester.id}`} asks to call ${hold.tool}${hold.destination ? ` on ${hold.destination}` : ""}.`,
    ...hold.preview.flatMap(indented),
    "Arguments:",
    ...Object.entries(hold.arguments).flatMap(([field, value]) => indented(`${field}: ${JSON.stringify(value)}`)),
    "Held because:",
    ...hold.reasons.flatMap(indented),
  ];
}
