import { test } from "vitest";
import operations from "../../src/operations/sentinelone/toolset.ts";
import { PLAIN } from "../../src/platform/terminal.ts";
import { sentinelOneStandIn } from "../../src/sandbox/sentinelone/index.ts";
import { Scratch } from "../support/cli.ts";
import { attended } from "../support/gate.ts";
import { FUZZING } from "../support/odd.ts";
import { startSpoiler } from "../support/spoil.ts";
import { TOOLS } from "./calls.ts";

test("whatever SentinelOne answers, a tool gives a result or a clear error", FUZZING, async () => {
  const { env, learn, fuzz } = await startSpoiler(sentinelOneStandIn());
  const { root } = new Scratch();
  const settings = { ...env, SOARCTL_HOME: root, SOARCTL_S1_TIMEOUT: "5" };
  const { call } = await attended(root, ["--toolsets", "sentinelone"], settings);
  for (const [tool, [, input]] of Object.entries(TOOLS)) await learn(tool, input, () => call(tool, input));
  await fuzz(250, async (tool, input) => {
    const answer = await call(tool, input);
    const result = JSON.parse(answer.data);
    // A shell would show the same result as text.
    if (!answer.isError) operations.find(({ name }) => name === tool)?.text(result, PLAIN, input as never);
    return answer;
  });
});
