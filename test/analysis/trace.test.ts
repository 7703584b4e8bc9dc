import { expect, test } from "vitest";
import { traceRun } from "../../src/analysis/trace.ts";
import { fixture } from "../support/cli.ts";

const triage = JSON.parse(fixture("playbooks/Phishing_Triage.json"));
const called = (...names: string[]) => names.map((name) => ({ message: `${name}() called`, isError: false }));
const done = (name: string, status = "success") => ({ name, status, message: `${name} said so` });
const OPENING = called("on_start", "find_links", "score_links", "look_up_domain", "join_is_malicious");

function trace(log, actions, hasEnded = true) {
  const { path, problems } = traceRun(triage, log, actions, hasEnded);
  return {
    path: path.map(({ block, evidence }) => block.data.functionName + (evidence === "inferred" ? "?" : "")),
    problems: problems.map(({ block, missing, ...rest }: any) => ({
      ...rest,
      block: block.data.functionName,
      missing: missing?.map(({ data }) => data.functionName),
    })),
  };
}

test("a clean run has a path and no problem", () => {
  expect(trace([...OPENING, ...called("is_malicious", "close_case", "on_finish")], [done("look_up_domain")])).toEqual({
    path: ["on_start", "find_links", "score_links", "look_up_domain", "is_malicious", "close_case", "on_finish"],
    problems: [],
  });
});

test("a join that never opened names the block that started nothing", () => {
  expect(trace([...OPENING, ...called("on_finish")], []).problems).toEqual([
    { kind: "join-never-opened", block: "is_malicious", missing: ["look_up_domain"] },
  ]);
});

test("a join is not blamed while the run goes on", () => {
  expect(trace(OPENING, [done("look_up_domain", "running")], false).problems).toMatchObject([
    { kind: "action-pending", block: "look_up_domain" },
  ]);
});

test("with logging off, the path comes from the actions", () => {
  const { path, problems } = trace([], [done("look_up_domain"), done("ask_analyst"), done("block_url", "failed")]);
  expect(path.join(" ")).toBe("on_start? find_links? look_up_domain is_malicious? ask_analyst was_approved? block_url");
  expect(problems).toMatchObject([{ kind: "action-failed", block: "block_url", message: "block_url said so" }]);
});

const TRACEBACK = [
  "Traceback (most recent call last):",
  '  File "Phishing_Triage", line 158, in is_malicious',
  '  File "Phishing_Triage", line 320, in close_case',
  '  File "json/decoder.py", line 3, in decode',
  "KeyError: 'x'",
];

test.each([
  ["one log line", [TRACEBACK.join("\n")]],
  ["a log line each", TRACEBACK],
])("a traceback in %s blames its innermost block", (_, messages) => {
  const log = messages.map((message) => ({ message, isError: true }));
  expect(trace([...OPENING, ...log], [done("look_up_domain")]).problems).toEqual([
    { kind: "exception", block: "close_case", line: 320, message: "KeyError: 'x'" },
  ]);
});
