// Finds and reads test files.
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import * as z from "zod";
import { checked, type Mistake, mistake, mistakeText } from "../author/mistakes.ts";
import type { Typed } from "../author/yaml.ts";
import { InputError } from "../platform/errors.ts";
import { valueAt } from "../platform/json.ts";
import { decodeText } from "../platform/text.ts";
import type { Workspace } from "../platform/workspace.ts";
import type { JsonPath } from "../playbook/json.ts";
import { type Failure, failureOf } from "../project/batch.ts";
import type { HttpMock, Scenario } from "../run/scenario.ts";
import { readScenarioText } from "../run/scenario-text.ts";
import { findSpecFiles } from "../sources/spec-files.ts";
import { type TestCase, testCase, testFile } from "./schema.ts";

export const TEST_FILE = /\.test\.ya?ml$/i;

/** A test as it was written, which may be wrongly. */
export interface WrittenTest {
  name: string;
  file: string;
  /** With the file's `given` under its own. It throws `Mistakes`. */
  read(): TestCase;
  /** Paths start at the test. */
  lineOf(path?: JsonPath): number;
  describe(mistakes: Mistake[]): string;
}

export type ReadFile = {
  file: string;
  /** A path from the workspace. A file that cannot be read may still say which it is for. */
  playbook?: string;
  /** Other tools name their files in the same way. */
  isForeign?: boolean;
} & ({ tests: WrittenTest[] } | { failure: Failure });

/** Each test is checked as it is run, so that a slip in one stops no other. */
const outline = testFile.safeExtend({
  tests: z.array(z.unknown()).min(1, "Write at least one test") as z.ZodArray<never>,
});

export function testFilesIn(folder: string, workspace: Workspace): string[] {
  return findSpecFiles([folder], workspace).flatMap(({ path }) => (TEST_FILE.test(path) ? path : []));
}

export function readTestFile(file: string, workspace: Workspace): ReadFile {
  let playbook: string | undefined;
  let isForeign = false;
  try {
    const text = decodeText(workspace.read(file), file);
    isForeign = /^\w+:/m.test(text) && !/playbook|\b(given|expect)["']?:/i.test(text);
    const typed = readScenarioText(text, file);
    const named = valueAt(typed.value, "playbook");
    playbook = typeof named === "string" && named ? playbookPath(named, file, workspace) : undefined;
    const { given, tests } = typed.byLine(() => checked(outline, typed.value ?? {}));
    if (!playbook)
      throw new InputError(
        `${file}:${typed.lineOf(["playbook"])}: playbook: There is no file ${named}. The path starts at the test file's folder.`,
      );
    return { file, playbook, tests: tests.map((test, at) => writtenTest(test, at, given, file, typed)) };
  } catch (error) {
    return { file, playbook, isForeign, failure: failureOf(error, file) };
  }
}

function playbookPath(named: string, file: string, workspace: Workspace): string | undefined {
  const path = isAbsolute(named) ? named : join(dirname(file), named.replaceAll("\\", "/"));
  return [path, `${path}.json`, `${path}.py`].find(
    (one) => !workspace.allows(one) || existsSync(workspace.locate(one)),
  );
}

function writtenTest(test: unknown, at: number, shared: Scenario | undefined, file: string, typed: Typed): WrittenTest {
  const name = valueAt(test, "name");
  const isShared = ([field, key, inner]: JsonPath) =>
    field === "given" && inner !== undefined && Object(Object(test).given?.[key ?? ""])[inner] === undefined;
  const lineOf = (path: JsonPath = []) => typed.lineOf(isShared(path) && shared ? path : ["tests", at, ...path]);
  return {
    name: typeof name === "string" && name ? name : `test ${at + 1}`,
    file,
    read() {
      const { given, ...rest } = checked(testCase, test);
      const empty = Object.keys(shared ?? {}).find((key) => Object(test).given?.[key] === null);
      if (empty)
        throw mistake("This field has no value, but the file gives one. Give it one, or leave it out.", "given", empty);
      return { ...rest, given: laidOver(given, shared) };
    },
    lineOf,
    describe: (mistakes) => mistakes.map((one) => `${file}:${lineOf(one.path)}: ${mistakeText(one)}`).join("\n"),
  };
}

/** Mappings are merged by key, and HTTP mocks by method and address. Anything else that a test gives replaces the file's. */
export function laidOver(own: Scenario = {}, shared: Scenario = {}): Scenario {
  const whole = { ...shared, ...own };
  for (const field of ["container", "inputs", "lists", "finding", "mocks"] as const)
    if (own[field] && shared[field]) Object.assign(whole, { [field]: { ...shared[field], ...own[field] } });
  const isReplaced = (mock: HttpMock) =>
    own.http?.some(({ method, url }) => url === mock.url && (!method || !mock.method || method === mock.method));
  if (own.http && shared.http) whole.http = [...own.http, ...shared.http.filter((mock) => !isReplaced(mock))];
  return whole;
}
