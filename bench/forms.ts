// Does a block that is filled from its siblings look like the one that the editor saved? npm run bench -- forms REPOSITORIES
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { actionFormIn, functionFormIn, isIncompleteAction } from "../src/analysis/forms.ts";
import { SiblingForms } from "../src/analysis/sibling-forms.ts";
import { shrinkBlock } from "../src/author/blocks/block.ts";
import { Draft } from "../src/author/draft.ts";
import { withoutOldForm } from "../src/author/edits/choice.ts";
import { fillBlock } from "../src/author/fill.ts";
import { buildPlaybook } from "../src/author/spec/build.ts";
import { blocksOf, callsCustomFunction } from "../src/playbook/blocks.ts";
import type { Block } from "../src/playbook/schema.ts";
import { dialectOf } from "../src/playbook/versions/dialect.ts";
import { corpusFolder, loadedIn, printTable } from "./corpus-files.ts";

const KINDS = { Action: "action", "Custom function": "custom_function", "Child playbook": "playbook" };
const VERDICTS = ["As the editor saved it", "Filled otherwise", "Not filled in full"] as const;

/** What decides how the block runs. */
function formIn(block: Block): unknown {
  if (block.type === "action") {
    const { appId, type, required } = actionFormIn(block);
    return [appId, type, required?.map(({ name, type }) => `${name} ${type === "boolean"}`).sort()];
  }
  if (block.type === "utility")
    return functionFormIn(block)
      .inputs.map(({ name, isList }) => `${name} ${isList}`)
      .sort();
  return block.type === "playbook" && [block.data.playbookType, Object.keys(block.data.inputs ?? {}).sort()];
}

const totals = new Map(Object.values(KINDS).map((kind) => [kind, VERDICTS.map(() => 0)]));
for (const repository of readdirSync(corpusFolder())) {
  const playbooks = loadedIn(join(corpusFolder(), repository)).filter((loaded) => loaded.kind === "playbook");
  for (const { jsonPath, playbook } of playbooks) {
    const siblings = new SiblingForms();
    for (const other of playbooks)
      if (other.playbook !== playbook) siblings.add(other.jsonPath, blocksOf(other.playbook));
    const { editor } = new Draft(playbook, { dialect: dialectOf(playbook) });
    for (const real of blocksOf(playbook)) {
      const isCall = real.type === "action" || real.type === "playbook" || callsCustomFunction(real);
      const short = isCall && !real.customCode ? shrinkBlock(real, editor) : undefined;
      const counts = totals.get(short?.type ?? "");
      if (!short || !counts) continue;
      const typed = {
        ...withoutOldForm(short, { action: "" }, false),
        list_inputs: undefined,
        code: undefined,
        loop: undefined,
      };
      const draft = buildPlaybook({ schema: playbook.coa.schema, blocks: JSON.parse(JSON.stringify({ typed })) });
      const built = draft.named("typed");
      const { form } = siblings.find(built);
      if (form) fillBlock(draft, { fill: built.id, form });
      const verdict = isDeepStrictEqual(formIn(built), formIn(real)) ? 0 : form && !isIncompleteAction(built) ? 1 : 2;
      counts[verdict] = (counts[verdict] ?? 0) + 1;
      if (verdict === 1 && process.env.VERBOSE) console.error(jsonPath, JSON.stringify([formIn(built), formIn(real)]));
    }
  }
}
printTable(
  ["Block", ...VERDICTS],
  Object.entries(KINDS).map(([name, kind]) => [name, ...(totals.get(kind) ?? [])]),
);
