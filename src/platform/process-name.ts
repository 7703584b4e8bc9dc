// Names a process in the files that it holds, so that others can tell when it has died.
import { hash } from "node:crypto";
import { hostname } from "node:os";
import { errorCode } from "./errors.ts";

const MACHINE = hash("sha256", hostname()).slice(0, 8);
/** Its start tells this process from a former one that had the same number. */
export const THIS_PROCESS = `${MACHINE}-${process.pid}-${Math.floor(performance.timeOrigin)}`;

export function isOnThisMachine(name: string): boolean {
  return name.startsWith(`${MACHINE}-`);
}

export function hasDied(name: string): boolean {
  if (!isOnThisMachine(name) || name.startsWith(THIS_PROCESS)) return false;
  const pid = Number(name.split("-")[1]);
  try {
    return pid === process.pid || !process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "ESRCH";
  }
}
