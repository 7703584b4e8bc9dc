import { expect, test } from "vitest";
import { batchExitCode, batchText } from "../../src/operations/batch.ts";
import { PLAIN } from "../../src/platform/terminal.ts";
import { Workspace } from "../../src/platform/workspace.ts";
import { eachPair } from "../../src/project/batch.ts";
import { Scratch } from "../support/cli.ts";

function visitAll(visit: (name: string) => void) {
  const scratch = new Scratch("playbooks");
  scratch.write("Cut.json", '{"coa": ');
  const context = {
    workspace: Workspace.unconfined(scratch.root),
    readStdin: async () => Buffer.alloc(0),
    remark() {},
  };
  return eachPair(["Cut.json", "Host_Isolation.json", "Phishing_Triage.json"], context, ({ name }) => {
    visit(name);
    return { status: "done" };
  });
}

test("a crash on one playbook is called our bug, lets the others run, and outranks an unreadable file", async () => {
  const batch = await visitAll((name) => {
    if (name === "Host_Isolation") throw new TypeError("oops");
  });
  expect(batch.playbooks).toMatchObject([{ status: "error" }, { status: "error", bug: true }, { status: "done" }]);
  expect(batchText(batch, PLAIN, () => [])).toMatch(/Host_Isolation.json: .*oops.*bug in soarctl/);
  expect(batchExitCode(batch, [])).toBe(70);
});

test("an unreadable file is no bug", async () => {
  expect(batchExitCode(await visitAll(() => {}), [])).toBe(2);
});
