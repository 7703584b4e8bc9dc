import { expect, test } from "vitest";
import tools from "../../src/operations/soar/tools.ts";
import { startSandbox } from "../support/sandbox.ts";

const argumentsOf = (line: string) =>
  [...line.matchAll(/'([^']*)'|"([^"]*)"|\S+/g)].map(([word, single, double]) => single ?? double ?? word);

const changing = tools.filter(({ effect, command }) => command && effect !== "read");
const reading = tools.filter(({ effect, command }) => command && effect === "read");

test.each([
  ["reading", reading],
  ["changing", changing],
])("the example of each %s command works on the sandbox", { timeout: 120_000 }, async (_kind, operations) => {
  await Promise.all(
    [0, 1].map(async (half) => {
      for (const { command, effect } of operations.filter((_, at) => at % 2 === half)) {
        const { run, store } = await startSandbox();
        store.add("container", { name: "Trial", label: "test" });
        const example = command.examples[0].replace("COMMIT_SHA", store.get("custom_function", 1).commit_sha);
        const line = `${command.words} ${example}${effect === "read" ? "" : " --yes"}`;
        const { code, stdout } = await run(argumentsOf(line));
        expect([line, code, stdout]).toEqual([line, 0, expect.stringMatching(/^(?!.*(undefined|\[object|NaN)).+/s)]);
      }
    }),
  );
});
