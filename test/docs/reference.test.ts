import { expect, test } from "vitest";
import { loadOperations } from "../../src/operations/index.ts";
import { Scratch } from "../support/cli.ts";
import { PAGES } from "./pages.ts";
import { commandPages, toolPages } from "./reference.ts";

test("docs/reference is current; `npx vitest run test/docs --update` writes it", async () => {
  const everything = "mcp --list-tools --transport streamable-http --mode full --toolsets all --workspace .".split(" ");
  const { tools } = new Scratch().json(everything).result;
  const pages = Object.entries({ ...commandPages(), ...toolPages(tools, await loadOperations()) });
  for (const [name, text] of pages) await expect.soft(text).toMatchFileSnapshot(`../../docs/reference/${name}`);

  const written = pages.map(([name]) => `docs/reference/${name}`);
  const leftOver = PAGES.filter((page) => page.startsWith("docs/reference/") && !written.includes(page));
  expect(leftOver).toEqual([]);
});

test("docs/diff.svg is what `diff` draws today", async () => {
  const scratch = new Scratch(".");
  scratch.run(["diff", "playbooks/Phishing_Triage.json", "edited/Phishing_Triage.json", "--out", "diff.svg"]);
  await expect(scratch.read("diff.svg")).toMatchFileSnapshot("../../docs/diff.svg");
});
