import { expect, test } from "vitest";
import { renameBlocksInCode } from "../../src/refactor/rename-in-code.ts";

const renamed = (python: string) => renameBlocksInCode(python, new Map([["score", "rate"]]));

test.each([
  "score(container=container)",
  "phantom.act('x', name='score', callback=join_score)",
  "def score_callback(**kwargs):\n    phantom.debug('score_callback() called')",
  'phantom.completed(action_names=["other", "score"])',
  'phantom.collect2(datapath=["filtered-data:score:condition_1:score:action_result.status"])',
  'phantom.get_run_data(key="score:total"), phantom.get_run_data("join_score_called")',
  'phantom.get_format_data(name="score__as_list")',
  'phantom.get_run_data(key=f"score:{name}"), phantom.collect2(datapath=["score:" + path])',
  "then = [score, other]",
  'phantom.save_block_result(key="sum__inputs:0:score:action_result.status", value=1)',
])("a rename follows into `%s`", (python) => {
  expect(renamed(python)).toBe(python.replaceAll("score", "rate"));
});

test.each([
  "score = row.score + 1  # score(container)",
  'phantom.add_artifact(name="score", cef_data={"score": 1})',
  'phantom.debug("score: high")',
  'phantom.debug("score:" + total)',
  "report.score(1)",
])("`%s` is about something else", (python) => {
  expect(renamed(python)).toBe(python);
});
