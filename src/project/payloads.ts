// The clipboard's heavier work: building, copying and compiling.

import { draftOfBlocks, envelopeOf } from "../author/clipboard/build.ts";
import { outsideReads, selectionOf } from "../author/clipboard/copy.ts";
import { type Envelope, playbookIn } from "../author/clipboard/envelope.ts";
import { encodePayload } from "../author/clipboard/payload.ts";
import { Draft } from "../author/draft.ts";
import { fillBlock } from "../author/fill.ts";
import { mapAll } from "../author/mistakes.ts";
import { releaseNamed } from "../author/releases.ts";
import type { Typed } from "../author/yaml.ts";
import { unsupportedIn } from "../compile/blockers.ts";
import { compile } from "../compile/compile.ts";
import { findingText, refuseBroken } from "../lint/broken-blocks.ts";
import type { Finding } from "../lint/rule.ts";
import { InputError, RefusedError } from "../platform/errors.ts";
import type { Block } from "../playbook/schema.ts";
import { dialectOf } from "../playbook/versions/dialect.ts";
import { NEWEST_RELEASE } from "../playbook/versions/releases.ts";
import type { Concealer, SourceContext } from "../sources/context.ts";
import { loadOnePlaybook } from "../sources/load.ts";
import { findForms, type InstanceForms } from "./find-forms.ts";
import { findingsFor } from "./findings.ts";
import { Project } from "./project.ts";
import { Siblings } from "./siblings.ts";

/** Rules about the playbook around a block, which a payload does not have. */
const NEEDS_PLAYBOOK = new Set(["unknown-block", "undeclared-input", "dead-end"]);

export function pythonOf(envelope: Envelope, { remark }: SourceContext): string {
  const compiled = compile(playbookIn(envelope));
  for (const { block, message } of unsupportedIn(compiled)) remark(`${block.data.functionName}: ${message}.`);
  return compiled.sections
    .flatMap(({ block, text }) => (block ? text : []))
    .join("")
    .trimEnd();
}

interface BuildOptions {
  soar?: string;
  instanceForms: InstanceForms;
  /** Whether blocks may be filled from the files around the current folder. */
  readsFiles?: boolean;
  /** Makes last changes to the nodes, after they are checked. */
  adjust?(envelope: Envelope): void;
}

/** The payload alone is text, so it can be piped. */
export async function builtPayload(
  typed: Typed,
  { soar, adjust, instanceForms, readsFiles = true }: BuildOptions,
  context: SourceContext,
) {
  const release = soar === undefined ? NEWEST_RELEASE : releaseNamed(soar);
  const draft = typed.byLine(() => draftOfBlocks(typed.value, release));
  const { workspace, remark } = context;
  const files = readsFiles ? { project: new Project(workspace), siblings: new Siblings(workspace) } : undefined;
  const [fillings = []] = await findForms([{ path: "block.json", blocks: draft.unfilled }], {
    files,
    instanceForms,
    remark,
  });
  for (const filling of fillings) fillBlock(draft, filling);
  const { envelope, whole } = envelopeOf(draft);
  const all = await findingsFor({ playbook: whole });
  refuseBroken(all);
  const findings = all
    .filter(({ rule, block }) => block !== null && !NEEDS_PLAYBOOK.has(rule))
    .map(({ file: _file, line: _line, ...finding }) => finding);
  adjust?.(envelope);
  return delivered(envelope, findings, context);
}

export async function copiedPayload(path: string, names: string[], context: SourceContext & Concealer) {
  const loaded = await loadOnePlaybook(path, context);
  const { playbook } = loaded;
  const draft = new Draft(playbook, { dialect: dialectOf(playbook) });
  const isCopyable = ({ type }: Block) => type !== "start" && type !== "end";
  const blocks = names.length > 0 ? mapAll(names, (name) => draft.named(name)) : draft.blocks.filter(isCopyable);
  if (blocks.length === 0 || !blocks.every(isCopyable))
    throw new InputError(`${path}: Start and End cannot be copied, as every playbook has its own. Name other blocks.`);
  // Redaction cannot see into base64.
  if (loaded.pair.holdsSecret || context.conceal(blocks) > 0)
    throw new RefusedError(
      `${path}: seems to hold a secret, which a payload would give away. Copy from a local file, at a shell.`,
    );
  const isChosen = ({ block }: { block: string | null }) => blocks.some(({ data }) => data.functionName === block);
  const findings = (await findingsFor(loaded, { project: new Project(context.workspace) })).filter(isChosen);
  return delivered(selectionOf(playbook, blocks), findings, context);
}

function delivered(envelope: Envelope, findings: Omit<Finding, "file" | "line">[], { remark }: SourceContext) {
  for (const finding of findings) remark(`${finding.severity} ${findingText(finding)}`);
  const warnings = outsideReads(playbookIn(envelope));
  for (const warning of warnings) remark(warning);
  return { payload: encodePayload(envelope), warnings, findings };
}
