// An offline run on its graph: the way that it took, and what each block read, sent and got.
import { printableData } from "../platform/terminal.ts";
import { count } from "../platform/text.ts";
import { aboutBlock } from "../render/page/block.ts";
import { dataOf, pythonOf } from "../render/page/code.ts";
import { type Content, html } from "../render/page/html.ts";
import { badge, callout, factsOf, fold, type Tone } from "../render/page/parts.ts";
import { type Drawn, linkToBlock, pathOf, type Visit, visitsOf } from "../render/page/path.ts";
import { pageOf } from "../render/page/shell.ts";
import { terminalLinesOf } from "../render/page/terminal.ts";
import type { Code } from "../run/program.ts";
import type { Event, Place, RunResult, Step } from "../run/result.ts";
import { traceLines } from "../run/trace-text.ts";
import { concealSecretsIn } from "../sources/conceal.ts";
import type { Concealer, SourceContext } from "../sources/context.ts";
import { findPairs } from "../sources/find.ts";
import { type Loaded, loadPair } from "../sources/load.ts";
import { blockDetailsOf } from "./block-details.ts";
import { classicGraphOf } from "./classic.ts";

export type Redacting = Concealer & { redact<Data>(data: Data): Data };

/** What ran, without its secrets. A custom function has no graph. */
export interface Shown {
  name: string;
  python: string;
  drawn?: Drawn;
}

const STATUSES: Record<RunResult["status"], Tone> = { success: "good", failed: "bad", error: "bad" };
/** Of one block, which a loop may enter thousands of times. */
const VALUES_SHOWN = 20;

/** `reference` is what named the program. */
export async function shownOf(reference: string, code: Code, context: SourceContext & Redacting): Promise<Shown> {
  const pairs = await findPairs([reference], context);
  const own = pairs.find(({ python }) => python?.path === code.file);
  const loaded: Loaded | undefined = own && loadPair(own);
  concealSecretsIn([loaded], context);
  const { name, kind } = code;
  if (kind === "function") return { name, python: context.redact(code.python) };
  const playbook = loaded?.kind === "playbook" ? loaded.playbook : classicGraphOf({}, code.python).playbook;
  const hidden = context.redact({ playbook, python: code.python });
  return { name, python: hidden.python, drawn: { name, playbook: hidden.playbook, details: blockDetailsOf(hidden) } };
}

export function runPageOf(run: RunResult, shown: Shown): string {
  const body = html`<h1>${shown.name} ${badge(run.status, STATUSES[run.status])}</h1>
<p class="lead">An offline run, against a simulated SOAR.</p>${runViewOf(run, shown, "block")}`;
  return pageOf({ title: `${shown.name}: ${run.status}`, body });
}

/** `lead` goes above what is said of the whole run. */
export function runViewOf(given: RunResult, { name, python, drawn }: Shown, key: string, lead?: Content): Content {
  const run = printableData(given);
  const visits = [...stepsByBlock(run.trace)].map(([block, steps]) => visitOf(block, steps, run, name));
  // A join that never opened may leave no step.
  for (const { playbook, block, message } of run.stalled)
    if (playbook === name && !visits.some((visit) => visit.block === block))
      visits.push({ block, outcome: "never ran", notes: html`<p>${message}</p>` });
  const intro = [lead, summaryOf(run, visits, { name, python, drawn }, key)];
  if (drawn) return pathOf(drawn, { visits, branches: run.coverage[0]?.branches ?? [], intro, key });
  const marked = visits.flatMap(({ line }) => line ?? []);
  return html`<div class="columns"><div>${intro}${visitsOf(visits)}</div><div>${python && pythonOf(python, { firstLine: 1, marked })}</div></div>`;
}

function summaryOf(run: RunResult, visits: Visit[], { name, drawn }: Shown, key: string): Content {
  const where = ({ playbook, block }: Place) =>
    playbook === name ? linkToBlock(block, drawn?.playbook, key) : html`<b>${playbook}/${block}</b>`;
  const lines = (entries: (Place & { message: string })[]) =>
    entries.map((entry) => html`<p>${where(entry)}: ${entry.message}</p>`);
  const folded = (title: string, entries: (Place & { message: string })[]) =>
    entries.length > 0 && fold(`${title} (${entries.length})`, lines(entries));
  const { message, stalled, outputs, unused_mocks, container, artifacts, notes, comments, pins } = run;
  const culprits = visits.flatMap(({ block, outcome }) =>
    drawn && (outcome === "failed" || outcome === "raised")
      ? html`<p>See ${linkToBlock(block, drawn.playbook, key)}.</p>`
      : [],
  );
  const state = Object.entries({ container, artifacts, notes, comments, pins, lists: run.lists });
  const isFilled = (value: unknown) => value !== null && (typeof value !== "object" || Object.keys(value).length > 0);
  return [
    message && callout("bad", [html`<p>${message}</p>`, culprits]),
    stalled.length > 0 &&
      callout("warn", [html`<p>Ended silently, which SOAR does not count as a failure:</p>`, lines(stalled)]),
    isFilled(outputs) && fold("Outputs", dataOf(outputs), !drawn),
    folded("Made up, for want of a mock", run.unmocked),
    folded("Assumed of SOAR, without proof", run.assumed),
    unused_mocks.length > 0 && html`<p class="muted">Mocks that answered nothing: ${unused_mocks.join(", ")}</p>`,
    isFilled(container) &&
      fold("The case afterwards", factsOf(state.map(([part, value]) => [part, isFilled(value) && dataOf(value)]))),
  ];
}

/** The steps of a child go to the block that called it. */
function stepsByBlock(trace: Step[]): Map<string, Step[]> {
  const byBlock = new Map<string, Step[]>();
  const callers = new Map<string, string>();
  let owner = "";
  for (const step of trace) {
    owner = step.depth === 0 ? step.block : (callers.get(step.playbook) ?? owner);
    for (const event of step.events)
      if (event.event === "call") callers.set(event.name.slice(event.name.lastIndexOf("/") + 1), owner);
    const steps = byBlock.get(owner) ?? [];
    byBlock.set(owner, steps);
    steps.push(step);
  }
  return byBlock;
}

function visitOf(block: string, steps: Step[], run: RunResult, name: string): Visit {
  const events = steps.filter(({ depth }) => depth === 0).flatMap((step) => step.events);
  const raised = events.find((event) => event.event === "exception");
  const stall = run.stalled.find((one) => one.playbook === name && one.block === block);
  const hasFailed = events.some((event) => event.event === "result" && event.status === "failed");
  const isOwnLine = raised?.file === run.coverage[0]?.file;
  const values = events.flatMap(valuesIn);
  const more = values.length - VALUES_SHOWN;
  const data = factsOf(values.slice(0, VALUES_SHOWN).map(([label, value]) => [label, dataOf(value)]));
  const fromItsStart = steps.map((step) => ({ ...step, at: step.at - (steps[0]?.at ?? 0) }));
  const outcome = stall && (run.blocks.includes(block) ? "stalled" : "never ran");
  return {
    block,
    // A custom function's exception is a failed result for the block that called it, and the run goes on.
    outcome: raised && isOwnLine ? "raised" : raised || hasFailed ? "failed" : outcome,
    line: (isOwnLine && raised?.line) || undefined,
    notes: [
      stall && callout("warn", html`<p>${stall.message}</p>`),
      terminalLinesOf((style) => withoutHeadings(traceLines(fromItsStart, style))),
      data &&
        aboutBlock("Its data", [data, more > 0 && html`<p class="muted">--json has ${count(more, "more value")}.</p>`]),
    ],
  };
}

/** A panel names its block already. The steps of a child keep their headings, behind a margin. */
function withoutHeadings(lines: string[]): string[] {
  return lines.filter((line) => !/^[→←·] /.test(line)).map((line) => line.replace(/^ {4}/, ""));
}

/** In full, where the trace cuts them short. */
function valuesIn(event: Event): [label: string, value: unknown][] {
  switch (event.event) {
    case "action":
      return [["parameters", event.parameters]];
    case "call":
      return [["inputs", event.inputs]];
    case "result":
      return event.value === undefined ? [] : [["result", event.value]];
    case "save":
      return [[`saved ${event.key}`, event.value]];
    case "format":
      return [["formatted", event.text]];
    case "prompt":
      return [["message", event.message]];
    default:
      return [];
  }
}
