// The memory of a Python that is ready for a run, and its form in the cache.
import { crc32 } from "node:zlib";

export interface Snapshot {
  /** From address 0. */
  data: Uint8Array;
  heapStart: number;
  heap: Uint8Array;
}

/** A checksum, the length of the data, the heap's address, and room to keep what follows aligned. */
const HEADER_BYTES = 64;

/** `build` differs whenever the memory would, and goes into the checksum, so a stale snapshot reads as a damaged one. */
export function packSnapshot({ data, heapStart, heap }: Snapshot, build: number): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(HEADER_BYTES), data, heap]);
  bytes.writeUInt32LE(data.length, 4);
  bytes.writeUInt32LE(heapStart, 8);
  bytes.writeUInt32LE(crc32(bytes.subarray(4), build), 0);
  return bytes;
}

export function unpackSnapshot(bytes: Buffer, build: number): Snapshot | undefined {
  if (bytes.length < HEADER_BYTES || bytes.readUInt32LE(0) !== crc32(bytes.subarray(4), build)) return undefined;
  const dataEnd = HEADER_BYTES + bytes.readUInt32LE(4);
  return {
    data: bytes.subarray(HEADER_BYTES, dataEnd),
    heapStart: bytes.readUInt32LE(8),
    heap: bytes.subarray(dataEnd),
  };
}
