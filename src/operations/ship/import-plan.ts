// One import, as the gate judges it and as it is answered.
import { diffVersions } from "../../diff/diff.ts";
import { changeLines, told } from "../../diff/text.ts";
import type { Facts } from "../../gate/facts.ts";
import { ExitCode } from "../../platform/errors.ts";
import { PLAIN, type Style } from "../../platform/terminal.ts";
import type { Row, SoarClient } from "../../soar/client.ts";
import { conductOf } from "../../sources/conduct.ts";
import { identityOf } from "../../sources/instance.ts";
import type { Item, Stored } from "../../sources/item.ts";
import { upload } from "../../sources/upload.ts";

export interface Import {
  soar: SoarClient;
  repository: Row;
  item: Item;
  replaced?: Stored;
}

export async function importFacts({ soar, repository, item, replaced }: Import): Promise<Facts> {
  const conduct = await conductOf(soar, [item], String(repository.name));
  const target = `${repository.name}/${item.name} on ${identityOf(soar).instance}`;
  // An approver has to see the code that would run.
  const changes = replaced ? changeLines(diffVersions(replaced, item).changes, PLAIN) : item.python.split("\n");
  return {
    ...conduct,
    acts: ["import"],
    revision: `${conduct.revision} ${replaced?.id}`,
    preview: [
      replaced ? `Replace ${target} (id ${replaced.id})` : `Add ${target}`,
      ...changes.map((line) => `  ${line}`),
    ],
  };
}

export async function runImport({ soar, repository, item, replaced }: Import) {
  const { stored, altered } = await upload(soar, repository, item, replaced);
  return {
    id: stored.id,
    name: item.name,
    repository: String(repository.name),
    replaced_id: replaced?.id ?? null,
    altered: told(altered),
  };
}

type Imported = Awaited<ReturnType<typeof runImport>>;

export function importText({ id, name, repository, replaced_id, altered }: Imported, style: Style): string {
  return [
    `${repository}/${name}: saved as ${id}${replaced_id ? `, in place of ${replaced_id}` : ""}`,
    ...(altered.length > 0 ? [style.bad("SOAR did not keep it as it was sent:"), ...changeLines(altered, style)] : []),
  ].join("\n");
}

export function importExitCode({ altered }: Imported): ExitCode {
  return altered.length > 0 ? ExitCode.outside : ExitCode.ok;
}
