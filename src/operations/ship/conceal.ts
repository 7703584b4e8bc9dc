import type { Context } from "../../gate/operation.ts";
import type { Item } from "../../sources/item.ts";

/** Has the gate hide these items' secrets wherever the answer quotes them, and says whether they hold any. */
export async function concealSecrets(items: (Item | undefined)[], context: Context): Promise<boolean> {
  const contents = items.map((item) => item && [item.kind === "playbook" ? item.playbook : item.document, item.python]);
  return (await context.outside()).conceal(contents) > 0;
}
