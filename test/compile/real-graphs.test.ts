// Real graphs, when a corpus lies beside the checkout. Each one's seal is the editor's own answer.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compileLikeSaved } from "../../src/compile/editor-state.ts";
import { whyNotWritable } from "../../src/compile/pair.ts";
import { parseDocument } from "../../src/playbook/parse.ts";
import { sealOf } from "../../src/playbook/seal.ts";
import { ROOT } from "../support/cli.ts";
import KNOWN_MISSES from "./known-misses.json" with { type: "json" };

const GRAPHS = join(ROOT, "..", "shared", "corpus", "graphs");

// A miss was saved in a key order that the graph does not record, or edited afterwards. The list may only shrink.
test.skipIf(!existsSync(GRAPHS))("real graphs compile to the Python that their seals name", () => {
  const names = readdirSync(GRAPHS, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".json"));
  const misses = names.flatMap((name) => {
    const { playbook } = parseDocument(readFileSync(join(GRAPHS, name), "utf8"), name) as any;
    const compiled = compileLikeSaved(playbook, undefined);
    expect(whyNotWritable(compiled), name).toBeUndefined();
    return sealOf(compiled.python) === playbook.coa.data.hash ? [] : playbook.coa.data.hash.slice(0, 12);
  });
  expect(names.length).toBeGreaterThan(100);
  expect([...new Set(misses)].sort()).toEqual(KNOWN_MISSES);
});
