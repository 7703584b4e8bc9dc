/** What a process tells its caller. 70 is the code that sysexits.h gives to an internal error. */
export const ExitCode = { ok: 0, no: 1, badInput: 2, outside: 3, bug: 70 } as const;
export type ExitCode = (typeof ExitCode)[keyof typeof ExitCode];

/** A failure that the user can act on. Its message names the cause and the next step; anything else is a bug. */
export abstract class UserError extends Error {
  abstract readonly exitCode: ExitCode;
}

/** Bad usage, or input that cannot be read. */
export class InputError extends UserError {
  readonly exitCode = ExitCode.badInput;
}

/** An outside system failed. */
export class OutsideError extends UserError {
  readonly exitCode = ExitCode.outside;
}

/** The gate refused the call. */
export class RefusedError extends UserError {
  readonly exitCode = ExitCode.outside;
}

const FILE_PROBLEMS: Record<string, string> = {
  ENOENT: "no such file or folder",
  EACCES: "permission denied",
  EPERM: process.platform === "win32" ? "permission denied, or open in another program" : "permission denied",
  EBUSY: "is in use by another program",
  EISDIR: "is a folder, not a file",
  ENOTDIR: "part of the path is a file, not a folder",
  EEXIST: "a file is in the way",
  ENOSPC: "the disk is full",
  EROFS: "the file system is read-only",
  ELOOP: "its links form a loop",
  ENAMETOOLONG: "the name is too long",
};

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error ? (error as NodeJS.ErrnoException).code : undefined;
}

/** What the operating system refused, such as a file or a port. That is no bug of ours. */
function systemProblem(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const { code = "", path, dest, syscall, message } = error as NodeJS.ErrnoException & { dest?: string };
  const problem = FILE_PROBLEMS[code];
  // A move starts from one of our drafts, which means nothing to the user.
  if (problem) return [code === "ENOENT" ? path : (dest ?? path), problem].filter(Boolean).join(": ");
  return syscall || code.startsWith("ERR_FS_") ? message : undefined;
}

/** The exit code for any thrown value. */
export function exitCodeOf(error: unknown): ExitCode {
  if (error instanceof UserError) return error.exitCode;
  return systemProblem(error) ? ExitCode.badInput : ExitCode.bug;
}

/** Words any thrown value for a person, without a stack trace. */
export function describeError(error: unknown): string {
  if (error instanceof UserError) return error.message;
  const cause = error instanceof Error ? error.message : String(error);
  return systemProblem(error) ?? `unexpected failure: ${cause}. This is a bug in soarctl. Please report it.`;
}
