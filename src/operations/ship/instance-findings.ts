import type { Context } from "../../gate/operation.ts";
import { Instance } from "../../lint/live/instance.ts";
import { rulesFor } from "../../lint/live/rules.ts";
import type { Finding } from "../../lint/rule.ts";
import { toInstance } from "../../refactor/instance-names.ts";
import type { SoarClient } from "../../soar/client.ts";
import { fetchCatalogue } from "../../sources/catalogue.ts";
import type { Item } from "../../sources/item.ts";

/** What `check`, or `check --live`, says of a playbook that is on the instance. */
export async function instanceFindings(
  soar: SoarClient,
  item: Item,
  { remark }: Context,
  { live }: { live: boolean },
): Promise<Finding[]> {
  if (item.kind !== "playbook") return [];
  const [{ findingsFor }, catalogue] = await Promise.all([
    import("../lint/findings.ts"),
    live && fetchCatalogue(soar, remark),
  ]);
  return findingsFor(item, { rules: catalogue ? rulesFor(new Instance(catalogue, toInstance({}))) : [] });
}
