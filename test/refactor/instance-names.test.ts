import { expect, test } from "vitest";
import { renameInCode, toInstance, withNames } from "../../src/refactor/instance-names.ts";
import { action, playbook } from "../support/graphs.ts";

const rename = toInstance({ assets: { mail: "smtp" }, repositories: { dev: "prod" }, labels: { test: "events" } });

test.each([
  [
    'phantom.playbook(container=container, playbook="dev/Child")',
    'phantom.playbook(container=container, playbook="prod/Child")',
  ],
  ['phantom.playbook(f"dev/{name}")', 'phantom.playbook(f"prod/{name}")'],
  ["phantom.custom_function(\n  'dev/' + name)", "phantom.custom_function(\n  'prod/' + name)"],
  [`phantom.act("send", rows, ['mail'])`, `phantom.act("send", rows, ['smtp'])`],
  ['assets = ["mail", other["mail"]]', 'assets = ["smtp", other["mail"]]'],
  ['phantom.set_label(get(1), "test")', 'phantom.set_label(get(1), "events")'],
])("`%s` is mapped", (python, mapped) => {
  expect(renameInCode(python, rename)).toBe(mapped);
});

test.each(['# phantom.playbook("dev/Child")', `note = 'assets=["mail"]'`, 'phantom.playbook(name, name="dev/Child")'])(
  "`%s` is left alone",
  (python) => {
    expect(renameInCode(python, rename)).toBe(python);
  },
);

test("a mapping follows a name through a variable, and refuses one that is worked out", () => {
  const mapping = toInstance({ assets: { dev: "prod" } });
  const withCode = (lines: string, globalCustomCode?: string) =>
    withNames(
      playbook([action("scan", "scan host", "dev", {}, { customCode: `def scan():\n${lines}` })], undefined, {
        data: { globalCustomCode },
      }),
      mapping,
    );
  const followed = withCode('    where = "dev"\n    phantom.act("scan host", assets=[where])');
  expect(followed.coa.data.nodes[2].customCode).toContain('where = "prod"');
  expect(() => withCode('    phantom.act("scan host", assets=[WHERE])', 'WHERE = "dev"')).toThrow(
    '"dev" cannot be mapped',
  );
  expect(() => withCode('    where = "dev"\n    phantom.act("scan host", [{"index": where}], assets=[where])')).toThrow(
    "also uses `where`",
  );
  expect(() => withCode('    phantom.act("scan host", assets=pick())')).toThrow("its mapped name cannot be mapped");
});
