// How much of a playbook its tests reach. All of it is counted in the Python, so classic playbooks need no graph.
import { splitAtFunctions } from "../languages/python/outline.ts";
import { reachedFrom } from "../playbook/walks.ts";
import type { Code } from "../run/program.ts";
import type { Coverage } from "../run/result.ts";
import type { Loaded } from "../sources/load.ts";
import { customLinesOf } from "./custom-lines.ts";

export interface Share<Missed> {
  covered: number;
  total: number;
  missed: Missed[];
}

export interface CoverageReport {
  /** Those that the start can lead to, without `on_start` and `on_finish`. */
  blocks: Share<string>;
  /** The conditions of filters and decisions, and each `else`, counted from 1 in their block. */
  branches: Share<{ block: string; branch: number }>;
  /** Of custom code, if lines were recorded. */
  lines?: Share<number>;
}

export interface ReachableBlock {
  block: string;
  line: number;
  branches: number[];
}

const COMMENT_OR_STRING = /#.*|"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
const CONDITION = /\bphantom\.(?:condition|decision)\(/g;
const ENDS = ["on_start", "on_finish"];

/** Adds up the runs of one playbook or custom function. */
export class CoverageTally {
  private readonly blocks = new Set<string>();
  private readonly branches = new Map<string, Set<number>>();
  private readonly linesRun = new Set<number>();
  private linesOfCode: number[] = [];

  constructor(private readonly code: Code) {}

  add(coverage: Coverage | undefined): void {
    for (const block of coverage?.blocks ?? []) this.blocks.add(block);
    for (const { block, branch } of coverage?.branches ?? [])
      this.branches.set(block, (this.branches.get(block) ?? new Set<number>()).add(branch));
    for (const line of coverage?.lines?.ran ?? []) this.linesRun.add(line);
    this.linesOfCode = coverage?.lines?.all ?? this.linesOfCode;
  }

  report(): CoverageReport {
    const reachable = this.reachable();
    const names = reachable.map(({ block }) => block);
    const branches = reachable.flatMap(({ block, branches }) => branches.map((branch) => ({ block, branch })));
    return {
      blocks: shareOf(names, (block) => this.blocks.has(block)),
      branches: shareOf(branches, ({ block, branch }) => this.wasTaken(block, branch)),
    };
  }

  /** With lines, and the same as an lcov record, in which blocks are functions. */
  fullReport(loaded: Loaded | undefined): { coverage: CoverageReport; lcov: string } {
    const custom = this.linesOfCode.filter(customLinesOf(this.code, loaded));
    const coverage = { ...this.report(), lines: shareOf(custom, (line) => this.linesRun.has(line)) };
    const reachable = this.reachable();
    const totals = (prefix: string, { covered, total }: Share<unknown>) => [
      `${prefix}F:${total}`,
      `${prefix}H:${covered}`,
    ];
    const record = [
      "TN:",
      `SF:${this.code.file.replace(/[\r\n]/g, " ")}`,
      ...reachable.map(({ block, line }) => `FN:${line},${block}`),
      ...reachable.map(({ block }) => `FNDA:${Number(this.blocks.has(block))},${block}`),
      ...totals("FN", coverage.blocks),
      ...reachable.flatMap(({ block, line, branches }) =>
        branches.map(
          (branch) => `BRDA:${line},0,${branch},${this.blocks.has(block) ? Number(this.wasTaken(block, branch)) : "-"}`,
        ),
      ),
      ...totals("BR", coverage.branches),
      ...custom.map((line) => `DA:${line},${Number(this.linesRun.has(line))}`),
      ...totals("L", coverage.lines),
      "end_of_record\n",
    ];
    return { coverage, lcov: record.join("\n") };
  }

  private wasTaken(block: string, branch: number): boolean {
    return this.branches.get(block)?.has(branch) ?? false;
  }

  private reachable(): ReachableBlock[] {
    return reachableBlocks(this.code, this.blocks);
  }
}

/** A function leads to each one that it names. Code can also find a block in ways that no reading shows: give those in `seen`. */
export function reachableBlocks({ python, functions }: Code, seen: Iterable<string> = []): ReachableBlock[] {
  const bodies = new Map<string, { line: number; code: string; text: string }>();
  let line = 0;
  for (const { name, text } of splitAtFunctions(`\n${python}`, () => true)) {
    bodies.set(name, { line: line + Number(text.startsWith("@")), code: text.replace(COMMENT_OR_STRING, ""), text });
    line += text.split("\n").length - 1;
  }
  const named = (name: string) => (bodies.get(name)?.code.match(/\w+/g) ?? []).filter((word) => bodies.has(word));
  const reached = new Set(reachedFrom(["", ...ENDS, ...seen], named));
  return [...bodies].flatMap(([name, { line, code, text }]) => {
    const owner = Object.hasOwn(functions, name) ? functions[name] : undefined;
    if (owner?.role !== "block" || !reached.has(name) || ENDS.includes(name)) return [];
    // A run numbers a filter's branch by the name under which it saves its matches, and any other by its turn.
    const saved = [...text.matchAll(/^[^#\n]*\bname=["'][^"':]*:condition_(\d+)["']/gm)].map(([, at]) => Number(at));
    const inTurn = (code.match(CONDITION) ?? []).map((_, at) => at + 1);
    const conditions = saved.length === inTurn.length ? saved : inTurn;
    const otherwise = conditions.includes((owner.elseBranch ?? 0) - 1) ? [owner.elseBranch as number] : [];
    return { block: owner.block, line, branches: [...new Set([...conditions, ...otherwise])] };
  });
}

function shareOf<Item>(items: Item[], isCovered: (item: Item) => boolean): Share<Item> {
  const missed = items.filter((item) => !isCovered(item));
  return { covered: items.length - missed.length, total: items.length, missed };
}

/** Where there is nothing to cover, all of it is. */
export function percentOf({ covered, total }: Share<unknown>): number {
  return total === 0 ? 100 : (100 * covered) / total;
}
