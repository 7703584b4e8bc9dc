import { expect, test } from "vitest";
import { compile } from "../../src/compile/compile.ts";
import { blocksNamedBy } from "../../src/playbook/datapath.ts";
import { soarJson } from "../../src/playbook/json.ts";
import { referencesOf } from "../../src/playbook/references.ts";
import { renameBlocks, renumberBlocks } from "../../src/refactor/rename.ts";
import { fixture } from "../support/cli.ts";

const load = (name: string) => JSON.parse(fixture(`playbooks/${name}.json`));
const reversed = (map: Map<string, string>) => new Map([...map].map(([from, to]) => [to, from]));

test.each(["Phishing_Triage", "Url_Reputation"])(
  "every datapath of %s follows a rename, and renaming back restores it",
  (name) => {
    const playbook = load(name);
    const blocks = () => Object.values<any>(playbook.coa.data.nodes);
    const names = new Map<string, string>(
      blocks()
        .slice(2)
        .map(({ data }) => [data.functionName, `new_${data.functionName}`]),
    );
    renameBlocks(playbook, names);
    const named = blocks().flatMap((block) =>
      referencesOf(playbook, block).flatMap(({ datapath }) => blocksNamedBy(datapath)),
    );
    expect(named.length).toBeGreaterThan(5);
    expect(named.filter((block) => !block.startsWith("new_"))).toEqual([]);
    renameBlocks(playbook, reversed(names));
    expect(soarJson(playbook)).toBe(fixture(`playbooks/${name}.json`));
  },
);

test("swapping two ids only reorders the functions", () => {
  const playbook = load("Phishing_Triage");
  const functions = () => compile(playbook).sections.map(({ text }) => text);
  const before = functions();
  renumberBlocks(
    playbook,
    new Map([
      ["2", "9"],
      ["9", "2"],
    ]),
  );
  expect(functions()).not.toEqual(before);
  expect(functions().sort()).toEqual(before.sort());
});
