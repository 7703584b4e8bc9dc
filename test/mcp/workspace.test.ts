import { existsSync, symlinkSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { BIN, Scratch } from "../support/cli.ts";
import { connect } from "../support/mcp.ts";

test("without --workspace nothing that writes is listed or can be called", async () => {
  const scratch = new Scratch("faulty");
  const { client, call } = await connect(scratch.root);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["playbook_check", "playbook_drift", "playbook_show"]),
  );
  expect(tools.filter(({ annotations }) => !annotations?.readOnlyHint)).toEqual([]);
  expect(tools.find(({ name }) => name === "playbook_drift")?.inputSchema.properties).not.toHaveProperty("adopt");

  const refusal = { isError: true, text: expect.stringContaining("--workspace") };
  expect(await call("playbook_compile", { paths: ["drift.json"], force: true })).toEqual(refusal);
  expect(await call("playbook_drift", { paths: ["drift.json"], adopt: true })).toEqual(refusal);
  const atShell = scratch.run(["check", "drift.json"]).stdout.trimEnd();
  expect(await call("playbook_check", { paths: ["drift.json"] })).toEqual({
    isError: false,
    text: atShell.replace(/`soarctl [^`]+`/g, "$& (for a person at a shell)"),
  });
});

test("with --workspace tools write there, and nowhere else", async () => {
  const scratch = new Scratch(".");
  scratch.commit();
  symlinkSync(scratch.path("playbooks"), scratch.path("faulty/door"), "junction");
  symlinkSync(scratch.path("playbooks/Host_Isolation.py"), scratch.path("faulty/missing-half.py"));
  const { call } = await connect(scratch.root, ["--workspace", "faulty"]);
  const adopted = await call("playbook_drift", { paths: ["drift.py"], adopt: true, as_json: true });
  expect(JSON.parse(adopted.text).playbooks[0].status).toBe("clean");
  expect((await call("playbook_show", { path: "HEAD:faulty/drift.json" })).isError).toBe(false);

  const outside = [
    "../playbooks/Host_Isolation.json",
    scratch.path("playbooks/Host_Isolation.json"),
    "door/Host_Isolation.json",
    "HEAD:playbooks/Host_Isolation.json",
    "missing-half.json",
  ];
  for (const path of outside) {
    expect(await call("playbook_show", { path }), path).toEqual({
      isError: true,
      text: expect.stringMatching(/outside the folder|within reach/),
    });
  }
  for (const out of ["../stolen", "door/stolen", ".git/hooks"]) {
    expect((await call("playbook_compile", { paths: ["drift.json"], out })).isError, out).toBe(true);
    expect(existsSync(scratch.path(`faulty/${out}`))).toBe(false);
  }
});

test("a wrong tool or argument gets the nearest right one", async () => {
  const { call } = await connect(new Scratch("playbooks").root);
  expect((await call("playbook_chek")).text).toContain('Did you mean "playbook_check"?');
  expect((await call("playbook_check", { path: "." })).text).toContain('Did you mean "paths"?');
  expect(await call("playbook_check", { paths: 3 })).toEqual({
    isError: true,
    text: expect.stringContaining("paths: "),
  });
});

test("the second generation of the client works too", async () => {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, "mcp"], cwd: new Scratch("playbooks").root }),
  );
  onTestFinished(() => client.close());
  expect(await client.callTool({ name: "playbook_drift", arguments: {} })).toMatchObject({
    content: [{ text: "5 playbooks: 5 clean" }],
  });
});
