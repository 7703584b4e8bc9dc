// Names a process in the files that it holds, so that others can tell when it has died.
import { hash } from "node:crypto";
import { errorCode } from "./errors.ts";

let ownName: string | undefined;

/** Its start tells this process from a former one that had the same number. A command that only reads never asks. */
export function thisProcess(): string {
  const machine = () => hash("sha256", process.getBuiltinModule("node:os").hostname()).slice(0, 8);
  ownName ??= `${machine()}-${process.pid}-${Math.floor(performance.timeOrigin)}`;
  return ownName;
}

export function isOnThisMachine(name: string): boolean {
  return name.startsWith(`${thisProcess().split("-")[0]}-`);
}

export function hasDied(name: string): boolean {
  if (!isOnThisMachine(name) || name.startsWith(thisProcess())) return false;
  const pid = Number(name.split("-")[1]);
  try {
    return pid === process.pid || !process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "ESRCH";
  }
}
