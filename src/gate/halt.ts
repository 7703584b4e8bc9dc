// The emergency stop. It is a file, so it reaches every server that shares the folder, at its next write.
import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { homeFolder } from "../platform/config-files.ts";
import { RefusedError } from "../platform/errors.ts";
import { readStored, writeStored } from "./store.ts";

const schema = z.object({ since: z.string(), by: z.string(), reason: z.string().optional() });
export type Halt = z.output<typeof schema>;

const haltFile = () => join(homeFolder(), "halt.json");

export function currentHalt(): Halt | undefined {
  return readStored(haltFile(), schema);
}

export function setHalt(halt: Halt): void {
  writeStored(haltFile(), halt);
}

export function liftHalt(): void {
  rmSync(haltFile(), { force: true });
}

export function refuseIfHalted(): void {
  const halt = currentHalt();
  if (!halt) return;
  throw new RefusedError(
    `Writes by assistants are halted since ${halt.since}${halt.reason ? `: ${halt.reason}` : ""}. Do not retry until a person lifts the halt.`,
  );
}
