// The name of each page: safe in an address and on any disk, and the same from one run to the next.
import { hash } from "node:crypto";
import { grouped } from "../../platform/grouped.ts";
import type { Subject } from "./subjects.ts";

const LONGEST = 80;
/** Windows keeps these for devices, and a server shows `index` for the folder. */
const RESERVED = /^(con|prn|aux|nul|com\d|lpt\d|index|)$/;

/** Names that would share a page each get a checksum of their file or name, so that neither depends on the order. */
export function givePages(subjects: Subject[]): void {
  for (const rivals of grouped(subjects, ({ kind, name }) => `${kind}/${plainName(name)}`).values()) {
    const repeats = new Map<string, number>();
    for (const subject of rivals) {
      const [name, identity] = [plainName(subject.name), subject.file ?? subject.name];
      const repeat = repeats.get(identity) ?? 0;
      repeats.set(identity, repeat + 1);
      const isClear = rivals.length === 1 && !RESERVED.test(name);
      // No plain name holds two dashes in a row.
      const suffix = isClear ? "" : `--${hash("sha256", `${repeat} ${identity}`).slice(0, 10)}`;
      subject.page = `${subject.kind}/${name || "page"}${suffix}`;
    }
  }
}

/** GitHub Pages leaves out a file whose name starts with an underscore. */
function plainName(name: string): string {
  const unaccented = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return unaccented
    .replace(/[^a-z0-9_]+/g, "-")
    .slice(0, LONGEST)
    .replace(/^[-_]+|-$/g, "");
}
