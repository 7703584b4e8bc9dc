import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";
import { misuseOf } from "../support/usage.ts";
import { commandsShown, PAGES, proseOf, read, shellBlocks } from "./pages.ts";
import { runSession } from "./session.ts";

function anchorsOf(page: string): string[] {
  return [...proseOf(read(page)).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function brokenLinks(page: string): string[] {
  const prose = proseOf(read(page)).replace(/`[^`\n]*`/g, "");
  const links = [...prose.matchAll(/\]\((?!\w+:)([^)]+)\)/g)].map(([, link]) => link);
  return links.filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path ? posix.join(posix.dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
}

test.each(PAGES)("%s has links that lead somewhere, and commands and options that exist", (page) => {
  const misuses = commandsShown(read(page)).flatMap((words) => misuseOf(words) ?? []);
  expect([...brokenLinks(page), ...misuses]).toEqual([]);
});

test("a wrong command, option or exit code is noticed", async () => {
  const page = "`soarctl soar box list`\n\n```sh\nA=1 soarctl show x | soarctl check --fast # exits 1\n```\n";
  expect(commandsShown(page).flatMap((words) => misuseOf(words) ?? [])).toEqual([
    "soarctl check --fast: there is no option --fast",
    "soarctl soar box list: there is no command box",
  ]);
  if (process.platform !== "win32") expect((await runSession(shellBlocks(page))).code).toBe(1);
});

test("the manual's index links to every guide", () => {
  const guides = PAGES.flatMap((page) => /^docs\/((?!README|reference\/|rules\/).*)/.exec(page)?.[1] ?? []);
  expect(guides.filter((page) => !read("docs/README.md").includes(`](${page})`))).toEqual([]);
});
