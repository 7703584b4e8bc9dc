// Which containers may be created and deleted.
import { RefusedError } from "../platform/errors.ts";
import type { Fields, SoarClient } from "./client.ts";

export function isForTests({ settings }: SoarClient, { label, name }: Fields): boolean {
  return label === settings.test_container_label || String(name).startsWith(settings.test_container_name_prefix);
}

export function testRule({ settings }: SoarClient): string {
  return `the label "${settings.test_container_label}" or a name that starts with "${settings.test_container_name_prefix}"`;
}

/** With no container, asks whether any at all may be created or deleted. */
export function assertMayCreateOrDelete(soar: SoarClient, container?: Fields): void {
  const { container_harness } = soar.settings;
  if (container_harness === "any" || (container_harness === "test" && container && isForTests(soar, container))) return;
  const allowed =
    container_harness === "test"
      ? `only for those with ${testRule(soar)}, and not through raw requests`
      : "switched off";
  throw new RefusedError(`Creating and deleting containers is ${allowed}. The setting is soar.container_harness.`);
}
