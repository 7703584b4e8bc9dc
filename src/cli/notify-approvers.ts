import type { Outside } from "../gate/operation.ts";
import { SoarClient } from "../soar/client.ts";
import { findOne } from "../soar/find.ts";

const TIMEOUT_MS = 30_000;

/** Starts the operator's input playbook on the case that a held call is about. */
export async function notifyApprovers(
  reference: string,
  containerId: string,
  inputs: Record<string, string>,
  outside: Outside,
): Promise<void> {
  const soar = new SoarClient(outside, {
    outside: async () => outside,
    signal: AbortSignal.timeout(TIMEOUT_MS),
    trace() {},
  });
  const playbook = await findOne(soar, "playbook", reference);
  await soar.post("playbook_run", {
    playbook_id: playbook.id,
    container_id: Number(containerId),
    scope: "all",
    run: true,
    inputs,
  });
}
