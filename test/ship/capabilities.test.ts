import { expect, test } from "vitest";
import { compile } from "../../src/compile/compile.ts";
import { sealedPair } from "../../src/compile/pair.ts";
import { Scope } from "../../src/gate/scope.ts";
import { Config } from "../../src/platform/config.ts";
import { save } from "../../src/sandbox/soar/content.ts";
import { capabilitiesOnInstance } from "../../src/ship/capabilities.ts";
import { SoarClient } from "../../src/soar/client.ts";
import { fixture } from "../support/cli.ts";
import { action, child, code, playbook } from "../support/graphs.ts";
import { shipping } from "../support/shipping.ts";

async function instance() {
  const sandbox = await shipping();
  const config = new Config({
    files: [],
    variables: [{ origin: "test", folder: ".", found: false, content: sandbox.env }],
  });
  const access = { config, scope: new Scope() };
  const soar = new SoarClient(access, {
    outside: async () => access,
    signal: new AbortController().signal,
    trace() {},
  });
  const add = (name: string, text) =>
    save(sandbox.store, sandbox.store.named("scm", "local"), { kind: "playbook", name, ...text });
  return { ...sandbox, add, conduct: (row) => capabilitiesOnInstance(soar, row) };
}

const pairOf = (...blocks) => sealedPair(compile(playbook(blocks, undefined, { category: "Enrichment" })));
const lookup = pairOf(action("look", "whois domain", "whois", {}));

test.each([
  ["an enrichment", lookup, ["investigate"]],
  ["a containing child", pairOf(child("next", "Host_Isolation", {})), ["contain"]],
  [
    "a graph that misstates its action's type",
    pairOf(action("look", "block url", "proxy_prod", {})),
    ["contain", "investigate"],
  ],
  [
    "Python that the graph does not show",
    { ...lookup, python: lookup.python.replace("whois domain", "unblock url") },
    ["correct", "investigate"],
  ],
  [
    "an action chosen at run time",
    pairOf(code("pick", [], [], "    phantom.act(container['name'])\n")),
    ["unreadable"],
  ],
  ["a missing child", pairOf(child("next", "Nowhere", {})), ["unreadable"]],
  ["a playbook that calls itself", pairOf(child("again", "Subject", {})), []],
  [
    "a classic playbook",
    { json: fixture("classic/Close_Duplicates.json"), python: fixture("classic/Close_Duplicates.py") },
    ["unreadable"],
  ],
])("the kinds of action of %s", async (_, text, kinds) => {
  const { add, conduct } = await instance();
  expect((await conduct(add("Subject", text))).kinds).toEqual(kinds);
});

test("the revision changes with a child, and with nothing else", async () => {
  const { store, conduct, editThere } = await instance();
  const revision = async () => (await conduct(store.get("playbook", 4))).revision;
  const first = await revision();
  editThere("Host_Isolation", "unrelated");
  expect(await revision()).toBe(first);
  editThere("Url_Reputation", "the child");
  expect(await revision()).not.toBe(first);
});

test("a playbook that cannot be exported is unreadable", async () => {
  const { store, conduct, fail } = await instance();
  fail(/export/, { response: { status: 403, json: { failed: true } } });
  expect(await conduct(store.get("playbook", 2))).toMatchObject({
    kinds: ["unreadable"],
    playbooks: [{ category: "Isolation" }],
  });
});

test("an approver is told of each action, a child's included", async () => {
  const { add, conduct } = await instance();
  const parent = add(
    "Parent",
    pairOf(action("look", "whois domain", "whois", {}), child("next", "Host_Isolation", {})),
  );
  expect((await conduct(parent)).actionLines).toEqual([
    "quarantine device (contain) on edr_prod, in Host_Isolation",
    "whois domain (investigate) on whois, in Parent",
  ]);
});
