// What rules about datapaths share.

import { once } from "../platform/once.ts";
import { functionName, kindsPublishedBy } from "../playbook/blocks.ts";
import type { DatapathKind } from "../playbook/datapath.ts";
import type { Block } from "../playbook/schema.ts";
import type { Read, Subject } from "./subject.ts";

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
