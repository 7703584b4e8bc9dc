// Tokens for the HTTP server. Only a hash of each is stored, and a token's own credential only under a key kept elsewhere.
import { createCipheriv, createDecipheriv, hkdfSync, randomBytes, timingSafeEqual } from "node:crypto";
import { join } from "node:path";
import * as z from "zod";
import { homeFolder } from "../platform/config-files.ts";
import { InputError, RefusedError } from "../platform/errors.ts";
import { FileLock } from "../platform/lock.ts";
import { type Caller, PRINCIPALS } from "./caller.ts";
import { fileStamp, readStored, sha256, writeStored } from "./store.ts";

const time = z.iso.datetime({ offset: true });
const tokenSchema = z.object({
  id: z.string(),
  name: z.string(),
  principal: z.enum(PRINCIPALS),
  user: z.string().optional(),
  agent: z.string().optional(),
  tools: z.array(z.string()).optional(),
  labels: z.array(z.string()).optional(),
  rate_limit: z.number().nonnegative().optional(),
  created: time,
  expires: time,
  revoked: time.optional(),
  hash: z.string().regex(/^[0-9a-f]{64}$/),
  credential: z.string().optional(),
});
const storeSchema = z.object({ tokens: z.array(tokenSchema) });

export type Token = z.output<typeof tokenSchema>;
export type TokenRequest = Omit<Token, "id" | "created" | "revoked" | "hash">;
export type TokenStatus = "active" | "expired" | "revoked";

const SECRET = /^soarctl_([0-9a-f]{12})_[\w-]{43}$/;
const SHORTEST_KEY = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** The token is missing, unknown, expired or revoked. */
export class UnauthenticatedError extends RefusedError {}

export function statusOf({ revoked, expires }: Token): TokenStatus {
  return revoked ? "revoked" : Date.parse(expires) <= Date.now() ? "expired" : "active";
}

/** The token that a request carries. */
export function tokenIn(headers: Headers): string | undefined {
  return headers.get("ph-auth-token") || /^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "")?.[1];
}

export class Tokens {
  readonly path = join(homeFolder(), "tokens.json");
  private loaded?: { stamp?: string; byId: Map<string, Token> };
  private readonly callers = new WeakMap<Token, Caller>();

  list(): Token[] {
    return [...this.current().values()];
  }

  find(idOrName: string): Token {
    const found = this.list().filter(
      (token) => token.id === idOrName || (token.name === idOrName && statusOf(token) === "active"),
    );
    if (!found[0]) throw new InputError("No active token has that id or name. See `soarctl token list`.");
    if (found.length === 1) return found[0];
    throw new InputError(`Several tokens have that name. Give an id: ${found.map(({ id }) => id).join(", ")}.`);
  }

  /** `credential` is given in the clear. The secret is returned this once. */
  async create(request: TokenRequest): Promise<{ token: Token; secret: string }> {
    const id = randomBytes(6).toString("hex");
    const secret = `soarctl_${id}_${randomBytes(32).toString("base64url")}`;
    const credential = request.credential && encrypt(request.credential, id);
    const token = { id, ...request, created: new Date().toISOString(), hash: sha256(secret), credential };
    await this.change((tokens) => [...tokens, token]);
    return { token, secret };
  }

  revoke(id: string): Promise<void> {
    const revoked = new Date().toISOString();
    return this.change((tokens) => tokens.map((token) => (token.id === id ? { revoked, ...token } : token)));
  }

  authenticate(secret: string | undefined): Token {
    const token = this.current().get(SECRET.exec(secret ?? "")?.[1] ?? "");
    if (!secret)
      throw new UnauthenticatedError("A token is needed. Send it as Authorization: Bearer, or as ph-auth-token.");
    if (!token || !timingSafeEqual(Buffer.from(sha256(secret)), Buffer.from(token.hash)))
      throw new UnauthenticatedError(
        "The token is unknown. The server's operator makes one with `soarctl token create`.",
      );
    return this.active(token.id);
  }

  active(id: string): Token {
    const token = this.current().get(id);
    const status = token ? statusOf(token) : "revoked";
    if (token && status === "active") return token;
    throw new UnauthenticatedError(`The token is ${status}. Ask the server's operator for a new one.`);
  }

  callerOf(token: Token): Caller {
    const { id, principal, user, agent, tools, labels, credential } = token;
    const caller = this.callers.get(token) ?? {
      channel: "http",
      id,
      principal,
      person: user,
      agent,
      tools,
      labels,
      credential: credential && decrypt(credential, id),
    };
    this.callers.set(token, caller);
    return caller;
  }

  /** Looks at the file each time, so that revoking takes effect on the next call. */
  private current(): Map<string, Token> {
    const stamp = fileStamp(this.path);
    if (!this.loaded || this.loaded.stamp !== stamp)
      this.loaded = { stamp, byId: new Map(this.read().map((token) => [token.id, token])) };
    return this.loaded.byId;
  }

  private read(): Token[] {
    return readStored(this.path, storeSchema)?.tokens ?? [];
  }

  private change(edit: (tokens: Token[]) => Token[]): Promise<void> {
    return new FileLock(`${this.path}.lock`).hold(() => writeStored(this.path, { tokens: edit(this.read()) }));
  }
}

/** Each token has a key of its own, so a credential cannot be moved to another. */
function keyFor(id: string): Buffer {
  const key = process.env.SOARCTL_TOKEN_KEY ?? "";
  if (key.length >= SHORTEST_KEY) return Buffer.from(hkdfSync("sha256", key, id, "soarctl token credential", 32));
  throw new InputError(
    `A token's own credential is encrypted with SOARCTL_TOKEN_KEY. Set that to ${SHORTEST_KEY} or more random characters, the same for the server and for \`token create\` at a shell.`,
  );
}

function encrypt(credential: string, id: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv("aes-256-gcm", keyFor(id), nonce);
  return Buffer.concat([nonce, cipher.update(credential), cipher.final(), cipher.getAuthTag()]).toString("base64");
}

function decrypt(stored: string, id: string): string {
  const bytes = Buffer.from(stored, "base64");
  try {
    const decipher = createDecipheriv("aes-256-gcm", keyFor(id), bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
  } catch {
    throw new RefusedError(
      `The credential of token ${id} cannot be decrypted. Start the server with the SOARCTL_TOKEN_KEY that it was made with.`,
    );
  }
}
