// Blocks also pass things to each other through the case and the custom lists, where no datapath shows it.

import { readPython } from "../../languages/python/read.ts";
import { calleeOf } from "../../playbook/blocks.ts";
import { firstKey, parseDatapath } from "../../playbook/datapath.ts";
import { phantomCallsIn } from "../../playbook/phantom/calls.ts";
import { referencesOf } from "../../playbook/references.ts";
import type { Block } from "../../playbook/schema.ts";
import { ANY_KEY, dictionaryUsesIn } from "./container-dictionary.ts";
import { type Cut, CutRefused, namesOf } from "./cut.ts";
import { type NewParent, staysBefore } from "./order.ts";
import { hasCode } from "./timing.ts";

/** The parts of a case that the `phantom` API changes. */
const CHANGED_BY: [api: RegExp, part: string][] = [
  [/^(set_status|close)$/, "status"],
  [/^set_severity$/, "severity"],
  [/^set_sensitivity$/, "sensitivity"],
  [/^set_label$/, "label"],
  [/^(set_owner|assign)$/, "owner"],
  [/^(add|remove)_tags$/, "tags"],
  [/^set_phase$/, "phase"],
  [/^promote$/, "container_type"],
  [/^update$|^container_update/, "container"],
  [/^(add|delete|save)_artifact$|^artifact_(create|update)/, "artifacts"],
  [/^(add|set|remove|delete_from)_list$/, "lists"],
];

function partsOf(block: Block, { playbook }: Cut): { changed: string[]; read: string[]; adds: boolean } {
  const code = readPython(block.customCode || block.userCode || "", hasCode(block));
  const calls = phantomCallsIn(code).map(({ api }) => api);
  if (block.type === "utility") calls.push(...(calleeOf(block)?.split("/") ?? Object.keys(block.data.values ?? {})));
  const read = referencesOf(playbook, block).flatMap(({ datapath: { kind, path, filter, block: producer } }) => {
    if (kind === "container")
      return firstKey(path).replace(/^owner_\w+|^current_(phase)_id$/, (_, phase) => phase ?? "owner");
    return kind === "custom_list" ? "lists" : kind === "artifact" && !filter && !producer ? "artifacts" : [];
  });
  if (block.type === "prompt" && JSON.stringify(block.data.approver ?? "").includes("container_owner"))
    read.push("owner");
  if (calls.some((api) => /^(get|check)_list$/.test(api))) read.push("lists");
  if (code.strings.some(({ text }) => text.startsWith("artifact:"))) read.push("artifacts");
  if (code.names.some(({ name, node }) => name === "container" && node.parent?.type === "MemberExpression"))
    read.push("container");
  return {
    changed: CHANGED_BY.flatMap(([api, part]) => (calls.some((call) => api.test(call)) ? part : [])),
    read: read.filter((part) => part !== "id"),
    adds: calls.some((call) => /^(add_artifact|save_artifact|artifact_create)/.test(call)),
  };
}

const isField = (part: string) => part !== "artifacts" && part !== "lists";
const overlaps = (a: string) => (b: string) => a === b || ([a, b].includes("container") && isField(a) && isField(b));

/** One block changes a part of the case that a block on the other side reads or changes. */
export function refuseSharedState(cut: Cut, parent: NewParent): void {
  const { timing } = cut;
  refuseSharedDictionary(cut, parent);
  const parts = new Map(timing.flow.order.map((block) => [block, partsOf(block, cut)]));
  for (const [writer, { changed, adds }] of parts)
    for (const [other, { read, changed: alsoChanged }] of changed.length > 0 ? parts : []) {
      const isAcross = cut.has(writer) !== cut.has(other);
      const isDelayed = !cut.has(writer) && !cut.has(other) && !cut.delaysAlike(writer, other);
      if (!(isAcross || isDelayed) || timing.areExclusive(writer, other)) continue;
      const isBefore = (a: Block, b: Block) => (isAcross ? staysBefore(a, b, cut, parent) : timing.isSettled(a, b));
      const seen = changed.find((part) => read.some(overlaps(part)));
      const part = seen ?? changed.find((one) => one !== "artifacts" && alsoChanged.some(overlaps(one)));
      if (!part || isBefore(other, writer)) continue;
      const refuse = (why: string) =>
        new CutRefused(
          "state",
          `${namesOf(writer)} changes the ${part === "lists" ? "custom lists" : part === "container" ? "case" : `case's ${part}`}, ${why}. Keep them on the same side.`,
        );
      if (!isBefore(writer, other))
        throw refuse(`and the move could change whether ${namesOf(other)} comes before or after that`);
      if (adds && seen === "artifacts" && isAcross && other.data.advanced?.scope !== "all")
        throw refuse(`and it is not known whether ${namesOf(other)} would still have the same ones in its scope`);
      const isStale = !writer.data.advanced?.refreshNotableData && timing.stackOf([writer]).includes(other);
      if (seen && isField(seen) && isStale)
        throw refuse(`and ${namesOf(other)} reads the earlier value, but would then read the new one`);
    }
}

/** Code changes the `container` dictionary, and the move parts it from a block that may read that afterwards. */
function refuseSharedDictionary(cut: Cut, parent: NewParent): void {
  const { timing, playbook, graph } = cut;
  const isBlock = (name: string) => graph.named(name.replace(/^(join|loop)_|_callback$/, "")) !== undefined;
  const usesOf = (block: Block) => {
    const python = `${block.joinCustomCode ?? ""}\n${block.customCode || timing.drawn(block)}`;
    const uses = dictionaryUsesIn(python, playbook.coa.data.globalCustomCode ?? "", isBlock);
    // A decision, filter or format reads the case by such a datapath.
    for (const datapath of readPython(python).strings.map(({ text }) => parseDatapath(text)))
      if (datapath?.kind === "container") uses.read.add(firstKey(datapath.path));
    return uses;
  };
  for (const writer of timing.flow.order.filter((block) => hasCode(block) || block.joinCustomCode)) {
    const changed = [...usesOf(writer).changed];
    for (const other of changed.length > 0 ? timing.flow.order : []) {
      const isAcross = cut.has(writer) !== cut.has(other);
      const isDelayed = !cut.has(writer) && !cut.has(other) && !cut.delaysAlike(writer, other);
      if (!(isAcross || isDelayed) || timing.areExclusive(writer, other)) continue;
      if (isAcross ? staysBefore(other, writer, cut, parent) : timing.isSettled(other, writer)) continue;
      const { read } = usesOf(other);
      const key = changed.find((one) => read.has(one) || read.has(ANY_KEY) || (one === ANY_KEY && read.size > 0));
      if (key === undefined) continue;
      throw new CutRefused(
        "state",
        `The code of ${namesOf(writer)} changes \`container${key === ANY_KEY ? "" : `["${key}"]`}\`, which ${namesOf(other)} reads, and that dictionary does not pass into or out of a child. Keep them together, or use a code block's output instead.`,
      );
    }
  }
}
