import fc from "fast-check";
import { expect, test } from "vitest";
import { holdsRedaction, Redactor } from "../../src/gate/redact.ts";
import { namePatterns } from "../../src/languages/secrets/names.ts";

const S = "Zq7x41PlantedValue";
const HIDDEN = "«redacted»";
const text = (value: string) => new Redactor().text(value);
const data = (value: unknown) => new Redactor().data(value);

test.each([
  `api_key = "${S}"`,
  `PASSWORD='${S}'`,
  `self.client_secret: str = "${S}"`,
  `password = """${S}"""`,
  `headers["Authorization"] = "Token ${S}"`,
  `requests.get(url, headers={'ph-auth-token': '${S}'})`,
  `requests.get(url, auth=("admin", "${S}"))`,
  `login(user="a", passwd="${S}")`,
  `connecting with password=${S} to db`,
  `password=${S}(x`,
  `password=ab&${S}`,
  `run --api-key=${S}`,
  `Password: ${S}`,
  `if password == "${S}":`,
  `password = ${S}`,
  `the password is ${S}.`,
  `Authorization: Bearer ${S}`,
  `Authorization: Basic ${S}==`,
  `sent Bearer ${S} upstream`,
  `Cookie: a=1; sessionid=${S}; b=2`,
  `https://svc:${S}@db.example/x`,
  `https://svc:p@${S}@db.example/x`,
  `https://api.example/v1?user=a&access_token=${S}&x=1`,
  `Server=db;Uid=sa;Pwd=${S};`,
  `<password>${S}</password>`,
  `curl -k -u admin:${S} https://soar.example`,
  `tool --token ${S}`,
  `export AWS_SECRET_ACCESS_KEY=${S}`,
  `-----BEGIN RSA PRIVATE KEY-----\nMIIE${S}\nabc=\n-----END RSA PRIVATE KEY-----`,
  `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${S}`,
  `ghp_${S}0123456789`,
  `{"api_key": "a\\"b ${S}"}`,
  `failed: {"credentials": {"user": "a", "pin": "${S}"}} at line 3`,
  JSON.stringify({ body: JSON.stringify({ nested: JSON.stringify({ token: S }) }) }),
  JSON.stringify({ credentials: { value: [S] } }),
  ...["SSWS", "token", "GenieKey", "Splunk", "X-Custom-V2", "bearer  "].map(
    (scheme) => `Authorization: ${scheme} ${S}`,
  ),
  `Proxy-Authorization: Negotiate ${S}==`,
  `curl -H 'Authorization: Token token="${S}"' https://x.example`,
  `Authorization: Digest username="dana", realm="x", response="${S}"`,
  `Authorization: AWS4-HMAC-SHA256 Credential=a/b, SignedHeaders=host;date, Signature=${S}`,
  `X-Api-Key: Key ${S}`,
  ...["Authorization: OAuth2 ", "PASSWORD\t", "Private Key - ", "## Password\n", "setx API_KEY "].map(
    (label) => label + S,
  ),
  ...["**Password:**", "**Password**:", "*Token*:", "__Secret__:", "<b>Password:</b>", "`api_key`:", "[password]:"].map(
    (label) => `${label} ${S}`,
  ),
  ...[
    "API Key =",
    "Access key:",
    "Secret Key:",
    "Client secret:",
    "Pass phrase:",
    "Secret value:",
    "db_pw =",
    "Passwort:",
  ].map((label) => `${label} ${S}`),
  ...["Password (admin):", "password for dana:", "token :=", "password ->", "The API key is", "hashicorp_token:"].map(
    (label) => `${label} ${S}`,
  ),
  ...["-Password", "-ApiKey", "--client-secret", "-Token  ", "sshpass -p", "net user dana"].map(
    (flag) => `run ${flag} ${S} now`,
  ),
  ...["Pa(", "ab[", "a<", 'a"', "a'", "a\\", ";", "{", "a,b;c)", "!@#$%^&*", "pa(ss)", "**"].map(
    (start) => `password=${start}${S}`,
  ),
  `aws_secret_access_key${" ".repeat(300)}=\t\t${S}`,
  `Password:&nbsp;${S}`,
  `Password: \`${S}\``,
  `Password:\n  ${S}`,
  `password: correct horse ${S}`,
  `"password":\n  "${S}"`,
  `run /password:${S}`,
  `mysql -u root -p${S} db`,
  `ConvertTo-SecureString "${S}" -AsPlainText`,
  `run(["tool", "--password", "${S}"])`,
  `| Password | ${S} |`,
  `<tr><td>API key</td><td>${S}</td></tr>`,
  `<add key="password" value="${S}"/>`,
  `<Data Name='Password'>${S}</Data>`,
  `- name: DB_PASSWORD\n  value: ${S}`,
  `{&quot;password&quot;:&quot;${S}&quot;}`,
  `next=%2Flogin%3Fpassword%3D${S}`,
  `https://files.example/a?sv=1&sig=${S}`,
])("hides the secret in %s", (sample) => {
  expect(text(sample)).not.toContain(S);
  expect(text(sample)).toContain(HIDDEN);
  expect(text(text(sample))).toBe(text(sample));
});

test.each([
  "password = get_password(user)",
  'token = response["token"]',
  "login(password=password, token=None)",
  "api_key = container_api_key",
  "credentials = [item[2] for item in results]",
  '"credentials": creds,',
  '["get_password:action_result.data", "has_a_token_check:condition_1"]',
  "| search threat_key=ip | eval _key=md5(ip)",
  'if token == "":',
  "def sign(password=None):",
  '"password": "lookup_user:action_result.data.*.password"',
  '"Authorization": "Bearer {0}"',
  "Invalid token: expired",
  "Basic authentication failed",
  "Bearer tokens are accepted",
  "TokenElevationType=%%1937",
  "registryKey: HKLM\\Software\\Run",
  "https://login-payroll.example:8443/reset?user=dana@corp.example",
  `sha256=${"9f2b".repeat(16)}`,
  "hotkey=F5 monkey=yes",
  "soar_run_playbook needs --mode full",
  "Check the token in SPLUNK_SOAR_API: it may have expired.",
  "id 4111111111111111",
  `"accessKeyId": "AKIA${"Q7".repeat(8)}"`,
  "Registry Key: HKLM\\Software\\Run2x",
  "Token Elevation Type:\t%%1938",
  "Key Length: 128",
  "Authorization: failed for this user",
  'url = "https://x.example/?token=" + token + "&page=2"',
  "if not password:\n    return_1(x)",
  "| user | password | note |",
  "index=main | table password | head 5",
  "Add --password to the command, or --auth caller.",
  "action `reset_password`: parameter user changed",
  "Reset_Password.json: not layout-only",
  "the token is valid",
])("leaves %s alone", (sample) => {
  expect(text(sample)).toBe(sample);
});

test("data keeps its shape, and evidence is spared", () => {
  const evidence = {
    registryKey: "HKLM\\Run",
    conditionKey: "c1",
    has_password: true,
    token_type: "bearer",
    nextToken: "abc",
    key: "k",
  };
  expect(
    data({ ...evidence, "X-Api-Key": S, cookie: S, sharedKey: 1234, credentials: { a: [S], on: true, none: null } }),
  ).toEqual({
    ...evidence,
    "X-Api-Key": HIDDEN,
    cookie: HIDDEN,
    sharedKey: HIDDEN,
    credentials: { a: [HIDDEN], on: true, none: null },
  });
});

test("a secret is found by the name beside it or above it", () => {
  expect(data([{ name: "api_key", value: S }])).toEqual([{ name: "api_key", value: HIDDEN }]);
  expect(
    data([
      ["user", "password", "note"],
      ["dana", S, "kept"],
    ]),
  ).toEqual([
    ["user", "password", "note"],
    ["dana", HIDDEN, "kept"],
  ]);
  expect(
    data([
      ["api_token", S],
      ["region", "eu-1"],
    ]),
  ).toEqual([
    ["api_token", HIDDEN],
    ["region", "eu-1"],
  ]);
  expect(
    data([
      ["secret-files.example", "blocked"],
      ["Password spraying", "high"],
    ]).flat(),
  ).not.toContain(HIDDEN);
});

test("known credentials, further names and card numbers are hidden on request, and counted", () => {
  const redactor = new Redactor({ secrets: [["plainwords"]], names: namePatterns(["pin"]), cards: true });
  expect(
    redactor.data({ a: "use plainwords", cardPin: "12", b: "4111 1111 1111 1111", c: "4111111111111112" }),
  ).toEqual({
    a: `use ${HIDDEN}`,
    cardPin: HIDDEN,
    b: HIDDEN,
    c: "4111111111111112",
  });
  expect(redactor.count).toBe(3);
});

test("a secret that was learnt is hidden apart from its name, escaped or not", () => {
  const redactor = new Redactor();
  expect(
    redactor.learn({ code: `password = "a<${S}"`, parameters: { api_key: "another-one" }, url: "https://x.example" }),
  ).toBe(2);
  expect(redactor.text(`changed from another-one to &quot;a&#60;${S}&quot;`)).toBe(
    `changed from ${HIDDEN} to &quot;${HIDDEN}&quot;`,
  );
});

test("JSON text stays JSON, and nothing under a secret's name survives", () => {
  const pieces = fc.constantFrom(
    "password",
    "token",
    "=",
    ": ",
    '"',
    "'",
    "\\",
    "\n",
    " ",
    "a1",
    "Bearer ",
    "://",
    "@",
    ",",
    "}",
    "{",
    "<",
    ">",
  );
  const strings = fc.array(pieces, { maxLength: 12 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(fc.dictionary(strings, fc.oneof(strings, fc.integer())), strings, (other, noise) => {
      const masked = text(JSON.stringify({ other, secret: { deep: `${S}${noise}` } }, null, 1));
      expect(() => JSON.parse(masked)).not.toThrow();
      expect(masked).not.toContain(S);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each([
  "a",
  "password=",
  'token:"',
  "://a:",
  "Bearer ",
  "eyJ",
  "curl ",
  "<a",
  "\\",
  "token={",
  "4 ",
  "[",
  "pw ",
  "-pw -",
  "token is ",
  "auth: a ",
  "pw:\n",
  "|pw|",
  "pw=a(",
])("a megabyte of %s is got through", (piece) => {
  expect(new Redactor({ cards: true }).text(`${piece.repeat(2 ** 20 / piece.length)}\n\nsecret=${S}`)).not.toContain(S);
});

test("a redacted value is recognised on its way back", () => {
  expect(holdsRedaction({ rows: [[text(`password=${S}`)]] })).toBe(true);
  expect(holdsRedaction({ rows: [["redacted by hand"]] })).toBe(false);
});

test("a short secret that was learnt is hidden where it stands alone, and not inside words", () => {
  const redactor = new Redactor();
  redactor.learn({ password: "hunter" });
  expect(redactor.data(["hunter", "from `hunter` to `x`", "threat hunters"])).toEqual([
    "«redacted»",
    "from `«redacted»` to `x`",
    "threat hunters",
  ]);
});

test("a secret of one character is hidden under its name, and takes no id with it", () => {
  const redactor = new Redactor();
  redactor.learn({ password: "0" });
  expect(redactor.data({ id: "0", password: "0" })).toEqual({ id: "0", password: "«redacted»" });
});
