import type { Block } from "../../playbook/schema.ts";
import type { Compared } from "../../project/compare.ts";
import { concealSecretsIn } from "../../sources/conceal.ts";
import type { Concealer } from "../../sources/context.ts";

/** Looking for secrets costs more than comparing, so it keeps to what the changes can quote, and to the newer Python. */
export function concealChanged({ changes, before, after }: Compared, context: Concealer): void {
  const quoting = changes.filter(({ kind }) => kind !== "moved");
  if (quoting.length === 0) return;
  const named = new Set<unknown>(
    quoting.flatMap((change) => [change.id, change.block, "before" in change && change.before]),
  );
  const isChanged = ({ id, data }: Block) => named.has(id) || named.has(data.functionName);
  const quotesPython = before?.kind !== "playbook" || quoting.some(({ kind }) => kind === "python" || kind === "text");
  concealSecretsIn([quotesPython ? before : { ...before, python: undefined }, after], context, isChanged);
}
