import { sentinelOneStandIn } from "./sentinelone/index.ts";
import type { StandIn } from "./server.ts";
import { type SoarOptions, soarStandIn } from "./soar/index.ts";
import { splunkStandIn } from "./splunk/index.ts";

/** Everything that `soarctl sandbox` serves, in the order of their ports. */
export function standIns(soar: SoarOptions): StandIn[] {
  return [soarStandIn(soar), splunkStandIn(), sentinelOneStandIn()];
}
