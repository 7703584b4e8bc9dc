// Tests as a page: for each playbook its coverage on the graph, and for each test the way that its run took.
import { PLAIN, printableData } from "../platform/terminal.ts";
import { count } from "../platform/text.ts";
import { type Redacting, runViewOf, type Shown, shownOf } from "../project/run-view.ts";
import { pythonOf } from "../render/page/code.ts";
import { coverageViewOf } from "../render/page/coverage.ts";
import { type Content, html } from "../render/page/html.ts";
import { listOf } from "../render/page/list.ts";
import { BACK_TO_TOP, badge, callout, chapterOf, type Tone } from "../render/page/parts.ts";
import { pageOf } from "../render/page/shell.ts";
import { terminalLinesOf } from "../render/page/terminal.ts";
import type { Code } from "../run/program.ts";
import type { RunResult } from "../run/result.ts";
import type { SourceContext } from "../sources/context.ts";
import { percentOf, type Share } from "./coverage.ts";
import { detailLines, shortfallOf, summaryLine } from "./result-text.ts";
import type { SuiteResult, TestResult, TestRun } from "./run-suites.ts";

/** In the order in which they are listed. */
const STATUSES: Record<TestResult["status"], Tone> = { error: "bad", fail: "bad", pass: "good" };
/** What keeps the page of a large repository quick to open. The rest is listed without pictures. */
const DRAWN = { playbooks: 100, runs: 200 };

const statusOf = ({ status }: SuiteResult | TestResult) => badge(status, STATUSES[status]);
const worstFirst = <Item extends SuiteResult | TestResult>(items: Item[]) =>
  items.toSorted((a, b) => Object.keys(STATUSES).indexOf(a.status) - Object.keys(STATUSES).indexOf(b.status));

/** Is shown each run as it ends, and keeps what the page needs. */
export class TestPage {
  private readonly seen = new Map<TestResult, { code: Code; blocks: string[]; run?: RunResult }>();
  /** Tests that pass leave room for those that do not. */
  private readonly kept = { pass: 0, fail: 0, error: 0 };

  constructor(private readonly context: SourceContext & Redacting) {}

  readonly add = ({ result, program, given, run }: TestRun): void => {
    this.context.conceal([given, run]);
    const isKept = ++this.kept[result.status] <= DRAWN.runs;
    this.seen.set(result, { code: program, blocks: run.blocks, run: isKept ? run : undefined });
  };

  async text(results: SuiteResult[]): Promise<string> {
    const suites = worstFirst(results);
    const keyOf = (at: number) => `playbook-${at + 1}`;
    const shown: (Shown | undefined)[] = [];
    for (const { path, tests } of suites.slice(0, DRAWN.playbooks)) {
      const [code] = tests.flatMap((test) => this.seen.get(test)?.code ?? []);
      shown.push(code && (await shownOf(path, code, this.context)));
    }
    const parts = suites.map((suite, at) =>
      chapterOf(
        keyOf(at),
        html`<h2>${suite.path}</h2> ${statusOf(suite)} <span class="muted">${count(suite.tests.length, "test")}</span>`,
        this.suiteOf(suite, shown[at], keyOf(at)),
        suites.length === 1 || suite.status !== "pass",
      ),
    );
    const rows = suites.map((suite, at) => ({
      cells: [html`<a href="#${keyOf(at)}">${suite.path}</a>`, statusOf(suite), ...sharesOf(suite)],
      facets: { Status: [suite.status], Coverage: [isWhole(suite) ? "whole" : "has gaps"] },
      words: this.context.redact(suite.tests.map(({ name }) => name)).join(" "),
      standsFor: keyOf(at),
    }));
    const columns = ["Playbook", "Status", "Blocks", "Branches", "Custom code"];
    const list = rows.length > 1 && listOf({ noun: "playbook", columns, rows });
    const title = summaryLine(suites, PLAIN);
    return pageOf({ title, body: html`<h1>${title}</h1>${list}${parts}${list && BACK_TO_TOP}` });
  }

  private suiteOf(suite: SuiteResult, shown: Shown | undefined, key: string): Content {
    const problems = this.context.redact([suite.message, shortfallOf(suite)]);
    const tests = worstFirst(suite.tests).map((test, at) =>
      this.testOf(test, shown, `${key}-test-${at + 1}`, at === 0),
    );
    const parts = [this.coverageOf(suite, shown, key), tests];
    return [
      problems.map((text) => text && callout("bad", html`<p>${text}</p>`)),
      suite.status === "pass" ? parts : parts.toReversed(),
    ];
  }

  private coverageOf(suite: SuiteResult, shown: Shown | undefined, key: string): Content {
    const { blocks, branches, lines } = suite.coverage;
    const shares = sharesOf(suite).filter(Boolean);
    if (!shown || shares.length === 0) return undefined;
    const reachedBy = new Map<string, string[]>();
    for (const test of suite.tests) {
      const name = this.context.redact(test.name);
      for (const block of new Set(this.seen.get(test)?.blocks))
        if (reachedBy.get(block)?.push(name) === undefined) reachedBy.set(block, [name]);
    }
    const missed = { blocks: blocks.missed, branches: branches.missed, lines: lines?.missed ?? [] };
    return chapterOf(
      `${key}-coverage`,
      html`<h3>Coverage</h3> <span class="muted">${shares.join(", ")}</span>`,
      shown.drawn
        ? coverageViewOf(shown.drawn, missed, reachedBy, key)
        : pythonOf(shown.python, { firstLine: 1, marked: missed.lines }),
      true,
    );
  }

  private testOf(given: TestResult, shown: Shown | undefined, key: string, isFirst: boolean): Content {
    const { run, blocks = [] } = this.seen.get(given) ?? {};
    const test = printableData(this.context.redact(given));
    const heading = html`<h3>${test.name}</h3> ${statusOf(test)}`;
    const isOpen = isFirst && test.status !== "pass";
    const told = (more: Partial<TestResult>) => terminalLinesOf((style) => detailLines({ ...test, ...more }, style));
    if (!run || !shown) return chapterOf(key, heading, told({ blocks: printableData(blocks) }), isOpen);
    // The code is beside the coverage already, and is worth repeating only beside a failure.
    const withoutCode = { ...shown, python: "", drawn: shown.drawn && { ...shown.drawn, details: new Map() } };
    const lead = told({ blocks: [], hints: [] });
    const view = runViewOf(this.context.redact(run), test.status === "pass" ? withoutCode : shown, key, lead);
    return chapterOf(key, heading, view, isOpen);
  }
}

function sharesOf({ coverage: { blocks, branches, lines } }: SuiteResult): string[] {
  const words = (share: Share<unknown> | undefined, what: string) =>
    share?.total ? `${share.covered} of ${share.total} ${what}` : "";
  return [words(blocks, "blocks"), words(branches, "branches"), words(lines, "lines")];
}

function isWhole({ coverage }: SuiteResult): boolean {
  return Object.values(coverage).every((share) => percentOf(share) === 100);
}
