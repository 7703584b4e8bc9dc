import { cpSync, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { deadLinksIn } from "../../bench/dead-links.ts";
import { browserTest, expectAccessible, PHONE } from "../support/browser.ts";
import { ROOT, Scratch } from "../support/cli.ts";
import { action, child, code, format, playbook } from "../support/graphs.ts";
import { connect } from "../support/mcp.ts";

const MARKUP = '<img src=x onerror=alert(1)>"]]</title></script> [a](//b) `` ``` | \\| \u001b[2J\n# Heading\n- item';
const SECRET = "Xk3vQ9zT7mLp2w";

/** The sample playbooks with their tests, and a classic one. */
function samples(): Scratch {
  const scratch = new Scratch("playbooks");
  cpSync(join(ROOT, "fixtures", "classic"), scratch.path("old"), { recursive: true });
  return scratch;
}

function filesIn(scratch: Scratch, folder: string): Record<string, string> {
  const names = readdirSync(scratch.path(folder), { recursive: true, encoding: "utf8" }).sort();
  const files = names.filter((name) => statSync(scratch.path(join(folder, name))).isFile());
  return Object.fromEntries(files.map((name) => [name.replaceAll("\\", "/"), scratch.read(join(folder, name))]));
}

function build(scratch: Scratch, ...options: string[]) {
  const { code, stderr } = scratch.run(["docs", "--out", "site", "--tests", "list", ...options]);
  expect([code, stderr]).toEqual([0, ""]);
  expect(deadLinksIn(scratch.path("site")).dead).toEqual([]);
  return filesIn(scratch, "site");
}

const small = (text = "text") => playbook([format("note", text)]);

test("a wiki says of a playbook what starts it, what it takes and gives, what it calls and what its tests cover", () => {
  const scratch = samples();
  scratch.replace(
    "Url_Reputation.test.yaml",
    /\ntests:[\s\S]*/,
    "\ntests:\n  - { name: wrong, expect: { ran: [] , status: failed } }\n",
  );
  scratch.write("Host_Isolation.test.yaml", "{ version: 1, playbook: Host_Isolation.json, tests: [{ name: empty }] }");
  const site = build(scratch, "--format", "markdown", "--tests", "run");
  for (const name of ["Phishing_Triage", "Close_Duplicates", "defang_url"])
    expect(site["index.md"]).toContain(`[${name}](`);

  const parent = site["playbooks/phishing_triage.md"];
  expect(parent).toMatch(/\*\*Trigger:\*\* When an artifact is created, with the label `\w+`/);
  expect(parent).toContain("**Calls:** [Url_Reputation](../playbooks/url_reputation.md)");
  expect(parent).toMatch(/\*\*Covered:\*\* (\d+) of \1 blocks/);
  expect(parent).toMatch(/### block url \(action\)[^#]*```python\n@phantom.playbook_block\(\)\ndef block_url\(/);

  const called = site["playbooks/url_reputation.md"];
  expect(called).toContain("**Called by:** [Phishing_Triage]");
  expect(called).toMatch(/## Inputs\n\n- `url`[\s\S]*## Outputs\n\n- `verdict`[\s\S]*- \*\*fail\*\* wrong/);
  expect(site["playbooks/host_isolation.md"]).toMatch(/\*\*Not reached:\*\* \w/);
  expect(site["playbooks/close_duplicates.md"]).toContain("```mermaid");
  expect(site["functions/defang_url.md"]).toMatch(/## Used by[\s\S]*\[Url_Reputation\][\s\S]*def defang_url/);
  expect(site["call-graph.md"]).toMatch(/```mermaid[^`]*Phishing Triage[^`]*Url Reputation[^`]*b0 --> b1/);
});

test("assets, lists and what is missing each have a page with their users", () => {
  const scratch = new Scratch();
  const lookup = code("look_up", [], [], '    phantom.get_list(list_name="allowed")\n');
  scratch.add("a", playbook([action("ping", "ping", "edge", {}), lookup, child("next", "Gone", {})]));
  const site = build(scratch);
  expect(site["assets/edge.html"]).toMatch(/href="..\/playbooks\/a.html#block-\d+">ping</);
  expect(site["lists/allowed.html"]).toContain('href="../playbooks/a.html"');
  expect(site["playbooks/gone.html"]).toContain("which lacks it");
  expect(site["playbooks/a.html"]).toMatch(/<h2>Findings<\/h2>\s*<ul[^\n]*Gone/);
});

test("a classic block with capitals in its name has its own code", () => {
  const scratch = new Scratch("classic");
  const block = "def Find_IP(action=None, success=None, container=None, results=None, handle=None):\n    return\n\n";
  scratch.replace("Close_Duplicates.py", "def on_finish", `${block}def on_finish`);
  const page = build(scratch, "--format", "markdown")["playbooks/close_duplicates.md"];
  const sections = page.split("\n### ").filter((section) => section.includes("def Find_IP("));
  expect(sections).toEqual([expect.stringMatching(/^Find IP/)]);
});

test("every name gets a file of its own that any disk and any address can hold", () => {
  const scratch = new Scratch();
  const assets = ["Mail", "mail", "CON", "../../up", "a:b?#%", "防火墙", "邮件", "_x.", "index", "n".repeat(400)];
  scratch.add("one/Same", playbook(assets.map((asset, at) => action(`send_${at}`, "send", asset, {}))));
  scratch.add("two/same", small());
  const names = Object.keys(build(scratch));
  expect(names.filter((name) => name.startsWith("assets/"))).toHaveLength(assets.length);
  expect(names.filter((name) => name.startsWith("playbooks/"))).toHaveLength(2);
  for (const name of names) expect(name).toMatch(/^([a-z]+\/)?(?!con\.)[a-z0-9][a-z0-9_-]{0,99}\.(html|css|js)$/);
});

test("the same playbooks give the same bytes wherever they lie, and an unreadable one stops no other", () => {
  const [first, second] = [samples(), samples()].map((scratch) => {
    scratch.write("Broken.json", '{"blockly": false, "coa": {');
    const { code, statuses } = scratch.json(["docs", scratch.root, "--out", "site", "--tests", "list"]);
    expect([code, statuses.Broken, statuses.Host_Isolation]).toEqual([2, "error", "written"]);
    return filesIn(scratch, "site");
  });
  expect(first).toEqual(second);
  expect(first["playbooks/broken.html"]).toContain("Broken.json: ");
});

test("a second run removes its own stale pages, and no other file", () => {
  const scratch = new Scratch();
  for (const name of ["kept", "gone", "edited"]) scratch.add(`from/${name}`, small());
  const before = build(scratch);
  const theirs = { CNAME: "example.org", "playbooks/copy.html": before["playbooks/gone.html"], "notes.md": "" };
  for (const [name, text] of Object.entries(theirs)) scratch.write(`site/${name}`, text);
  scratch.replace("site/playbooks/edited.html", "<h1>", "<h1>Ours: ");
  scratch.replace("site/playbooks/gone.html", /\n/g, "\r\n");

  const { result, statuses } = scratch.json(["docs", "from/kept.json", "site", "--out", "site"]);
  expect([result.files.removed, statuses]).toEqual([1, { kept: "written" }]);
  const after = filesIn(scratch, "site");
  expect(after).toMatchObject({ ...theirs, "playbooks/edited.html": expect.stringContaining("Ours: ") });
  expect(Object.keys(after)).not.toContain("playbooks/gone.html");
});

test("a mistyped path removes no page", () => {
  const scratch = new Scratch();
  scratch.add("from/a", small());
  const before = build(scratch);
  expect(scratch.run(["docs", "form", "--out", "site"]).stderr).toContain("form: no such file");
  expect(filesIn(scratch, "site")).toEqual(before);
});

test("a user's file in a page's way stops the whole site, until --force", () => {
  const scratch = new Scratch();
  scratch.add("a", small());
  scratch.write("site/index.html", "ours");
  const { code, stderr } = scratch.run(["docs", "--out", "site"]);
  expect([code, filesIn(scratch, "site")]).toEqual([2, { "index.html": "ours" }]);
  expect(stderr).toContain("--force");
  expect(build(scratch, "--force")["index.html"]).toContain("playbooks/a.html");
});

test.each(["html", "markdown"])(
  "a secret is nowhere in the %s, even where another playbook only quotes it",
  (format) => {
    const scratch = new Scratch();
    scratch.add(
      "a_quotes",
      playbook([action("send", "send", SECRET, {})], undefined, { data: { description: `Use ${SECRET}` } }),
    );
    scratch.add("b_holds", playbook([action("log_in", "log in", "edge", { password: SECRET })]));
    scratch.write("a.test.yaml", `{ version: 1, playbook: a_quotes.json, tests: [{ name: with ${SECRET} }] }`);
    const site = JSON.stringify(build(scratch, "--format", format));
    expect(site).toContain("Use «redacted");
    expect(site.toLowerCase()).not.toContain(SECRET.toLowerCase());
  },
);

test("a password that is a word is hidden everywhere, unless the repository uses that word anyway", () => {
  const scratch = new Scratch();
  const logIn = (password: string) => action(`log_in_${password.length}`, "log in", "edge", { password });
  scratch.add("holds", playbook([logIn("severity"), logIn("swordfish")]));
  for (const name of ["a", "b", "c"]) scratch.add(name, small(name === "a" ? "severity swordfish" : "severity"));
  const site = build(scratch);
  expect(site["playbooks/a.html"]).toContain("severity «redacted");
  expect(site["playbooks/holds.html"]).not.toMatch(/severity|swordfish/);
});

function hostile(): Scratch {
  const scratch = new Scratch();
  const advanced = { customName: MARKUP, note: MARKUP };
  const blocks = [
    action("send", MARKUP, MARKUP, { [MARKUP]: MARKUP }, { advanced }),
    code("work", [], [], `    x = '''${MARKUP}'''\n`),
    child("next", MARKUP, {}),
  ];
  const port = [{ name: "port", description: MARKUP, contains: [MARKUP], datapaths: [MARKUP] }];
  const texts = { category: MARKUP, tags: [MARKUP], labels: [MARKUP], data: { description: MARKUP, notes: MARKUP } };
  const graph = playbook(blocks, undefined, { ...texts, coa: { input_spec: port, output_spec: port } });
  scratch.write("a [b](c) & `d`.json", JSON.stringify(graph));
  scratch.write("a [b](c) & `d`.py", `def on_start(container):\n    x = '''${MARKUP}'''\n`);
  scratch.write(
    "a.test.yaml",
    JSON.stringify({ version: 1, playbook: "a [b](c) & `d`.json", tests: [{ name: MARKUP }] }),
  );
  return scratch;
}

test("markup stays text in HTML", () => {
  const pages = Object.entries(build(hostile())).filter(([name]) => name.endsWith(".html"));
  for (const [, page] of pages) {
    expect(page).not.toMatch(/<img|\p{Cc}(?<!\n)/u);
    expect(page.match(/<\/script>/g)).toHaveLength(1);
    expect(page).toContain("# Heading");
  }
});

test("markup stays text in Markdown", () => {
  for (const page of Object.values(build(hostile(), "--format", "markdown"))) {
    const prose = page
      .replace(/^( *)(`{3,})\w+\n[\s\S]*?^\1\2$/gm, "")
      .replace(/\\.|(`+)[^`\n].*?(?<!`)\1(?!`)/g, "")
      .replace(/^<!--.*|\[[^[\]]*\]\([\w./-]+\.md\)/gm, "");
    expect(page).toContain("\\# Heading");
    expect(prose).not.toMatch(/[<[`]|^# Heading|^- item/m);
    expect(new Set(prose.match(/^\|.*/gm)?.map((row) => row.split("|").length)).size).toBeLessThan(2);
  }
});

test("an assistant must be given the tool and a workspace, and runs tests only when it asks to", async () => {
  const scratch = samples();
  const usual = await connect(scratch.root, ["--workspace", "."]);
  expect((await usual.client.listTools()).tools.map(({ name }) => name)).not.toContain("repository_docs");
  const { call } = await connect(scratch.root, ["--workspace", ".", "--enable", "repository_docs"]);
  expect((await call("repository_docs", { out: "site" })).text).toContain("6 playbooks, 1 function");
  expect(scratch.read("site/playbooks/url_reputation.html")).toContain("not run");
  expect((await call("repository_docs", { out: "../site" })).isError).toBe(true);
  expect(existsSync(scratch.path("../site"))).toBe(false);
});

browserTest(
  "on a laptop, a reader finds a playbook, opens a block and follows it, by mouse and by keyboard",
  async (open) => {
    const scratch = samples();
    build(scratch);
    const page = await open(scratch.path("site/index.html"));
    const names = () => page.locator("tbody tr:visible td:first-child a").allTextContents();
    await expectAccessible(page);
    await page.getByLabel("Type").selectOption({ label: "classic (1)" });
    expect(await names()).toEqual(["Close_Duplicates"]);
    await page.getByLabel("Type").selectOption("");
    await page.getByRole("searchbox").fill("phishing tri");
    expect(await names()).toEqual(["Phishing_Triage"]);
    await page.getByRole("link", { name: "Phishing_Triage" }).press("Enter");

    await page.getByRole("button", { name: /^score links/ }).press("Enter");
    const panel = page.locator(".panel:visible");
    expect(await panel.innerText()).toContain("def score_links(");
    await expectAccessible(page);
    await panel.getByRole("link", { name: "Url_Reputation" }).click();
    await page.locator(".intro dt:text('Assets') + dd a").first().click();
    await page.locator("tbody td:last-child a").first().click();
    await page.locator(".panel.chosen").waitFor();
    expect(await panel.count()).toBe(1);
  },
);

browserTest("on a phone, every kind of page fits and can be read, in the dark too", async (open) => {
  const scratch = samples();
  // Namesakes are listed with their folders.
  const longName = "a_very_long_name_".repeat(4);
  for (const folder of ["one", "other"]) scratch.add(`${folder}/Twin`, playbook([child("call", longName, {})]));
  build(scratch);
  const page = await open(scratch.path("site/playbooks/url_reputation.html"), { size: PHONE, dark: true });
  for (const name of ["defang_url", "Call graph", "Assets, apps and lists", "Playbooks and functions"]) {
    await expectAccessible(page);
    await page.getByRole("link", { name }).first().tap();
    await page.getByRole("heading", { name, level: 1 }).waitFor();
  }
  await expectAccessible(page);
});
