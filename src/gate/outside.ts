import type { Config } from "../platform/config.ts";
import type { Scope } from "./scope.ts";

/** What a call needs to reach an outside system. */
export interface Outside {
  config: Config;
  scope: Scope;
  /** Finds the secrets in data, and hides them in this call's answer even where it quotes them apart from their names. Gives their number. */
  conceal(data: unknown, isWanted?: (secret: string) => boolean): number;
  /** This caller's own SOAR token. Where there is one, use no other. */
  credential?: string;
  /** The request's headers, for a call over HTTP only. */
  headers?: Headers;
}
