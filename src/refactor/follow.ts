// Hand-written code is what runs, so a change on the canvas must reach it. Edits and merges both go through here.

import { mismatchesIn } from "../analysis/mismatches.ts";
import { bodyOf, boundNames, isAlike, outerNames } from "../analysis/statements.ts";
import { type Canvas, withoutUserCode } from "../analysis/taken-over.ts";
import type { Section } from "../compile/compile.ts";
import { generatedVariables, USER_CODE_START } from "../compile/function-text.ts";
import { isPythonName } from "../languages/python/names.ts";
import { firstCodeOffset, topLevelStatements } from "../languages/python/outline.ts";
import { readPython } from "../languages/python/read.ts";
import { type CodeField, codeFieldsOf, isInUse } from "../playbook/custom-code.ts";
import { Graph } from "../playbook/graph.ts";
import { CannotFollow, carried } from "./carry.ts";
import { conditionPlaces, isMoved } from "./positions.ts";
import { clashIn, usesOf, variableChanges, withVariables } from "./variables.ts";

/** `reason` ends the sentence "The code cannot follow, since …". */
export type Unfollowed = Omit<CodeField, "text"> & { reason: string };

export interface Followed {
  problems: Unfollowed[];
  notes: string[];
}

/**
 * Rewrites the code of `now`'s playbook in place. `writtenFor` gives the canvas that a piece of code was written for,
 * or nothing if it needs no change. Code that cannot follow is left as it is.
 */
export function followInCode(
  now: Canvas,
  writtenFor: (code: CodeField) => Canvas | undefined,
  { variablesFollowed = false } = {},
): Followed {
  const followed: Followed = { problems: [], notes: [] };
  const graph = new Graph(now.playbook);
  const changes = codeFieldsOf(now.playbook).flatMap((code) => {
    const old = writtenFor(code);
    if (!old) return [];
    const { block, field } = code;
    if (!isInUse(code, graph)) {
      if (block && field === "joinCustomCode" && old.sectionOf(block.id, "join") && !now.sectionOf(block.id, "join"))
        followed.notes.push(`${block.data.functionName} has no join any more, so its hand-written join does not run.`);
      return [];
    }
    try {
      const text = variablesFollowed && field === "userCode" ? code.text : followField(code, old, now, followed.notes);
      assertCallsNothingGone({ ...code, text }, old, now);
      return { owner: block ?? now.playbook.coa.data, field, text };
    } catch (error) {
      if (!(error instanceof CannotFollow)) throw error;
      followed.problems.push({ block, field, reason: error.message });
      return [];
    }
  });
  for (const { owner, field, text } of changes) Object.assign(owner, { [field]: text });
  return followed;
}

function followField({ block, field, text }: CodeField, old: Canvas, now: Canvas, notes: string[]): string {
  if (!block) return field === "customCode" ? followFile(text, old, now) : text;
  const role = field === "joinCustomCode" ? "join" : "block";
  const [was, is] = [old.sectionOf(block.id, role), now.sectionOf(block.id, role)];
  if (!is) return text;
  if (was)
    return field === "userCode"
      ? followVariables(was.text, is.text, text, notes)
      : followFunction(was, is, text, notes);
  // The editor keeps the code of a join that is gone, and runs it again when the block gets a new one.
  const revived = { block, role, name: is.name, text, drawn: is.text } as const;
  const [mismatch] = role === "join" ? mismatchesIn(revived, new Graph(now.playbook)) : [];
  if (mismatch) throw new CannotFollow(`it is left from an earlier join, and ${mismatch.message}`);
  return text;
}

/** For code that reads what a generated function provides. `generated` is that function, if the code took it over. */
export function followVariables(old: string, now: string, code: string, notes: string[] = [], generated = ""): string {
  if (old === now) return code;
  const { renamed, replaced, lost } = variableChanges(old, now);
  const isUsed = (name: string) => usesOf(code, name) > usesOf(generated, name);
  const unmet = [...lost].find(isUsed);
  if (unmet) throw new CannotFollow(`it reads \`${unmet}\`, which would no longer hold the same data`);
  const clash = clashIn(code, renamed);
  if (clash && !usesOf(generated, clash))
    throw new CannotFollow(`it has a \`${clash}\` of its own, a name that the editor now needs`);
  for (const name of [...replaced].filter(isUsed))
    notes.push(`Custom code that read ${name} now reads the new input, as ${renamed.get(name) ?? name}.`);
  return withVariables(code, generated ? withoutClashes(renamed, generated) : renamed);
}

/** In a whole function, a variable that is about to go still has its name, so the others can only change places. */
function withoutClashes(renamed: Map<string, string>, generated: string): Map<string, string> {
  const names = new Map(renamed);
  const taken = new Set(renamed.values());
  for (const name of taken) if (!renamed.has(name) && usesOf(generated, name) > 0) names.set(name, `${name}_gone`);
  return names;
}

/** The tree has no comments, so a statement stands for the markers. What the canvas puts above them then stays above. */
const ANCHOR = "    phantom.custom_code_starts()\n";

/** For a function that was taken over. */
export function followFunction(old: Section, now: Section, code: string, notes: string[] = []): string {
  if (old.text === now.text) return code;
  const isMarked = [old.text, now.text, code].every((text) => text.split(USER_CODE_START).length === 2);
  const anchor = isMarked ? ANCHOR : "";
  const [[was, oldCode], [is, newCode]] = [withoutUserCode(old.text, anchor), withoutUserCode(now.text, anchor)];
  if (old.role === "block" && old.block && now.block && isMoved(conditionPlaces(old.block, now.block)))
    throw new CannotFollow("its conditions would change places, and it may rely on their numbers");
  const ownVariables = followVariables(was, is, code.replace(USER_CODE_START, `${anchor}$&`), notes, was);
  const text = carried(followVariables(was, is, was, [], was), is, ownVariables).replace(anchor, "");
  const isBlank = (marked: string) => firstCodeOffset(marked) < 0;
  if (oldCode === newCode || (isBlank(oldCode) && isBlank(newCode)) || (newCode && text.includes(newCode))) return text;
  const [head, tail, more] = oldCode ? text.split(oldCode) : [];
  if (tail === undefined || more !== undefined)
    throw new CannotFollow("it does not hold the block's custom code as it was");
  return head + newCode + tail;
}

function followFile(file: string, old: Canvas, now: Canvas): string {
  if ((old.playbook.coa.data.globalCustomCode ?? "") !== (now.playbook.coa.data.globalCustomCode ?? ""))
    throw new CannotFollow("it takes the place of the global code");
  const pieces = topLevelStatements(file);
  const pieceOf = (name: string) => pieces.findLast((piece) => piece.name === name);
  const partner = ({ block, role }: Section, canvas: Canvas) => canvas.sectionOf(block?.id ?? "", role);
  const isAsDrawn = ({ name, text }: Section, own: string) => {
    const [a, b] = [text, own].map((code) => bodyOf(readPython(code), name));
    return a !== undefined && b !== undefined && isAlike(a, b);
  };
  for (const section of old.sections) {
    const piece = partner(section, now) ? undefined : pieceOf(section.name);
    if (piece && !isAsDrawn(section, piece.text))
      throw new CannotFollow(`\`${section.name}\` would go, and was changed by hand`);
    if (piece) pieces.splice(pieces.indexOf(piece), 1);
  }
  let following: (typeof pieces)[number] | undefined;
  for (const section of now.sections.toReversed()) {
    const was = partner(section, old);
    let piece = pieceOf(section.name);
    if (was && piece) piece.text = inFunction(section.name, () => followFunction(was, section, piece?.text ?? ""));
    else if (was) inFunction(section.name, () => followFunction(was, section, ""));
    else if (piece && !isAsDrawn(section, piece.text)) throw new CannotFollow(`it already defines \`${section.name}\``);
    else if (!piece) {
      const own = section.role === "block" && section.block?.customCode;
      piece = { name: section.name, text: `${following ? "" : "\n\n"}${own ? `${own}\n\n` : section.text}` };
      pieces.splice(following ? pieces.indexOf(following) : pieces.length, 0, piece);
    }
    following = piece ?? following;
  }
  return pieces.map(({ text }) => text).join("");
}

function inFunction(name: string, follow: () => string): string {
  try {
    return follow();
  } catch (error) {
    throw error instanceof CannotFollow ? new CannotFollow(`in \`${name}\`, ${error.message}`) : error;
  }
}

/** A function that a pasted block still hands over to, although its edge stayed behind. */
export function strayHandover(code: string, drawn: string, globalCode: string): string | undefined {
  const { calls } = readPython(code);
  const known = new Set([
    ...readPython(drawn).names.map(({ name }) => name),
    ...[code, globalCode].flatMap((text) => readPython(text).definitions.map(({ name }) => name.text)),
  ]);
  return calls
    .flatMap(({ name, keywords }) => [keywords.has("container") ? name : "", keywords.get("callback")?.text ?? ""])
    .find((name) => isPythonName(name) && !known.has(name));
}

function assertCallsNothingGone({ block, field, text }: CodeField, old: Canvas, now: Canvas): void {
  const gone = [...new Set(text.match(/\w+/g))].filter((word) => old.names.has(word) && !now.names.has(word));
  const facts = readPython(text, gone.length > 0);
  const given = block && field === "userCode" ? generatedVariables(now.sectionOf(block.id, "block")?.text ?? "") : [];
  const defined = new Set(facts.definitions.map(({ name }) => name.text));
  const named = outerNames(facts, new Set([...boundNames(facts), ...given])).find(
    (node) => gone.includes(node.text) && !defined.has(node.text),
  );
  if (named) throw new CannotFollow(`it calls \`${named.text}\`, which would no longer exist`);
}
