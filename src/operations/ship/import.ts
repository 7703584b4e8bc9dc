// Imports, as the gate judges them and as they are answered.
import { hash } from "node:crypto";
import { diffVersions } from "../../diff/diff.ts";
import { changeLines, reportedChanges } from "../../diff/text.ts";
import type { Facts } from "../../gate/facts.ts";
import type { Context } from "../../gate/operation.ts";
import { holdsRedaction } from "../../gate/redact.ts";
import { ExitCode, RefusedError } from "../../platform/errors.ts";
import { PLAIN, type Style } from "../../platform/terminal.ts";
import { capabilitiesOf, categorised } from "../../ship/capabilities.ts";
import { type Replacement, upload } from "../../ship/upload.ts";
import type { Row, SoarClient } from "../../soar/client.ts";
import { concealSecretsIn } from "../../sources/conceal.ts";
import { instanceNameOf } from "../../sources/instance.ts";
import { fingerprintOf } from "../../sources/playbook-or-function.ts";

export type Import = Replacement & { soar: SoarClient; repository: Row };

/** For one import or many. Sending a value that was once redacted would overwrite the real one, so it is refused here. */
export async function importFacts(
  soar: SoarClient,
  repository: Row,
  all: Replacement[],
  context: Context,
): Promise<Facts> {
  const spoilt = all.find(({ item }) => holdsRedaction([item.json, item.python]));
  if (spoilt)
    throw new RefusedError(`${spoilt.item.jsonPath} or its .py holds a redacted value. Put the real one back first.`);
  const capabilities = await capabilitiesOf(
    soar,
    all.map(({ item }) => item),
    String(repository.name),
  );
  const replaced = all.flatMap((one) => one.replaced ?? []);
  concealSecretsIn([...all.map(({ item }) => item), ...replaced], await context.outside());
  const previewOf = ({ item, replaced }: Replacement) => {
    const target = `${repository.name}/${item.name} on ${instanceNameOf(soar).instance}`;
    // Whoever approves for an assistant has to see the code that would run.
    const details = replaced
      ? changeLines(diffVersions(replaced, item).changes, PLAIN)
      : context.shell
        ? []
        : item.python.split("\n");
    return [
      replaced ? `Replace ${target} (id ${replaced.id})` : `Add ${target}`,
      ...details.map((line) => `  ${line}`),
    ];
  };
  return {
    acts: ["import"],
    // The new category is the caller's word, so the one that it replaces counts too.
    playbooks: [...capabilities.playbooks, ...replaced.map(categorised)],
    kinds: capabilities.kinds,
    revision: hash("sha256", [capabilities.revision, ...replaced.map(fingerprintOf)].join()),
    preview: all.flatMap(previewOf),
    audit: { imports: all.map(({ item }) => item.name) },
  };
}

export async function runImport({ soar, repository, item, replaced }: Import, { remark }: Context) {
  const { onInstance, altered, flaw } = await upload(soar, repository, { item, replaced }, remark);
  return {
    id: onInstance.id,
    name: item.name,
    repository: String(repository.name),
    replaced_id: replaced?.id ?? null,
    altered: reportedChanges(altered),
    ...flaw,
  };
}

type Imported = Awaited<ReturnType<typeof runImport>>;

export function importText({ id, name, repository, replaced_id, altered, message }: Imported, style: Style): string {
  return [
    `${repository}/${name}: saved as ${id}${replaced_id ? `, in place of ${replaced_id}` : ""}`,
    ...(message ? [style.bad(message)] : []),
    ...(altered.length > 0 ? [style.bad("SOAR did not keep it as it was sent:"), ...changeLines(altered, style)] : []),
  ].join("\n");
}

export function importExitCode({ altered, status }: Imported): ExitCode {
  return altered.length > 0 || status ? ExitCode.outside : ExitCode.ok;
}
