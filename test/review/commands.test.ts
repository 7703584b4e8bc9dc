import { cpSync, existsSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { edited, firewall, moveAll, named } from "../diff/versions.ts";
import { fixture, ROOT, Scratch } from "../support/cli.ts";
import { format, playbook } from "../support/graphs.ts";
import { connect } from "../support/mcp.ts";
import { asset, Repo, template } from "./repository.ts";

function versions(edits: Record<string, (graph: any) => unknown>) {
  const scratch = new Scratch();
  scratch.add("base", firewall());
  for (const [name, edit] of Object.entries(edits)) scratch.add(name, edited(edit));
  return scratch;
}

describe("two folders", () => {
  function folders() {
    const scratch = new Scratch();
    for (const side of ["a", "b"]) {
      for (const name of ["same", "moved", "noted", "deep/changed", "broken"])
        scratch.add(`${side}/${name}`, firewall());
      for (const folder of ["classic", "playbooks/custom_functions"])
        cpSync(`${ROOT}/fixtures/${folder}`, scratch.path(side), { recursive: true });
      scratch.write(`${side}/package.json`, `{"name": "${side}"}`);
      scratch.write(`${side}/broken.json`, scratch.read(`${side}/broken.json`).slice(0, 4000));
    }
    scratch.add("a/gone", firewall());
    scratch.add("b/new", playbook([format("greet", "Hello")]));
    scratch.add("b/moved", edited(moveAll));
    scratch.add(
      "b/noted",
      edited(({ coa }) => Object.assign(coa.data, { notes: "Ask first" })),
    );
    scratch.add("b/deep/changed", edited(asset("fw_prod")));
    return scratch;
  }

  test("are paired by path, and a broken file stops nothing else", () => {
    const scratch = folders();
    const others = { Close_Duplicates: "classic", broken: "error" };
    expect(scratch.json(["diff", "a", "b"])).toMatchObject({ code: 2 });
    expect(scratch.json(["diff", "a", "b"]).statuses).toEqual({
      same: "same",
      moved: "layout",
      noted: "notes",
      changed: "behaviour",
      gone: "removed",
      new: "added",
      ...others,
    });
    expect(scratch.json(["layout-only", "a", "b"]).statuses).toEqual({
      same: "pass",
      moved: "pass",
      noted: "fail",
      changed: "fail",
      gone: "fail",
      new: "fail",
      ...others,
    });
  });

  test("custom functions and classic playbooks get a text diff without noise, and a change to either is not layout", () => {
    const scratch = folders();
    scratch.replace("b/Close_Duplicates.json", '"x": 80', '"x": 99');
    scratch.replace("b/defang_url.json", "2026-03-01", "2027-01-01");
    expect(scratch.json(["layout-only", "a", "b"]).statuses.Close_Duplicates).toBe("classic");
    expect(scratch.json(["diff", "a/defang_url.json", "b/defang_url.py"]).first.status).toBe("same");
    scratch.replace("b/Close_Duplicates.json", '"events"', '"phishing"');
    scratch.replace("b/defang_url.py", "return", "return None and");
    expect(scratch.json(["layout-only", "a", "b"]).statuses).toMatchObject({
      Close_Duplicates: "fail",
      defang_url: "fail",
    });
    const { stdout } = scratch.run(["diff", "a", "b"]);
    expect(stdout).toMatch(/\+ +"phishing".*\+ +return None and/s);
    expect(stdout).not.toMatch(/"x"|2027/);
  });
});

describe("two playbooks", () => {
  test("diff exits 0 unless asked, and its JSON holds typed changes", () => {
    const scratch = versions({ prod: asset("fw_prod") });
    const { code, first } = scratch.json(["diff", "base.json", "prod.py"]);
    expect([code, scratch.run(["diff", "base.json", "prod.py", "--exit-code"]).code]).toEqual([0, 1]);
    expect(first.changes).toMatchObject([
      {
        kind: "field",
        impact: "behaviour",
        block: "block_ip",
        field: "data.connectorConfigs",
        before: ["fw_test"],
        after: ["fw_prod"],
      },
    ]);
  });

  test("an export, a re-saved copy and a graph on standard input are the same playbook", () => {
    const scratch = versions({});
    const { file } = scratch.json(["pack", "base.json", "--out", "exports"]).first;
    scratch.write("copy.json", `\ufeff${JSON.stringify(JSON.parse(scratch.read("base.json")))}\r\n`);
    scratch.write("copy.py", `\ufeff${scratch.read("base.py")}\n`.replaceAll("\n", "\r\n"));
    for (const other of [file, "copy.json", "-"])
      expect(scratch.json(["diff", "base.json", other], { input: scratch.read("base.json") }).first.status).toBe(
        "same",
      );
  });

  test("bad usage and files that are no playbooks never pass", () => {
    const scratch = versions({});
    scratch.write("other.json", "{}");
    for (const words of [
      [],
      ["base.json"],
      ["base.json", "missing.json"],
      ["base.json", "other.json"],
      ["base.json", "base.json", "--staged"],
    ])
      expect(scratch.run(["layout-only", ...words]).code).toBe(2);
  });

  test("a picture replaces an earlier picture, and no other file", () => {
    const scratch = versions({});
    const draw = (out: string) => scratch.run(["graph", "base.json", "--out", out]).code;
    expect([draw("a.svg"), draw("a.svg"), draw("a.mmd"), draw("base.py"), draw("a.md")]).toEqual([0, 0, 0, 2, 2]);
    expect([scratch.read("a.svg").slice(0, 4), scratch.read("a.mmd").slice(0, 9)]).toEqual(["<svg", "flowchart"]);
  });
});

describe("in git", () => {
  test("--staged reads the index and not the work tree", () => {
    const repo = new Repo();
    repo.save(moveAll);
    repo.git("add", "--all");
    repo.save(asset("fw_prod"));
    expect(repo.json(["layout-only", "--staged"])).toMatchObject({ code: 0, first: { status: "pass" } });
    repo.git("add", `${Repo.stem}.py`);
    repo.git("checkout", "HEAD", "--", `${Repo.stem}.json`);
    expect(repo.json(["layout-only", "--staged"])).toMatchObject({ code: 1, first: { status: "fail" } });
  });

  test("--staged works on a first commit, and fails a renamed playbook", () => {
    const repo = new Repo({ committed: false });
    expect(repo.json(["layout-only", "--staged"])).toMatchObject({ code: 0, result: { playbooks: [] } });
    repo.git("add", "--all");
    expect(repo.run(["layout-only", "--staged"])).toMatchObject({ code: 1, stdout: expect.stringContaining("added") });
    repo.commit();
    repo.git("mv", "soar", "elsewhere");
    expect(repo.json(["layout-only", "--staged"]).result.playbooks.map(({ status }) => status)).toEqual(["fail"]);
  });

  test("--since covers the branch's own commits and its work tree, and not what main did later", () => {
    const repo = new Repo();
    repo.diverge(
      () => repo.save(asset("fw_prod")),
      () => repo.save(moveAll),
    );
    repo.git("checkout", "--quiet", "other");
    expect(repo.json(["layout-only", "--since", "main"]).code).toBe(0);
    repo.add("Untracked", firewall());
    expect(repo.json(["diff", "--since", "main"]).statuses).toEqual({ "Block IP": "layout", Untracked: "added" });
    expect(repo.run(["diff", "--since", "nowhere"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no such commit"),
    });
  });
});

describe("merge", () => {
  const words = ["merge", "base.json", "ours.json", "theirs.json"];

  test("writes the pair, and is run again to settle a conflict", () => {
    const scratch = versions({
      ours: asset("fw_a"),
      theirs: (graph) => [asset("fw_b")(graph), template("Stopped {0}")(graph)],
    });
    expect(scratch.json([...words, "--out", "out.json"])).toMatchObject({
      code: 1,
      first: { path: "out.json", status: "conflict" },
    });
    expect(scratch.run([...words, "--out", "out.json", "--take", "typo=theirs"]).stderr).toContain("block_ip.asset");
    expect(scratch.json([...words, "--out", "out.json", "--take", "theirs"])).toMatchObject({
      code: 0,
      first: { status: "merged" },
    });
    expect(scratch.read("out.py")).toBe(scratch.read("theirs.py"));
  });

  test("replaces no file that holds other work", () => {
    const scratch = versions({ ours: asset("fw_a"), theirs: asset("fw_b") });
    scratch.write("mine.json", fixture("playbooks/Host_Isolation.json"));
    scratch.add("uncommitted", edited(template("Work in progress")));
    for (const out of ["mine.json", "uncommitted.json", "theirs.json"])
      expect(scratch.run([...words, "--out", out]).code).toBe(2);
    expect(scratch.read("theirs.py")).toContain("fw_b");
    rmSync(scratch.path("base.json"));
    expect(scratch.json([...words, "--out", "out.json"])).toMatchObject({ code: 2, first: { status: "error" } });
    expect(existsSync(scratch.path("out.json"))).toBe(false);
  });
});

test("an assistant gets all four as tools, and nothing that touches git's own files", async () => {
  const scratch = versions({
    ours: asset("fw_prod"),
    theirs: (graph) => Object.assign(named(graph, "lookup"), { x: 9 }),
  });
  const { client, call } = await connect(scratch.root, ["--workspace", scratch.root]);
  expect((await call("playbook_diff", { before: "base.json", after: "ours.json" })).text).toBe(
    "ours.json: behaviour\n  action `block_ip`: asset `fw_test` to `fw_prod`",
  );
  expect((await call("playbook_layout_only", { before: "base.json", after: "theirs.json" })).text).toBe(
    "1 playbook: 1 pass",
  );
  expect((await call("playbook_graph", { path: "base.json" })).text).toMatch(/^flowchart TD/);
  await call("playbook_merge", { base: "base.json", ours: "ours.json", theirs: "theirs.json", out: "out.json" });
  expect(scratch.read("out.py")).toContain("fw_prod");
  expect((await call("playbook_merge", { resolve: true })).isError).toBe(true);
  expect((await call("playbook_diff", { before: "..", after: "." })).isError).toBe(true);
  expect((await client.listTools()).tools.filter(({ name }) => /^(git|hook)_/.test(name))).toEqual([]);
});

test("no form of a local playbook shows an assistant its secrets", async () => {
  const secrets = ["Xq7&<first>Zk91mW", `Xq7"second"${"Zk91mW".repeat(12)}`, "Xq7third-Zk91mW"];
  const withSecret = (password: string) => (graph: any) => {
    Object.assign(named(graph, "block_ip").data.parameters, { password });
    named(graph, "is_bad").data.conditions[0].comparisons = [{ param: "a", op: "==", value: password }];
  };
  const scratch = versions({ a: withSecret(secrets[0]), b: withSecret(secrets[1]), c: withSecret(secrets[2]) });
  const { call } = await connect(scratch.root, ["--workspace", "."]);
  const edits = { op: "set", name: "block_ip", block: { parameters: { password: "container:name" } } };
  const answers = [
    ...["text", "markdown", "html", "svg"].flatMap((format) =>
      ["base.json", "a.json"].map((before) => call("playbook_diff", { before, after: "b.json", format })),
    ),
    call("playbook_graph", { path: "b.json", format: "svg" }),
    call("playbook_merge", { base: "a.json", ours: "b.json", theirs: "c.json" }),
    call("playbook_edit", { path: "a.json", edits, dry_run: true }),
    call("playbook_spec", { paths: ["a.json"] }),
  ];
  for (const { text, isError } of await Promise.all(answers)) {
    expect([isError ?? false, text.includes("Xq7")], text).toEqual([false, false]);
    expect(text).toContain("redacted");
  }
  expect(scratch.run(["diff", "a.json", "c.json", "--show-secrets"]).stdout).toContain(secrets[2]);
});

test("a short secret is hidden too, and a payload that would hold it is refused", async () => {
  const scratch = versions({
    a: (graph) => Object.assign(named(graph, "block_ip").data.parameters, { password: "Xq7-z" }),
  });
  const { call } = await connect(scratch.root, ["--toolsets", "review,author"]);
  for (const form of [{}, { as_json: true }, { format: "html" }]) {
    const { text } = await call("playbook_diff", { before: "base.json", after: "a.json", ...form });
    expect([text.includes("redacted"), text.includes("Xq7")], text).toEqual([true, false]);
  }
  expect((await call("block_copy", { path: "a.json", blocks: ["block_ip"] })).text).toContain("seems to hold a secret");
  expect((await call("block_copy", { path: "a.json", blocks: ["lookup"] })).text).toMatch(/^eyJ/);
});

test("a merge names an error that only the two sides together have", () => {
  const recode = (old: string, now: string) => (graph: any) => {
    named(graph, "tally").userCode = named(graph, "tally").userCode.replace(old, now);
  };
  const defineC = recode("a = 1", "c = a = 1");
  const scratch = versions({
    base: defineC,
    ours: () => {},
    theirs: (graph) => [defineC(graph), recode("a + b", "a + c")(graph)],
  });
  const { stdout } = scratch.run(["merge", "base.json", "ours.json", "theirs.json"]);
  expect(stdout).toContain("an error that neither side has, in tally: `c` is not defined");
});
