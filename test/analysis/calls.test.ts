import fc from "fast-check";
import { expect, test } from "vitest";
import { calleesFirst, callsOf } from "../../src/analysis/calls.ts";
import { fixture } from "../support/cli.ts";

test("a playbook's calls are those of its graph and of its Python", () => {
  const python = `${fixture("playbooks/Phishing_Triage.py")}\n    phantom.act(action='wipe disk', parameters=[])`;
  expect(callsOf(JSON.parse(fixture("playbooks/Phishing_Triage.json")), python)).toEqual({
    actions: new Set(["whois domain", "block url", "wipe disk"]),
    actionTypes: new Set(["investigate", "contain"]),
    playbooks: new Set(["local/Url_Reputation"]),
    functions: new Set(),
    computed: false,
  });
});

test.each([
  "phantom.act(name, parameters=[])",
  'phantom.act("block " + what)',
  'phantom.playbook(f"local/{name}")',
  "start = phantom.act",
  "api = phantom",
  'phantom.requests.post(phantom.build_phantom_rest_url("action_run"), json=body)',
  "from phantom.rules import act",
  "import phantom.rules as rules",
  "import phantom as api",
  '@phantom.act("block ip")\ndef a(): pass',
  "@exec(code)\ndef a(): pass",
  'phantom.\uff41ct("block ip")',
  String.raw`phantom.act("block\N{SPACE}ip")`,
  'getattr(phantom, "act")("block ip")',
])("what `%s` starts cannot be known", (python) => {
  expect(callsOf(undefined, python).computed).toBe(true);
});

test.each([
  '    # phantom.act("block ip")',
  'count = 1  # phantom.act("block ip")',
  `help = """\nphantom.act("block ip")\n"""`,
  `phantom.debug('phantom.act(name) and exec(code)')`,
])("`%s` starts nothing", (python) => {
  expect(callsOf(undefined, python)).toMatchObject({ actions: new Set(), computed: false });
});

test("a callee is found wherever its keyword stands", () => {
  const calls = callsOf(undefined, 'phantom.playbook(\n  container=container,\n  playbook="dev/" "Child")');
  expect(calls).toMatchObject({ playbooks: new Set(["dev/Child"]), computed: false });
});

test("every item comes once, and after its callees unless they call it back", () => {
  const graphs = fc.array(fc.array(fc.nat(7), { maxLength: 3 }), { minLength: 8, maxLength: 8 });
  const reaches = (calls: number[][], from: number, to: number) => {
    const found = new Set([from]);
    for (const item of found) for (const next of calls[item]) found.add(next);
    return found.has(to);
  };
  fc.assert(
    fc.property(graphs, (calls) => {
      const order = calleesFirst([...calls.keys()], (item) => calls[item]);
      expect(order.toSorted()).toEqual([...calls.keys()]);
      for (const [caller, callees] of calls.entries())
        for (const callee of callees.filter((one) => !reaches(calls, one, caller)))
          expect(order.indexOf(callee)).toBeLessThan(order.indexOf(caller));
    }),
    { seed: 1 },
  );
});
