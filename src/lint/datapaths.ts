// What rules about datapaths share.
import { callsCustomFunction, functionName, isAction } from "../playbook/blocks.ts";
import type { Datapath, DatapathKind } from "../playbook/datapath.ts";
import type { Block } from "../playbook/schema.ts";
import { once } from "./once.ts";
import type { Read, Subject } from "./subject.ts";

/** The kinds of datapath that can read a block, the usual one first. */
export function kindsPublishedBy(block: Block): DatapathKind[] {
  if (isAction(block) || block.type === "prompt") return ["action_result", "artifact"];
  if (callsCustomFunction(block)) return ["custom_function_result"];
  if (block.type === "playbook") return ["playbook_output", "playbook_input"];
  if (block.type === "code") return ["code_output"];
  return block.type === "format" ? ["formatted_data"] : [];
}

/** The reads of one kind whose producer exists and publishes that kind. */
export function readsOfKind({ reads, graph }: Subject, kind: DatapathKind): { read: Read; producer: Block }[] {
  const found = [];
  for (const read of reads) {
    const { datapath } = read;
    const producer = datapath.kind === kind && datapath.block !== undefined && graph.named(datapath.block);
    if (producer && kindsPublishedBy(producer).includes(kind)) found.push({ read, producer });
  }
  return found;
}

/** Two datapaths with the same source give the same rows. */
export function sourceOf({ kind, block, path }: Datapath): string {
  const isPort = kind === "playbook_input" || kind === "playbook_output";
  return `${block ?? ""}:${kind}:${isPort ? firstKey(path) : ""}`;
}

export function firstKey(path: string): string {
  return path.split(".", 1)[0] as string;
}

/** The same datapath with something else after its keyword. */
export function withPath({ text, path }: Datapath, other: string): string {
  return text.slice(0, text.length - path.length) + other;
}

/** The same datapath with another first key. */
export function withFirstKey(datapath: Datapath, key: string): string {
  return withPath(datapath, key + datapath.path.slice(firstKey(datapath.path).length));
}

function groupedBy<Key>(keyOf: (read: Read) => Key): (subject: Subject) => Map<Key, Read[]> {
  return once(({ reads }) => {
    const groups = new Map<Key, Read[]>();
    for (const read of reads) {
      const own = groups.get(keyOf(read)) ?? [];
      own.push(read);
      groups.set(keyOf(read), own);
    }
    return groups;
  });
}

export const readsByBlock = groupedBy(({ block }) => block);
const readsByProducer = groupedBy(({ datapath }) => datapath.block);

export function readersOf(producer: Block, subject: Subject): Read[] {
  return readsByProducer(subject).get(functionName(producer)) ?? [];
}

/** Templates and conditions hand their datapaths to SOAR as they are. For the rest, the editor writes code that fetches them. */
export function isReadBySoar({ use }: Read): boolean {
  return use === "template" || use === "condition" || use === "loop";
}
