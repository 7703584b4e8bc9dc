import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { Workspace } from "../../src/platform/workspace.ts";
import { Programs } from "../../src/project/programs.ts";
import { runTest } from "../../src/testing/run-test.ts";
import { readTestFile } from "../../src/testing/test-file.ts";
import { runner } from "../run/running.ts";
import { Scratch } from "../support/cli.ts";
import { damaged, FUZZING, ODD, ROUNDS, unlessRefused } from "../support/odd.ts";

const OPERATORS = ["$contains", "$matches", "$unordered", "$count", "$exactly", "$not"];
const odd = [...ODD, ...OPERATORS.flatMap((name) => [{ [name]: null }, { [name]: [{}] }]), { constructor: 1 }];

test.each(["Phishing_Triage", "Host_Isolation"])(
  "a damaged test of %s gets a verdict or a message",
  FUZZING,
  async (name) => {
    const scratch = new Scratch("playbooks");
    const workspace = () => Workspace.unconfined(scratch.root);
    const program = await new Programs({ workspace: workspace() } as any).at(`${name}.json`);
    const file = `${name}.test.yaml`;
    const sound = parse(scratch.read(file));
    const verdicts = new Set<string>();
    const property = fc.asyncProperty(damaged({ ...sound, tests: sound.tests.slice(0, 1) }, odd), async (content) => {
      scratch.write(file, stringify(content));
      const read = readTestFile(file, workspace());
      for (const written of "tests" in read ? read.tests : []) {
        const one = unlessRefused(written.read);
        verdicts.add(one ? (await runTest(runner, program, one)).status : "refused");
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 50 * ROUNDS });
    expect([...verdicts]).toEqual(expect.arrayContaining(["pass", "fail", "refused"]));
  },
);
