// What Windows does differently, as far as any system can show it.
import { cpSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { expandWildcards } from "../../src/cli/wildcards.ts";
import { IS_WINDOWS, onceFree, programOnPath, whyWindowsRefuses } from "../../src/platform/windows.ts";
import { Workspace } from "../../src/platform/workspace.ts";
import { withSection } from "../../src/project/git/hook-files.ts";
import { ROOT, Scratch } from "../support/cli.ts";

test("the names that Windows refuses", () => {
  const refused = ["Triage: mail.json", "a?.py", 'a".py', "a\tb", "end.", "end ", "CON", "nul.json", "com1 .tar.gz"];
  expect(refused.filter((name) => !whyWindowsRefuses(name))).toEqual([]);
  expect(["Console.json", "a.con", "com10.py", " Ünï (1) & 2.json", ".git"].filter(whyWindowsRefuses)).toEqual([]);
});

test.runIf(IS_WINDOWS)("such a name is not written, and nor is the rest", () => {
  const scratch = new Scratch();
  const workspace = Workspace.unconfined(scratch.root);
  for (const path of ["Triage: mail.json", "aux/new.json"]) {
    const changes = ["fine.json", path].map((path) => ({ path, content: "{}" }));
    expect(() => workspace.write(changes)).toThrow("cannot be written, since Windows");
  }
  expect(workspace.list(".")).toEqual([]);
});

test("a file that is in use is tried again for a while, and other failures are not", () => {
  const failing = (...codes: string[]) => {
    const step = () => {
      if (codes.length > 0) throw Object.assign(new Error(codes[0]), { code: codes.shift() });
      return "done";
    };
    return () => onceFree(step, [1, 1]);
  };
  expect(failing("EPERM", "EBUSY")()).toBe("done");
  expect(failing("EPERM", "EPERM", "EACCES")).toThrow("EACCES");
  expect(failing("ENOENT")).toThrow("ENOENT");
});

test("a program is never taken from the current folder", () => {
  const scratch = new Scratch();
  scratch.write("tools/package.json", "");
  const folders = ["", ".", scratch.root, `"${scratch.path("tools")}"`].join(delimiter);
  expect(programOnPath("package.json", folders)).toBe(scratch.path("tools/package.json"));
});

test("wildcards", () => {
  const scratch = new Scratch();
  for (const name of ["a/One [1].json", "a/two.JSON", "a/two.py", "a/.hidden.json", "b/two.py"])
    scratch.write(name, "");
  const expand = (pattern: string) => expandWildcards(scratch.path(pattern));
  const paths = (...names: string[]) => names.map((name) => scratch.path(name));
  expect(expand("a/*.json")).toEqual(paths("a/One [1].json", "a/two.JSON"));
  expect(expand("a/one [?].*")).toEqual(paths("a/One [1].json"));
  expect(expand("*/two.py")).toEqual(paths("a/two.py", "b/two.py"));
  expect(expand("?/t*.py")).toEqual(paths("a/two.py", "b/two.py"));
  for (const word of ["HEAD:a/*.json", "soar:*", "nowhere/*", "plain"]) expect(expandWildcards(word)).toEqual([word]);
});

test("a drive is no revision", () => {
  const { result } = new Scratch().json(["check", "Q:\\gone.json", "q:/gone.py"]);
  for (const { message } of result.playbooks) expect(message).toMatch(/: no such file or folder\. Check the path\.$/);
});

test("a hook with CRLF keeps its #! line first", () => {
  expect(withSection("#!/bin/sh\r\nlint\r\n", ["ours"])).toMatch(/^#!\/bin\/sh\r\n# soarctl begin/);
});

test("a checkout with CRLF already holds what soarctl would write", () => {
  const [origin, clone] = [new Scratch(), new Scratch()];
  for (const half of ["json", "py"])
    cpSync(join(ROOT, `fixtures/playbooks/Url_Reputation.${half}`), origin.path(`Url_Reputation.${half}`));
  origin.run(["spec", "Url_Reputation.json", "--out", "."]);
  origin.run(["pack", "Url_Reputation.json", "--out", "export.tgz"]);
  origin.commit();
  clone.git("clone", "--config", "core.autocrlf=true", origin.root, ".");
  expect(clone.read("Url_Reputation.yaml")).toContain("\r\n");
  expect(clone.json(["unpack", "export.tgz", "--out", "."]).first.status).toBe("unchanged");
  expect(clone.json(["spec", "Url_Reputation.json", "--out", "."]).code).toBe(0);
  expect(clone.git("status", "--short")).toBe("");
});
