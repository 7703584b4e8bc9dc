import { expect, test } from "vitest";
import { parseDatapath, printDatapath, stepsOf } from "../../src/playbook/datapath.ts";

test.each([
  ["artifact:*.cef.url", ["*", "cef", "url"]],
  ["ask:action_result.summary.responses.0", ["summary", "responses", 0]],
  ["note:formatted_data", []],
  ["work:custom_function:total", ["total"]],
  ["filtered-data:keep:condition_2:child:playbook_output:rows.007", ["rows", "007"]],
])("%s is read to steps and printed back", (text, steps) => {
  const datapath = parseDatapath(text);
  expect([stepsOf(datapath), printDatapath(datapath)]).toEqual([steps, text]);
});
