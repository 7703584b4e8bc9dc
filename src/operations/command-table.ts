import type { Operation } from "../gate/operation.ts";

/** Operations by the first word of their command. They load on demand, so start-up does not pay for their number. */
export type CommandTable = Record<string, () => Promise<{ default: Operation | Operation[] }>>;
