// Custom code moves as it is. It must not depend on the run that it leaves, or on a block that leaves it.
import { boundNames, outerNames } from "../../analysis/statements.ts";
import { topLevelStatements } from "../../languages/python/outline.ts";
import { type PythonFacts, readPython } from "../../languages/python/read.ts";
import { stringValue } from "../../languages/python/strings.ts";
import { approverName } from "../../playbook/block-types/prompt.ts";
import { functionName, identifier, isAsynchronous, isBranching } from "../../playbook/blocks.ts";
import { type CodeField, codeFieldsOf, isInUse } from "../../playbook/custom-code.ts";
import { parseDatapath } from "../../playbook/datapath.ts";
import { outputVariable } from "../../playbook/generated-names.ts";
import { phantomCallsIn } from "../../playbook/phantom/calls.ts";
import { referencesOf } from "../../playbook/references.ts";
import type { Block } from "../../playbook/schema.ts";
import { reachedFrom } from "../../playbook/walks.ts";
import { followInCode } from "../../refactor/follow.ts";
import { clashIn, usesOf, variablesOf, withVariables } from "../../refactor/variables.ts";
import { type Cut, CutRefused, namesOf } from "./cut.ts";
import type { Routed } from "./route.ts";
import { hasCode, type Timing } from "./timing.ts";

/** In a child these would act on, or tell of, the child's run. */
const OF_THE_RUN =
  /^(act|prompt2?|task|playbook|custom_function|discontinue|get_playbook_info|[gs]et_parent_handle|save_playbook_output_data|set_action_limit|(save|get|clear)_(data|object))$/;
/** These tell of the calls that the run has made, which those of a child are not among. */
const OF_ITS_CALLS =
  /^(get_summary|get_action_results|get_custom_function_results|get_child_playbook_\w+|collect_from_contains)$/;
const BY_KEY = /^(save|get)_(run_data|block_result)$/;
const ARGUMENTS = [
  "action",
  "success",
  "results",
  "handle",
  "filtered_artifacts",
  "filtered_results",
  "custom_function",
];

function refusal({ block }: Pick<CodeField, "block">, why: string): CutRefused {
  return new CutRefused("code", `The ${block ? `code of ${namesOf(block)}` : "global code"} ${why}.`);
}

const fieldsOf = (cut: Cut) => codeFieldsOf(cut.playbook).filter((code) => isInUse(code, cut.graph));

/** The parent's global code, if the moved blocks use any of it. */
export function globalCodeFor(cut: Cut): string | undefined {
  const text = cut.playbook.coa.data.globalCustomCode ?? "";
  const facts = readPython(text);
  const defined = new Set(
    [...boundNames(facts), ...facts.definitions.map(({ name }) => name.text)].map((name) => name.split(".")[0]),
  );
  const usedBy = (isMoved: boolean) =>
    fieldsOf(cut).flatMap(({ block, text: own }) =>
      block && cut.has(block) === isMoved ? readPython(own).names.filter(({ name }) => defined.has(name)) : [],
    );
  if (usedBy(true).length === 0 && !defined.has("*")) return undefined;
  const statements = topLevelStatements(text).filter(({ name }) => !name);
  const isConstant = (own: string) =>
    readPython(own).names.every(({ value }) => value && /^(String|Number|Boolean)$/.test(value.type));
  const hasState = statements.some((one) => !isConstant(one.text));
  if (hasState && (usedBy(false).length > 0 || statements.some((one) => one.text.includes("phantom."))))
    throw refusal(
      {},
      "keeps or does something that the parent and the child would each have their own of. Move the blocks that use it together",
    );
  return text;
}

/** What a block reads, or its code calls, that means something else in a child or without the moved blocks. */
export function refuseBoundToRun(cut: Cut, isGlobalCopied: boolean): void {
  const { playbook, state, blocks } = cut;
  for (const block of blocks) {
    const approver = block.type === "prompt" ? approverName(block.data) : undefined;
    const datapath = referencesOf(playbook, block).find(({ datapath: { kind } }) => {
      if (kind === "artifact" && block.data.advanced?.scope === "new") return true;
      if (kind === "artifact" || kind === "container") return state.dialect.enterpriseSecurity;
      return kind === "playbook" || kind === "keyword_argument";
    })?.value;
    const bound = datapath ?? (/^(launching_user|finding_owner)$/.test(approver ?? "") ? approver : undefined);
    if (bound)
      throw new CutRefused(
        "run",
        `${namesOf(block)} uses ${bound}, which may be something else in a child. Leave it in the parent.`,
      );
  }

  const keys = [new Map<string, CodeField>(), new Map<string, CodeField>()] as const;
  for (const code of fieldsOf(cut)) {
    const { block, field, text } = code;
    const isMoved = block ? cut.has(block) : isGlobalCopied;
    const facts = readPython(text);
    if (block?.type === "end" && onlyLogs(facts)) continue;
    // A function that was taken over makes its block's own call.
    const drawn = phantomCallsIn(readPython(block && field === "customCode" ? cut.timing.drawn(block) : ""));
    const wayOut = isMoved ? "Leave it in the parent" : "Leave the blocks that it asks about in the parent";
    if (facts.nodes.some(({ type }) => type === "ScopeStatement") && /^\s*global /m.test(text) && blocks.some(hasCode))
      throw refusal(
        code,
        "changes a global variable, which a child would not share. Use a code block's output instead",
      );
    for (const { api, arguments: given } of phantomCallsIn(facts)) {
      const ownCall = drawn.findIndex((call) => call.api === api);
      if (ownCall >= 0 && drawn.splice(ownCall, 1)) continue;
      const isBound = isMoved
        ? OF_THE_RUN.test(api) || OF_ITS_CALLS.test(api)
        : api === "discontinue" ||
          api === "set_action_limit" ||
          (OF_ITS_CALLS.test(api) && blocks.some(isAsynchronous));
      if (isBound)
        throw refusal(code, `calls phantom.${api}, which belongs to one run, and a child has its own. ${wayOut}`);
      if (!BY_KEY.test(api)) continue;
      const key = stringValue(given.get("key"));
      if (key === undefined)
        throw refusal(
          code,
          `calls phantom.${api} with a key that it works out, and a child has its own run data. Write the key out`,
        );
      const twin = keys[isMoved ? 0 : 1].get(key);
      if (twin)
        throw refusal(
          code,
          `shares the run data "${key}" with ${twin.block ? namesOf(twin.block) : "the global code"}, and a child has its own. Keep them on the same side`,
        );
      keys[isMoved ? 1 : 0].set(key, code);
    }
    const own = isMoved && facts.strings.find((string) => /(^|:)(playbook_input|finding|playbook):/.test(string.text));
    if (own) throw refusal(code, `reads ${own.text} by itself, which a child lacks. Make that an input of the block`);
    if (
      block?.type === "end" &&
      usesOf(text, "summary") > 0 &&
      !boundNames(facts).has("summary") &&
      blocks.some(isAsynchronous)
    )
      throw refusal(code, `reads the run's summary, which would not count the child's actions. ${wayOut}`);
  }
  refuseArguments(cut);
}

/** Many an End logs the run's summary, as the editor's old template did. That decides nothing. */
function onlyLogs({ calls, names }: PythonFacts): boolean {
  const isHarmless = /^(phantom\.(debug|error|get_summary|get_action_results)|json\.dumps|len|str)$/;
  return calls.every(({ name }) => isHarmless.test(name)) && !names.some(({ name }) => name === "output");
}

/** A block gets `results` and the like from the one before it, by way of any filters and decisions. */
function refuseArguments(cut: Cut): void {
  const { graph, timing } = cut;
  const firsts = [...cut.entries, ...cut.exits.flatMap(({ targets }) => targets)];
  const joined = firsts.find(({ joinCustomCode }) => joinCustomCode);
  if (joined && graph.edgesInto(joined).length > 1)
    throw refusal(
      { block: joined },
      "replaces its join, and would not follow. Keep it on the same side as the blocks before it",
    );
  const passesOn = (block: Block) => (isBranching(block) || block.customCode ? graph.successors(block) : []);
  for (const block of reachedFrom(firsts, passesOn).filter(hasCode)) {
    const { customCode, userCode } = block;
    const used = ARGUMENTS.find((name) =>
      customCode
        ? usesOf(customCode, name) > usesOf(timing.drawn(block), name)
        : outerNames(readPython(userCode ?? "")).some(({ text }) => text === name),
    );
    if (used)
      throw refusal({ block }, `reads \`${used}\`, which the block before it hands over. Keep them on the same side`);
  }
}

/** Brings the code of one of the two playbooks in line with its canvas, which `timing` describes. */
export function followMove(cut: Cut, timing: Timing, routed: Routed[]): void {
  const { graph } = timing;
  for (const block of graph.blocks) {
    const old = cut.graph.block(block.id);
    if (old?.userCode && old.userCode === block.userCode && !old.customCode && hasCode(old)) {
      const reads = routed.filter(({ reader }) => reader.id === block.id);
      block.userCode = withNewVariables(block, cut.timing.drawn(old), timing.drawn(block), reads);
    }
  }
  const isOld = ({ block }: CodeField) =>
    !block || cut.graph.block(block.id)?.data.functionName === block.data.functionName;
  const [problem] = followInCode(timing.canvas, (code) => (isOld(code) ? cut.timing.canvas : undefined), {
    variablesFollowed: true,
  }).problems;
  if (problem)
    throw refusal(
      problem,
      `is hand-written and cannot follow, since ${problem.reason}. Keep it with the blocks around it`,
    );

  const gone = cut.graph.blocks.filter((block) => !graph.named(functionName(block)));
  for (const code of codeFieldsOf(graph.playbook).filter((one) => isInUse(one, graph))) {
    const { strings } = readPython(code.text);
    const named = gone.find((block) => {
      const name = functionName(block);
      const mention = new RegExp(`^${name}($|__|_called$)|(^|[^\\w])${name}:\\w`);
      return strings.some(({ text }) => mention.test(text));
    });
    if (named)
      throw refusal(code, `names ${namesOf(named)}, which would be in the other playbook. Keep them on the same side`);
  }
}

/** The editor names its variables after the datapaths, so each that the code uses needs the name of the one that holds the same. */
function withNewVariables(block: Block, old: string, now: string, reads: Routed[]): string {
  const code = block.userCode ?? "";
  const after = variablesOf(now);
  // A read can be routed twice: into the child, and out again.
  const routedTo = (text: string) => reads.reduce((at, { reference, to }) => (reference.value === at ? to : at), text);
  const variableOf = (text: string) => {
    const { kind, block: producer = "", path = "" } = parseDatapath(text) ?? {};
    return kind === "code_output" ? identifier(outputVariable(producer, path)) : identifier(producer);
  };
  const values = new Map(
    reads.flatMap(({ port, reference, to }) =>
      port.kind === "value" ? [[variableOf(reference.value), variableOf(to)]] : [],
    ),
  );
  const names = new Map<string, string>();
  for (const { name, kind, holds } of variablesOf(old)) {
    if (usesOf(code, name) === 0) continue;
    const heirs = after.filter((other) => other.kind === kind && String(other.holds) === String(holds.map(routedTo)));
    const heir = values.get(name) ?? (heirs.find((other) => other.name === name) ?? heirs[0])?.name;
    if (!heir)
      throw refusal(
        { block },
        `reads \`${name}\`, which would no longer hold the same rows. Keep it on the same side as the blocks that it reads`,
      );
    if (heir !== name) names.set(name, heir);
  }
  const clash = clashIn(code, names);
  if (clash) throw refusal({ block }, `has a \`${clash}\` of its own, a name that the editor would need. Rename it`);
  return withVariables(code, names);
}
