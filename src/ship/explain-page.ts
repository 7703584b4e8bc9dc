// A run on an instance, drawn on the graph that ran.
import type { Problem } from "../analysis/trace.ts";
import { findingLine } from "../lint/formats/terminal.ts";
import { printableData } from "../platform/terminal.ts";
import { blockDetailsOf } from "../project/block-details.ts";
import type { Redacting } from "../project/run-view.ts";
import { aboutBlock } from "../render/page/block.ts";
import { dataOf, textOf } from "../render/page/code.ts";
import { type Content, html } from "../render/page/html.ts";
import { badge, callout, factsOf, type Tone } from "../render/page/parts.ts";
import { linkToBlock, pathOf, type Visit } from "../render/page/path.ts";
import { pageOf } from "../render/page/shell.ts";
import { terminalLinesOf } from "../render/page/terminal.ts";
import type { BlockEvidence, Explanation, RunEvidence } from "./explain-run.ts";

const OUTCOMES: Record<Problem["kind"], Visit["outcome"]> = {
  exception: "raised",
  error: "failed",
  "action-failed": "failed",
  "action-pending": "waiting",
  "join-never-opened": "never ran",
};
const KEY = "block";

const statusOf = (status: string) => {
  const tone: Tone = status === "success" ? "good" : status === "failed" ? "bad" : "warn";
  return badge(status, tone);
};

export function explanationPageOf(explanation: Explanation, evidence: RunEvidence, context: Redacting): string {
  // A log may quote what an action's result marks as a secret.
  context.conceal(evidence.blocks);
  const { run, errors, children, notes } = context.redact(explanation);
  const { playbook, python, blocks } = context.redact(evidence);
  const problems = blocks.flatMap(({ block, problem }) => (problem ? { block, ...problem } : []));
  const intro = [
    problems.map(({ block, kind, message }) =>
      callout(
        kind === "action-pending" ? "warn" : "bad",
        html`<p>${linkToBlock(block, playbook, KEY)}: ${message}</p>`,
      ),
    ),
    problems.length === 0 && errors.map((text) => callout("bad", html`<p>${text}</p>`)),
    problems.length + errors.length === 0 && html`<p>No block failed, and no join was left waiting.</p>`,
    problems.length > 0 && errors.length > 0 && textOf(errors.join("\n")),
    factsOf(children.map(({ id, playbook, status }) => [`child run ${id}`, html`${playbook} ${statusOf(status)}`])),
    // The page has the graph that the text lacks.
    playbook.coa.playbook_type !== "classic" && notes.map((note) => html`<p class="muted">Note: ${note}.</p>`),
  ];
  const drawn = { name: run.playbook, playbook, details: blockDetailsOf({ playbook, python }) };
  const title = `Run ${run.id} of ${run.playbook}`;
  const body = html`<h1>${title} ${statusOf(run.status)}</h1>
<p class="lead">On container ${run.container_id}. SOAR records no path, so this one is read from the run's log and actions.</p>
${pathOf(drawn, { visits: blocks.map(visitOf), intro, key: KEY })}`;
  return pageOf({ title: `${title}: ${run.status}`, body });
}

function visitOf({ block, isInferred, problem, reads, log, actions, findings }: BlockEvidence): Visit {
  const values = factsOf(
    reads.map(({ datapath, values, more }) => [datapath, [dataOf(values), more && `and ${more} more`]]),
  );
  return {
    block,
    outcome: problem && OUTCOMES[problem.kind],
    line: problem?.line,
    notes: [
      problem && callout(problem.kind === "action-pending" ? "warn" : "bad", html`<p>${problem.message}</p>`),
      isInferred && html`<p class="muted">Nothing recorded it, but the run had no other way to a later block.</p>`,
      values &&
        html`<p><b>${problem?.kind === "join-never-opened" ? "The inputs of what it waits for" : "It read"}</b></p>${values}`,
      log.length > 0 && textOf(log.join("\n")),
      actions.map(actionOf),
      terminalLinesOf((style) => printableData(findings).map((finding) => findingLine(finding, style))),
    ],
  };
}

function actionOf({ action_run_id, action, status, assets }: BlockEvidence["actions"][number]): Content {
  const results = assets.map(({ asset, status, message, result_summary, result_data }) => {
    const data = factsOf(
      Object.entries({ summary: result_summary, data: result_data }).map(([part, value]) => [
        part,
        value !== null && dataOf(value),
      ]),
    );
    return html`<p>On <code>${asset}</code>, ${status}: ${message}</p>${data && aboutBlock("Its data", data)}`;
  });
  return html`<p><b>${action}</b> <span class="muted">action run ${action_run_id}</span> ${statusOf(status)}</p>${results}`;
}
