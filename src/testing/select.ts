// Which tests a command means: by path, by what changed, by name and by shard.
import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { InputError } from "../platform/errors.ts";
import { isInside, type Workspace } from "../platform/workspace.ts";
import type { Failure } from "../project/batch.ts";
import { folderAbove, isFolder, noSuchPath } from "../sources/disk.ts";
import { ARCHIVE, isHalf, withoutExtension } from "../sources/pair.ts";
import { type ReadFile, readTestFile, TEST_FILE, testFilesIn, type WrittenTest } from "./test-file.ts";

/** The tests of one playbook or custom function, from however many files. */
export interface Suite {
  /** The playbook, or else a test file that names none. */
  path: string;
  name: string;
  files: string[];
  tests: WrittenTest[];
  /** The files that cannot be read. */
  failures: Failure[];
}

/** The same for both halves of a pair, however the path is spelt. */
export function pairKey(path: string, workspace: Workspace): string {
  return withoutExtension(resolve(workspace.root, path)).normalize();
}

/** The git repository that holds a path or, outside one, the current folder if that holds it, or else its own. */
export function homeOf(path: string, workspace: Workspace): string {
  const folder = isFolder(workspace.locate(path)) ? path : dirname(path);
  const isBelow = isInside(workspace.root, workspace.locate(folder));
  return folderAbove(folder, ".git", workspace) ?? (isBelow ? "." : folder);
}

/** A folder means the test files in it, and a playbook the tests that name it, wherever in its repository they are. */
export function findSuites(references: string[], workspace: Workspace): Suite[] {
  const read = new Map<string, ReadFile>();
  const readOnce = (file: string) => {
    const key = resolve(workspace.root, file);
    const known = read.get(key) ?? readTestFile(file, workspace);
    read.set(key, known);
    return known;
  };
  const inFolder = (folder: string) =>
    testFilesIn(folder, workspace)
      .map(readOnce)
      .filter(({ isForeign }) => !isForeign);
  const paths = references.length > 0 ? references : ["."];
  const missing = paths.find((path) => !existsSync(workspace.locate(path)));
  if (missing !== undefined) throw noSuchPath(missing, workspace);
  const isPlaybook = (path: string) => (isHalf(path) || ARCHIVE.test(path)) && !isFolder(workspace.locate(path));
  const chosen = paths.flatMap((path) =>
    isPlaybook(path) ? [] : isFolder(workspace.locate(path)) ? inFolder(path) : readOnce(path),
  );

  const playbooks = paths.filter(isPlaybook);
  const wanted = new Set(playbooks.map((path) => pairKey(path, workspace)));
  const byName = new Map(playbooks.map((path) => [nameOf(path), path]));
  const homes = new Set([...new Set(playbooks.map(dirname))].map((folder) => homeOf(folder, workspace)));
  for (const one of [...homes].flatMap(inFolder)) {
    // A file too broken to name its playbook is taken to be for the one that it is named after.
    one.playbook ??= byName.get(nameOf(one.file));
    if (one.playbook && wanted.has(pairKey(one.playbook, workspace))) chosen.push(one);
  }
  return suitesOf(new Set(chosen), workspace);
}

const nameOf = (file: string) => withoutExtension(basename(file).replace(TEST_FILE, "")).normalize();

function suitesOf(files: Iterable<ReadFile>, workspace: Workspace): Suite[] {
  const suites = new Map<string, Suite>();
  for (const read of files) {
    const path = read.playbook ?? read.file;
    const key = pairKey(path, workspace);
    const suite = suites.get(key) ?? { path, name: nameOf(path), files: [], tests: [], failures: [] };
    suites.set(key, suite);
    suite.files.push(read.file);
    if ("tests" in read) suite.tests = suite.tests.concat(read.tests);
    else suite.failures.push(read.failure);
  }
  return [...suites.values()];
}

const isNotEmpty = ({ tests, failures }: Suite) => tests.length + failures.length > 0;

export function withName(part: string, suites: Suite[]): Suite[] {
  const has = ({ name }: WrittenTest) => name.toLowerCase().includes(part.toLowerCase());
  const found = suites.map((suite) => ({ ...suite, tests: suite.tests.filter(has) })).filter(isNotEmpty);
  if (found.length === 0 && suites.length > 0) throw new InputError(`No test has "${part}" in its name.`);
  return found;
}

/** One of some equal runs of the tests, as in `2/5`. Coverage needs all of a playbook's tests, and so `keepsWhole`. */
export function inShard(shard: string, suites: Suite[], keepsWhole: boolean): Suite[] {
  const [index = 0, shards = 0] = /^\d+\/\d+$/.test(shard) ? shard.split("/").map(Number) : [];
  if (index < 1 || index > shards)
    throw new InputError(`There is no shard ${shard}. Write 2/5 for the second of five.`);
  const total = suites.reduce((sum, { tests, failures }) => sum + tests.length + failures.length, 0);
  let place = 0;
  const isMine = () => Math.floor((place++ * shards) / total) === index - 1;
  return suites.flatMap((suite) => {
    if (keepsWhole) return [...suite.failures, ...suite.tests].map(isMine)[0] ? suite : [];
    const part = { ...suite, failures: suite.failures.filter(isMine), tests: suite.tests.filter(isMine) };
    return isNotEmpty(part) ? part : [];
  });
}
