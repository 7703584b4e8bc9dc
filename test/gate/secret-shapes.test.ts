import { expect, test } from "vitest";
import { Redactor } from "../../src/gate/redact.ts";
import { SHAPES } from "../../src/languages/secrets/shapes.ts";
import { secretsIn } from "../../src/lint/secrets.ts";

const BODY = "Zq7x41PlantedValue".repeat(2);
const redacted = (text: string) => new Redactor().text(text);

/** The kind, what leads up to the secret, the secret, and what follows it. */
const SAMPLES = [
  ["a private key", "-----BEGIN RSA PRIVATE KEY-----", `\nMIIE${BODY}\n`, "-----END RSA PRIVATE KEY-----"],
  ["a private key", 'pem = ("-----BEGIN PRIVATE KEY-----\\n"\n    "', `MIIE${BODY}`, '")'],
  ...[
    ["a Slack token", "xoxb-", "xoxe-", "xapp-1-"],
    ["a GitHub token", "ghp_", "github_pat_"],
    ["a GitLab token", "glpat-"],
    ["a Google API key", "AIza"],
    ["a Stripe key", "sk_live_"],
    ["an Anthropic key", "sk-ant-"],
    ["an OpenAI key", "sk-proj-"],
    ["an MCP server's token", "soarctl_0123456789ab_", "soarmcp_"],
    ["a JSON web token", "eyJhbGciOiJIUzI1NiJ9.eyJzdWIi."],
  ].flatMap(([kind, ...prefixes]) => prefixes.map((prefix) => [kind, "use ", prefix + BODY, " here"])),
  ["a Slack webhook", "https://hooks.slack.com/services/", `T01/B02/${BODY}`],
  ...["Bearer", "Basic", "ApiToken", "Splunk"].map((scheme) => ["an authorization header", `sent ${scheme} `, BODY]),
  ["an authorization header", "sent Basic ", `abc/${BODY}`],
  ["a password in a URL", "https://svc:", BODY, "@db.example"],
  ["a password in a URL", "smb://CORP\\svc:", BODY, "@files.example"],
  ["a password in a command", "curl -k -u admin:", BODY, " https://soar.example"],
  ["a password in a command", "tool --password ", BODY],
].map(([kind, before, secret, after = ""]) => ({ kind, before, secret, after }));

test.each(SAMPLES)("check reports $kind after $before, and the gate hides it", ({ kind, before, secret, after }) => {
  expect(secretsIn(before + secret + after)).toMatchObject([{ kind, value: secret }]);
  expect(redacted(before + secret + after)).toBe(`${before}«redacted»${after}`);
});

test.each(["AKIA", "ASIA"])(
  "an %s key id is evidence in an event, and is reported and hidden in a playbook",
  (start) => {
    const text = `use ${start}${"Q7".repeat(8)} here`;
    expect(redacted(text)).toBe(text);
    expect(secretsIn(text)).toMatchObject([{ kind: "an AWS access key" }]);
    const redactor = new Redactor();
    redactor.learn({ code: text });
    expect(redactor.text(text)).toBe("use «redacted» here");
  },
);

test("every shape that is reported has a sample", () => {
  const reported = SHAPES.filter(({ report, isEvidence }) => report !== "never" && !isEvidence);
  expect(new Set(SAMPLES.map(({ kind }) => kind))).toEqual(new Set(reported.map(({ kind }) => kind)));
});

test.each([
  "the password is non-compliant",
  "send Bearer some_token",
  "https://svc:{0}@db.example",
  "curl -u admin:$PASS https://soar.example",
  "use(github_pat_for_the_build_server_account)",
  'if pem.startswith("-----BEGIN PRIVATE KEY-----\\n"):',
])("what is doubtful is hidden but not reported: %s", (text) => {
  expect(redacted(text)).toContain("«redacted»");
  expect(secretsIn(text)).toEqual([]);
});

test.each(["eyJaaaaaaaa-", "-----BEGIN PRIVATE KEY-----'", "Basic aaaaaaaa/", "://a\\", "curl -u "])(
  "a megabyte of %s is got through",
  (piece) => {
    const text = `${piece.repeat(2 ** 20 / piece.length)}\n; sk_live_${BODY}`;
    expect(redacted(text)).not.toContain(BODY);
    expect(secretsIn(text).map(({ kind }) => kind)).toContain("a Stripe key");
  },
);
