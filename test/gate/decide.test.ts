import fc from "fast-check";
import { expect, test } from "vitest";
import { decide } from "../../src/gate/policy/decide.ts";
import { APPROVAL_LEVELS, policyOf } from "../../src/gate/policy/policy.ts";

const ACT: any = { name: "act", effect: "act" };
const run = (category?: string, more: object = {}): any => ({
  acts: ["run-playbook"],
  playbooks: [{ name: "p", category }],
  kinds: ["investigate"],
  ...more,
});

test.each([
  ["an enrichment", run("Enrichment"), "ALLOW", 0.1],
  ["an eviction", run("Message Eviction"), "APPROVE_1CLICK", 0.1],
  ["an isolation", run("Isolation"), "APPROVE_2PERSON", 0.4],
  ["an unknown category", run("constructor"), "APPROVE_2PERSON", 0.1],
  ["no category", run(), "APPROVE_2PERSON", 0.1],
  ["an enrichment that contains", run("Enrichment", { kinds: ["investigate", "contain"] }), "APPROVE_2PERSON", 0.4],
  ["an enrichment that corrects", run("Enrichment", { kinds: ["correct"] }), "APPROVE_1CLICK", 0.1],
  ["an unreadable enrichment", run("Enrichment", { kinds: "unreadable" }), "APPROVE_2PERSON", 0.1],
  ["unreadable targets", run("Enrichment", { targets: "unreadable" }), "APPROVE_2PERSON", 0.1],
  [
    "a critical asset, last of many",
    run("Enrichment", { targets: [...Array(500).fill("pc"), "DC01.corp.example"] }),
    "APPROVE_2PERSON",
    0.6,
  ],
  ["a containing action on its own", { acts: ["run-action"], kinds: ["contain"] }, "APPROVE_2PERSON", 0.4],
  [
    "the import of a containing playbook",
    run("Enrichment", { acts: ["import"], kinds: ["contain"] }),
    "APPROVE_2PERSON",
    0.4,
  ],
  ["a delete", { acts: ["delete"] }, "APPROVE_1CLICK", 0.1],
  ["a change of roles", { acts: ["role"] }, "APPROVE_2PERSON", 0.1],
  ["an act that says nothing", {}, "APPROVE_2PERSON", 0.1],
])("by default, %s", (_name, facts, level, risk) => {
  expect(decide(policyOf(), ACT, facts)).toMatchObject({ level, risk });
});

test.each([
  ["cto@corp.example", true],
  ["CORP\\Administrator", true],
  ["svc_backup", true],
  ["dana-adm", true],
  ["prod-db02.corp.example", true],
  ["Domain Admins", true],
  ["active directory", false],
  ["9f2bdc1a77", false],
  ["cookie", false],
  ["visa_number", false],
  ["DC=corp,DC=example", false],
  ["invite.ics", false],
])("%s is a critical target: %s", (target, isCritical) => {
  expect(decide(policyOf(), ACT, run("Enrichment", { targets: [target] })).level).toBe(
    isCritical ? "APPROVE_2PERSON" : "ALLOW",
  );
});

test("a raw write is no way round a denial", () => {
  expect(
    decide(policyOf({ acts: { raw: "ALLOW" }, categories: { Isolation: "DENY" } }), ACT, { acts: ["raw"] }).level,
  ).toBe("DENY");
});

test("no confidence, kind or target that is added lowers an approval level", () => {
  const policy = policyOf({ risk: { one_approval: 0.05 } });
  const kinds = fc.subarray(["investigate", "generic", "correct", "contain", "odd"]);
  const targets = fc.subarray(["pc", "dc01", "ceo"]);
  const rank = (facts: any, confidence?: number) =>
    APPROVAL_LEVELS.indexOf(decide(policy, ACT, facts, confidence).level);
  fc.assert(
    fc.property(
      fc.constantFrom("Enrichment", "File Collection", "Isolation"),
      kinds,
      kinds,
      targets,
      fc.double({ min: 0, max: 1, noNaN: true }),
      (category, a, b, aimedAt, confidence) => {
        expect(rank(run(category, { kinds: [...a, ...b], targets: aimedAt }), confidence)).toBeGreaterThanOrEqual(
          rank(run(category, { kinds: a })),
        );
      },
    ),
    { seed: 1 },
  );
});
