// Saves the tests that a caller hands over, among a playbook's hand-written ones.
import { dirname, join, relative } from "node:path";
import { checked, Mistakes, mapAll, mistake, within } from "../author/mistakes.ts";
import { type Typed, writeYaml } from "../author/yaml.ts";
import { InputError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import { decodeText } from "../platform/text.ts";
import { slashed, type Workspace } from "../platform/workspace.ts";
import { Programs } from "../project/programs.ts";
import { saveFiles } from "../project/write.ts";
import type { Runner } from "../run/runner.ts";
import { readScenarioText } from "../run/scenario-text.ts";
import type { SourceContext } from "../sources/context.ts";
import { isHalf, withoutExtension } from "../sources/pair.ts";
import { isUntouched } from "./generate/stamp.ts";
import { runTest } from "./run-test.ts";
import { TEST_FILE_VERSION, type TestCase, type TestFile, testCase } from "./schema.ts";
import { findSuites, type Suite } from "./select.ts";
import { laidOver, readTestFile, TEST_FILE } from "./test-file.ts";
import { withTest } from "./with-test.ts";

/** Ends the name of a file that stands beside a generated one. */
const SECOND = ".own";

export interface SavedTest {
  name: string;
  file: string;
  replaced: boolean;
  /** The keys of the file's own `given`, which the test gets too. */
  shared: string[];
}

/** A test that fails is saved, since it may come before its fix. If one has a mistake, none is. */
export async function saveTests(
  path: string,
  typed: Typed,
  runner: Runner,
  context: SourceContext,
  seconds: number,
): Promise<SavedTest[]> {
  const { workspace } = context;
  const tests = typed.byLine(() => testsIn(typed.value));
  const suite = suiteAt(path, workspace);
  const program = await new Programs(context).at(suite.path);
  const texts = new Map(suite.files.map((file) => [file, decodeText(workspace.read(file), file)]));
  const generated = suite.files.filter((file) => isUntouched(texts.get(file) as string));
  const home = homeIn(suite, generated, path);
  if (!texts.has(home) && workspace.exists(home))
    throw new InputError(`${home}: holds other work. Rename it, or give the path of another test file.`);

  const changed = new Map<string, string>();
  const saved: SavedTest[] = [];
  for (const [at, test] of tests.entries()) {
    const namesake = suite.tests.find(({ name }) => name === test.name)?.file;
    if (namesake && generated.includes(namesake))
      throw new InputError(`${namesake} is generated, and has a test named "${test.name}". Give yours another name.`);
    const file = namesake ?? home;
    const old = changed.get(file) ?? texts.get(file);
    const text = old === undefined ? firstText(file, suite.path, test, workspace) : withTest(old, test, file);
    const { given: shared } = readScenarioText(text, file).value as TestFile;
    const { mistakes } = await runTest(runner, program, { ...test, given: laidOver(test.given, shared) }, { seconds });
    typed.byLine(() =>
      within(placeOf(at, typed.value), () => {
        if (mistakes.length > 0) throw new Mistakes(mistakes);
      }),
    );
    changed.set(file, text);
    saved.push({ name: test.name, file, replaced: namesake !== undefined, shared: Object.keys(shared ?? {}) });
  }
  saveFiles(
    [...changed].map(([path, content]) => ({ path, content })),
    workspace,
  );
  return saved;
}

const placeOf = (at: number, all: unknown) => (Array.isArray(all) ? [at] : []);

function testsIn(value: unknown): TestCase[] {
  const names = new Set<string>();
  const tests = mapAll([value].flat(), (one, at) =>
    within(placeOf(at, value), () => {
      const test = checked(testCase, one);
      if (names.size === names.add(test.name).size) throw mistake("Two tests have this name. Rename one.", "name");
      return test;
    }),
  );
  if (tests.length === 0) throw mistake("Give at least one test, as {name, given, expect}.");
  return tests;
}

function suiteAt(path: string, workspace: Workspace): Suite {
  if (!(isHalf(path) || TEST_FILE.test(path)) || !workspace.exists(path))
    throw new InputError(hint`${path}: --save needs a playbook's .json or .py on disk, or one of its test files.`);
  // A test file stands for its playbook, which may have others.
  const playbook = isHalf(path) ? path : (readTestFile(path, workspace).playbook ?? path);
  const [suite = { path, name: path, files: [], tests: [], failures: [] }] = findSuites([path, playbook], workspace);
  const [failure] = suite.failures;
  if (failure) throw new InputError(`${failure.message}\nNothing was saved. Correct that file first.`);
  return suite;
}

/** NAME.test.yaml is left for the generator, unless a person has taken it. Other files are for one matter, as a recording is. */
function homeIn({ path, name, files }: Suite, generated: string[], named: string): string {
  const isGeneral = (file: string) =>
    [name, name + SECOND].some((stem) => join(dirname(file), stem) === join(file.replace(TEST_FILE, "")));
  const own = files.find((file) => !generated.includes(file) && (file === named || isGeneral(file)));
  return own ?? `${generated[0]?.replace(TEST_FILE, "") ?? withoutExtension(path)}${SECOND}.test.yaml`;
}

function firstText(file: string, playbook: string, test: TestCase, workspace: Workspace): string {
  const way = slashed(relative(dirname(workspace.locate(file)), workspace.locate(playbook)));
  return writeYaml({ version: TEST_FILE_VERSION, playbook: way, tests: [test] }, { isCompact: true });
}
