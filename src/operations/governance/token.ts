import * as z from "zod";
import { PRINCIPALS } from "../../gate/caller.ts";
import { defineOperation } from "../../gate/operation.ts";
import { toolsToGrant } from "../../gate/token-tools.ts";
import { statusOf, type Token } from "../../gate/tokens.ts";
import { InputError } from "../../platform/errors.ts";
import { table } from "../../platform/terminal.ts";
import { decodeText } from "../../platform/text.ts";

const DAY_MS = 86_400_000;
const names = z
  .array(z.string())
  .transform((items) =>
    items
      .flatMap((item) => item.split(","))
      .map((item) => item.trim())
      .filter(Boolean),
  )
  .optional();

const shown = ({ hash, credential, ...token }: Token) => ({
  ...token,
  status: statusOf({ ...token, hash }),
  has_credential: credential !== undefined,
});

const create = defineOperation({
  name: "token_create",
  description: "Make a token for the HTTP server. It is printed this once, and only its hash is kept.",
  toolset: "governance",
  effect: "write-files",
  shellOnly: true,
  input: z.object({
    name: z.string().trim().min(1).describe("What to call it."),
    principal: z
      .enum(PRINCIPALS)
      .default("human")
      .describe("An agent only writes, a broker only reads, and only a human approves."),
    user: z
      .string()
      .trim()
      .min(1)
      .optional()
      .describe("The person who answers for its calls. Give all of one person's tokens the same user."),
    agent_id: z.string().trim().min(1).optional().describe("For an agent, its name."),
    tools: names.describe("The only tools that it may use."),
    labels: names.describe("The only container labels that it may see."),
    days: z.number().positive().max(3650).default(90).describe("Until it expires."),
    rate_limit: z
      .int()
      .nonnegative()
      .optional()
      .describe("Requests a minute, 0 for no limit. By default, the server's."),
    credential_stdin: z
      .boolean()
      .optional()
      .describe("Read a SOAR token from standard input, and use it for this token's calls."),
  }),
  command: {
    words: "token create",
    positionals: ["name"],
    examples: [
      "laptop --user dana --labels email",
      "reader --principal broker --tools soar_list_containers,soar_get_container",
    ],
  },
  async run({ name, principal, user, agent_id, tools, labels, days, rate_limit, credential_stdin }, context) {
    if (principal === "human" && !user)
      throw new InputError("A human token needs --user NAME, which is how approvals tell people apart.");
    if ((principal === "agent") !== (agent_id !== undefined))
      throw new InputError("--principal agent and --agent-id go together.");
    const { tokens, audit, host } = await context.gate.governance();
    const allowed = await toolsToGrant(tools, principal, host);
    if (allowed?.length !== tools?.length)
      context.remark("A broker only reads, so the tools that write were left out.");
    const credential = credential_stdin ? decodeText(await context.readStdin(), "standard input").trim() : undefined;
    if (credential === "") throw new InputError("--credential-stdin: standard input is empty. Pipe the SOAR token in.");

    const expires = new Date(Date.now() + days * DAY_MS).toISOString();
    const grant = {
      name,
      principal,
      user,
      agent: agent_id,
      tools: allowed,
      labels,
      rate_limit,
      expires,
    };
    const { token, secret } = await tokens.create({ ...grant, credential });
    // If this fails, nobody ever learns the secret.
    await audit.recordOrRefuse({
      event: "token",
      caller: context.gate.caller,
      decision: "created",
      id: token.id,
      ...grant,
    });
    context.remark(`Token ${token.id} expires on ${expires.slice(0, 10)}. Copy it now: it cannot be shown again.`);
    return { ...shown(token), token: secret };
  },
  text: ({ token }) => token,
});

const list = defineOperation({
  name: "token_list",
  description: "List the tokens, without their secrets.",
  toolset: "governance",
  effect: "read-files",
  shellOnly: true,
  input: z.object({}),
  command: { words: "token list", examples: [""] },
  run: async (_input, { gate }) => ({ tokens: (await gate.governance()).tokens.list().map(shown) }),
  text({ tokens }) {
    if (tokens.length === 0) return "There are no tokens.";
    const rows = tokens.map((token) => [
      token.id,
      token.name,
      token.principal,
      token.agent ?? token.user ?? "",
      token.status,
      token.expires.slice(0, 10),
      token.labels?.join(",") ?? "all",
      String(token.tools?.length ?? "all"),
    ]);
    return table([["ID", "NAME", "PRINCIPAL", "HOLDER", "STATUS", "EXPIRES", "LABELS", "TOOLS"], ...rows]).join("\n");
  },
});

const revoke = defineOperation({
  name: "token_revoke",
  description: "Revoke a token. Its next call is refused, on every server that shares this folder.",
  toolset: "governance",
  effect: "write-files",
  shellOnly: true,
  input: z.object({ token: z.string().describe("Its id, or its name if only one active token has that.") }),
  command: { words: "token revoke", positionals: ["token"], examples: ["laptop"] },
  async run({ token: wanted }, { gate }) {
    const { tokens, audit } = await gate.governance();
    const token = tokens.find(wanted);
    await tokens.revoke(token.id);
    await audit.record({ event: "token", caller: gate.caller, decision: "revoked", id: token.id });
    return { id: token.id, name: token.name, status: "revoked" };
  },
  text: ({ id, name }) => `Revoked ${id} (${name}).`,
});

export default [create, list, revoke];
