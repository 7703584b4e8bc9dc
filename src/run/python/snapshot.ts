// The memory of a Python that is ready for a run, and its form in the cache.
import { crc32 } from "node:zlib";

/** The stretches of memory that are in use. Copying them back is a good part of each run's time. */
export type Snapshot = { address: number; bytes: Uint8Array }[];

export interface Layout {
  /** Static data ends here. The stack follows, and holds nothing between calls. */
  dataEnd: number;
  heapStart: number;
  heapEnd: number;
}

/** dlmalloc starts each chunk with two words, the second its size and flags. A free one has its links just after. */
const CHUNK = { sizeAt: 4, flags: 7, inUse: 2, linkBytes: 32 };
const SMALLEST_GAP = 2048;

export function takeSnapshot(memory: Buffer, { dataEnd, heapStart, heapEnd }: Layout): Snapshot {
  const stretch = (address: number, end: number) => ({
    address,
    bytes: Uint8Array.from(memory.subarray(address, end)),
  });
  const snapshot = [stretch(0, dataEnd)];
  let from = heapStart;
  for (let chunk = heapStart, size = 1; chunk < heapEnd && size > 0; chunk += size) {
    const head = memory.readUInt32LE(chunk + CHUNK.sizeAt);
    size = head & ~CHUNK.flags;
    if (head & CHUNK.inUse || size < SMALLEST_GAP) continue;
    snapshot.push(stretch(from, chunk + CHUNK.linkBytes));
    from = chunk + size;
  }
  return [...snapshot, stretch(from, heapEnd)];
}

/** A checksum, then each stretch after its address and length. `build` goes into the checksum, so that stale reads as damaged. */
export function packSnapshot(snapshot: Snapshot, build: number): Buffer {
  const words = (...numbers: number[]) => new Uint8Array(Uint32Array.from(numbers).buffer);
  const body = Buffer.concat(snapshot.flatMap(({ address, bytes }) => [words(address, bytes.length), bytes]));
  return Buffer.concat([words(crc32(body, build)), body]);
}

export function unpackSnapshot(packed: Buffer, build: number): Snapshot | undefined {
  if (packed.length <= 4 || packed.readUInt32LE(0) !== crc32(packed.subarray(4), build)) return undefined;
  const snapshot: Snapshot = [];
  for (let at = 4; at < packed.length; ) {
    const [address, length] = [packed.readUInt32LE(at), packed.readUInt32LE(at + 4)];
    at += 8 + length;
    snapshot.push({ address, bytes: packed.subarray(at - length, at) });
  }
  return snapshot;
}
