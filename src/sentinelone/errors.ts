// Every failure of the toolset, in the one envelope that its callers read.
import { ExitCode, InputError, RefusedError, UserError } from "../platform/errors.ts";
import { shorten } from "../platform/text.ts";

const EXIT_CODES = {
  not_configured: ExitCode.badInput,
  invalid_argument: ExitCode.badInput,
  not_found: ExitCode.no,
  unauthorized: ExitCode.outside,
  rate_limited: ExitCode.outside,
  upstream_error: ExitCode.outside,
} as const;

export type ErrorCode = keyof typeof EXIT_CODES;

const MAX_MESSAGE_CHARACTERS = 800;

export class ServiceError extends UserError {
  readonly exitCode: ExitCode;

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly retryable = false,
  ) {
    super(message);
    this.exitCode = EXIT_CODES[code];
  }
}

/** Classes a failed reply by its status alone: a number in a message decides nothing. */
export function errorForStatus(status: number, message: string): ServiceError {
  if (status === 401 || status === 403) return new ServiceError("unauthorized", message);
  if (status === 404) return new ServiceError("not_found", message);
  if (status === 429) return new ServiceError("rate_limited", message, true);
  return new ServiceError("upstream_error", message, status >= 500);
}

export const samePage = () => new ServiceError("upstream_error", "SentinelOne keeps sending the same page.");

export function envelopeOf(error: unknown, message: string): string {
  const retryable = error instanceof ServiceError && error.retryable;
  return JSON.stringify({
    error: { code: codeOf(error), message: shorten(message, MAX_MESSAGE_CHARACTERS), retryable },
  });
}

function codeOf(error: unknown): ErrorCode {
  if (error instanceof ServiceError) return error.code;
  if (error instanceof InputError) return "invalid_argument";
  return error instanceof RefusedError ? "unauthorized" : "upstream_error";
}
