// People and assistants copy examples, so none may have a fault that `check --run` finds.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadOperations } from "../../src/operations/index.ts";
import { ROOT, Scratch } from "../support/cli.ts";
import { connect } from "../support/mcp.ts";
import { PAGES, read } from "./pages.ts";

const shared = { env: { SOARCTL_HOME: process.env.SOARCTL_HOME } };

/** A whole spec, in a fence or in running text, from its first key to the end of its blocks. */
const SPEC = /^(?:[a-z_]+:.*\n(?: .*\n|\n)*)*?start: .*\n+blocks:\n(?: .*\n|\n)+/gm;

async function servedTexts(scratch: Scratch): Promise<[string, string][]> {
  const { client, call } = await connect(scratch.root, ["--toolsets", "all"]);
  const texts = [client.getInstructions() ?? ""];
  const { resources } = await client.listResources();
  const operations = await loadOperations();
  // The others are an instance's records.
  for (const { name, uri } of resources)
    if (operations.some((one) => one.name === name && one.effect === "compute"))
      texts.push(...(await client.readResource({ uri })).contents.map(({ text }: any) => text));
  for (const { name, arguments: wanted = [] } of (await client.listPrompts()).prompts) {
    const given = Object.fromEntries(wanted.map((one) => [one.name, "1"]));
    texts.push(
      ...(await client.getPrompt({ name, arguments: given })).messages.map(({ content }: any) => content.text),
    );
  }
  texts.push((await call("block_types", { types: ["spec"] })).text);
  return texts.map((text, at) => [`served ${at}`, text]);
}

test("every spec in the docs, the tools' descriptions and the server's texts is clean, as are the samples", async () => {
  const scratch = new Scratch("playbooks");
  cpSync(join(ROOT, "examples", "playbooks"), scratch.root, { recursive: true });
  const sources = [
    ...PAGES.map((page) => [page, read(page)]),
    ...(await loadOperations()).map(({ name, description }) => [name, description]),
    ...(await servedTexts(scratch)),
  ];
  const names = sources.flatMap(([source, text]) =>
    [...`${text}\n`.matchAll(SPEC)].map(([spec], at) => {
      const name = `${source.replace(/\W/g, "_")}_${at}`;
      scratch.write(`specs/${name}.yaml`, spec);
      return name;
    }),
  );
  expect(names).toEqual(
    expect.arrayContaining(["playbook_new_0", "docs_write_tutorial_md_0", "docs_write_specs_md_0"]),
  );
  expect(scratch.run(["new", "specs", "--out", "."])).toMatchObject({ code: 0 });

  // The tutorial starts with a wrong input on purpose, and an example may leave out its apps and children.
  scratch.write(".soarctl-check.yaml", "rules: {unknown-input: off, missing-callee: off, incomplete-block: off}");
  const { playbooks } = scratch.json(["check", "--run"], shared).result;
  const said = playbooks.flatMap(({ name, findings }) => findings.map(({ rule }) => `${name}: ${rule}`));
  // docs/check/check-run.md shows these two.
  expect(said).toEqual(["Phishing_Triage: stalled-join", "Phishing_Triage: contains-clean-row"]);
  expect(scratch.json(["check", join(ROOT, "examples", "playbooks"), "--strict"]).code).toBe(0);
  expect(scratch.json(["test", "Block_Malicious_Links.json"], shared).first.status).toBe("pass");
});
