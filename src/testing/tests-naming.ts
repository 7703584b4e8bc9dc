// The saved tests that a change of some blocks' names or places leaves behind.
import { Mistakes } from "../author/mistakes.ts";
import type { Workspace } from "../platform/workspace.ts";
import { findSuites } from "./select.ts";

export interface NamingTest {
  file: string;
  line: number;
  name: string;
  blocks: string[];
}

/** The tests of the playbook at `path` that mock, order or expect any of the blocks. */
export function testsNaming(names: string[], path: string, workspace: Workspace): NamingTest[] {
  return findSuites([path], workspace)
    .flatMap(({ tests }) => tests)
    .flatMap(({ name, file, read, lineOf }) => {
      try {
        const { given, expect } = read();
        const words = new Set(JSON.stringify([Object.keys(given?.mocks ?? {}), given?.order, expect]).match(/\w+/g));
        const blocks = names.filter((block) => words.has(block));
        return blocks.length > 0 ? { file, line: lineOf(), name, blocks } : [];
      } catch (error) {
        if (error instanceof Mistakes) return [];
        throw error;
      }
    });
}
