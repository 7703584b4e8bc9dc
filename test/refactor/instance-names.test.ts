import { expect, test } from "vitest";
import { renameInCode, toInstance } from "../../src/refactor/instance-names.ts";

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
