import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkSpl } from "../../src/languages/spl/check.ts";
import { COMMANDS } from "../../src/languages/spl/commands.ts";
import { parseSpl, SPL_LIMITS } from "../../src/languages/spl/parse.ts";
import { withPositions } from "../../src/languages/spl/positions.ts";
import { scan } from "../../src/languages/spl/scanner.ts";
import { searchRulesOf } from "../../src/splunk/guard-policy.ts";
import { profilePolicy } from "../../src/splunk/guard-profiles.ts";
import { PASSING, REFUSED } from "./searches.ts";

const rulesOf = (policy) => searchRulesOf(policy, policy.roles[policy.defaults.role]);
const STRICT = rulesOf(profilePolicy("strict", ["main", "wineventlog"]));
const ENGINEER = rulesOf(profilePolicy("engineer"));
const now = Date.UTC(2026, 5, 1) / 1000;

function reasons(text: string, rules = STRICT, earliest = "-24h") {
  return withPositions(text, checkSpl(parseSpl(text), rules, { earliest, now })).map(({ message }) => message);
}

test.each(PASSING)("passes %s", (text) => expect(reasons(text)).toEqual([]));
test.each(REFUSED)("refuses %s", (text, words) => expect(reasons(text).join("\n")).toContain(words));

// Searches as analysts type them. Each verdict is model-labelled, from the rules and before any run.
const everyday = readFileSync(new URL("everyday.txt", import.meta.url), "utf8").trim();
test.each(everyday.split(/\r?\n/))("%s", (line) => {
  const found = reasons(line.slice("refuse ".length));
  if (line.startsWith("pass")) expect(found).toEqual([]);
  else expect(found).not.toEqual([]);
});

const PASTE = '[| makeresults | eval search="| outputlookup x.csv" | fields search]';

test("no command that may be used takes a subsearch that pastes text in", () => {
  const takeSubsearches = ["append", "appendcols", "join", "multisearch", "set", "union", "foreach", "appendpipe"];
  const rules = { ...ENGINEER, customCommands: ["cyberchef"] };
  for (const command of [...COMMANDS.keys(), "cyberchef"]) {
    const places = takeSubsearches.includes(command) ? [] : [`a ${PASTE}`, PASTE];
    for (const place of [...places, `a=${PASTE} [search index=main]`, `f(${PASTE})`])
      expect(reasons(`index=main | ${command} ${place}`, rules), `${command} ${place}`).not.toEqual([]);
  }
});

test.each([
  `index=main | join ${PASTE} [search index=main]`,
  `index=main | foreach ${PASTE} [eval a=1]`,
  "index=main | stats count [search index=main]",
  "index=main | eval a=[search index=main | return $user]",
  "index=main | where a>[search index=main | stats first(b) as n | return $n]",
  "index=main | where a>[search index=main | stats count by n | return $n]",
  'index=main | table [| makeresults | setfields query="a | delete"]',
  "index=main | lookup dnslookup.csv a",
  "| inputlookup dnslookup",
])("refuses %s", (text) => expect(reasons(text)).not.toEqual([]));

test.each([
  'index=main | setfields a="b", c="d"',
  "index=main | lookup local=true dnslookup clientip AS src OUTPUT clienthost",
  "index=main earliest=5/30/2026:0:0:0 latest=5/31/2026:9:5:7",
  "index=main | where bytes>[search index=main | stats avg(bytes) as usual | return $usual]",
  "index=main | eval total=[search index=main | stats count | return $count]",
  "index=main | where [search index=main | fields index user]",
])("passes %s", (text) => expect(reasons(text)).toEqual([]));

test("the job's range counts at each level that sets none of its own", () => {
  const under = (text: string, earliest: string) => reasons(text, STRICT, earliest).length;
  expect(under("index=main", "")).toBe(1);
  expect(under("index=main earliest=-1h", "-90d")).toBe(0);
  expect(under("index=main earliest=-1h OR x", "-90d")).toBe(1);
  expect(under("index=main earliest=-1h | append [search index=main]", "-90d")).toBe(1);
  expect(under("index=main | search earliest=-1h", "-90d")).toBe(1);
});

test("a role reads the lookups, data models and index prefixes that it lists", () => {
  const rules = { ...STRICT, indexes: ["app_*"], lookups: ["assets"], datamodels: ["Web"] };
  const text =
    "| from datamodel:Web.Proxy | lookup assets ip | append [| tstats count from datamodel=Web] | append [search index=app_a]";
  expect(reasons(text, rules)).toEqual([]);
  expect(reasons(text.replaceAll("Web", "Email").replace("assets", "hr").replace("app_a", "ap"), rules)).toHaveLength(
    4,
  );
  expect(reasons('| inputlookup [| makeresults | eval x="hr" | return $x] assets', rules)).toHaveLength(2);
});

test("an engineer reads any named index, lookup or data model, but runs nothing unknown", () => {
  for (const text of [
    "index=hr earliest=-90d@d",
    "| inputlookup a.csv",
    "| tstats count from datamodel=Web",
    "| dbinspect index=hr",
  ])
    expect(reasons(text, ENGINEER)).toEqual([]);
  for (const text of [
    "error",
    "index=*",
    "| loadjob 1",
    "| from savedsearch:x",
    "index=a | custom",
    "| rest /services",
  ])
    expect(reasons(text, ENGINEER)).toHaveLength(1);
  expect(reasons("index=a | custom", { ...ENGINEER, customCommands: ["custom"] })).toEqual([]);
});

describe("for any search", () => {
  const check = (property) => fc.assert(property, { seed: 8, numRuns: 1000 });
  const gap = fc.constantFrom(" ", "\t", "\r\n", "  \n", "```c```", " ```it's \"odd | delete [``` ");
  const maybeGap = fc.oneof(fc.constant(""), gap);

  test("a denied command is refused at any depth, in any case and spacing", () => {
    const denied = [...COMMANDS].filter(([name, { harm }]) => harm || name === "rest").map(([name]) => name);
    const wrapper = fc.constantFrom(
      "index=main [search @ | fields host]",
      "index=main | append [search @]",
      "index=main | join host [search @] | head 1",
      "index=main | foreach * [search @]",
      "index=main | eval x=if(a, [search @], 1)",
    );
    const command = fc.mixedCase(fc.constantFrom(...denied));
    check(
      fc.property(
        fc.constantFrom(...PASSING),
        command,
        maybeGap,
        maybeGap,
        fc.array(wrapper, { maxLength: 8 }),
        (base, name, before, after, wrappers) => {
          const inner = `${wrappers.length > 0 ? "index=main" : base}${before}|${after}${name} x`;
          const text = wrappers.reduce((nested, outer) => outer.replace("@", () => nested), inner);
          for (const rules of [STRICT, ENGINEER])
            expect(reasons(text, rules).some((reason) => reason.startsWith(`${name.toLowerCase()} `))).toBe(true);
        },
      ),
    );
  });

  test("comments and white space change no verdict", () => {
    const searches = [...PASSING, ...REFUSED.map(([text]) => text)].filter((text) => !parseSpl(text).error);
    check(
      fc.property(fc.constantFrom(...searches), fc.infiniteStream(gap), (text, gaps) => {
        const respaced = scan(text, []).map(({ start, end, glued, kind }, at, all) => {
          const isFree = !glued || ["|", "]"].includes(kind) || ["|", "["].includes(all[at - 1].kind);
          return (isFree ? ` ${gaps.next().value}` : "") + text.slice(start, end);
        });
        expect(reasons(respaced.join("") + gaps.next().value).length > 0).toBe(reasons(text).length > 0);
      }),
    );
  });

  test("no text throws", () => {
    const pieces =
      `| [ ] ( ) " \` \`\`\` \\ = != < , OR NOT IN index main earliest -1d @ search tstats where from by as join union
      lookup eval rename return fields foreach datamodel : * <<FIELD>> constructor __proto__`.split(/\s+/);
    const soup = fc.array(fc.tuple(fc.constantFrom(...pieces), fc.constantFrom("", " ", " ")), { maxLength: 12 });
    const text = fc.oneof(
      fc.string({ unit: "binary" }),
      soup.map((parts) => parts.flat().join("")),
    );
    const opening = fc.constantFrom("", "| ", "index=main [| makeresults | ", "| tstats ");
    fc.assert(
      fc.property(opening, text, (start, rest) => {
        const whole = start + rest + (start.includes("[") ? "]" : "");
        for (const { start, end, fix } of checkSpl(parseSpl(whole), STRICT, { earliest: "-1h", now }))
          expect(start <= end && end <= whole.length && fix !== "").toBe(true);
      }),
      { seed: 8, numRuns: 20_000 },
    );
  });

  // Work that grew with the square of the text would take minutes here.
  test.each([
    "a ",
    "NOT ",
    "a OR ",
    '""',
    "\\",
    "a",
    "(a)",
    "|x",
    "[a]",
    "`m` ",
    "earliest=",
    '"earliest"IN(a)',
    "from a=b ",
    "daysago=1\n",
    "<<",
    "a=",
    ",",
  ])("the longest text of %j is judged", (piece) => {
    for (const opening of ["", "| tstats ", "| union ", "x [| stats "]) {
      const text = `${opening}${piece.repeat((SPL_LIMITS.characters - 20) / piece.length)} z${opening.includes("[") ? "]" : ""}`;
      expect(reasons(text).length).toBeGreaterThan(0);
    }
  });

  test("nesting and length have limits", () => {
    expect(reasons("(".repeat(10_000))).toEqual(["The search nests more than 50 deep."]);
    expect(reasons("a".repeat(200_001))).toEqual(["The search is longer than 200000 characters."]);
  });
});
