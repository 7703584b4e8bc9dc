// Export archives, to and from the instance.

import { hash } from "node:crypto";
import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { InputError, RefusedError } from "../../platform/errors.ts";
import { readBytes } from "../../platform/files.ts";
import { hint } from "../../platform/hint.ts";
import { holdsOther, saveFiles } from "../../project/write.ts";
import { assertWritable, downloadCurrent } from "../../ship/upload.ts";
import { connectSoar } from "../../soar/client.ts";
import { findOne } from "../../soar/find.ts";
import { concealSecretsIn } from "../../sources/conceal.ts";
import { findRemote, type RestType } from "../../sources/instance.ts";
import { download, readExport, restTypeOf } from "../../sources/playbook-or-function.ts";
import { reference } from "../soar-fields.ts";
import { importExitCode, importFacts, importText, runImport } from "./import.ts";

const KINDS = {
  playbook: { noun: "playbook", word: "playbook", field: "playbook_id", example: "Phishing_Triage" },
  custom_function: { noun: "custom function", word: "function", field: "function_ref", example: "defang_url" },
};

function exporting(type: RestType) {
  const { noun, word, field, example } = KINDS[type];
  const output = {
    out: z.string().optional().describe("Write it to this .tgz instead."),
    force: z.boolean().optional().describe("Replace that file."),
  };
  // The two tools name their first argument differently.
  const subject = { [field]: reference.describe("An id, a name or repo/name.") } as { subject: typeof reference };
  return defineOperation({
    name: `soar_export_${type}`,
    description: `Give a ${noun}'s export archive, in base64.`,
    toolset: "ship",
    effect: "read",
    input: z.object({ ...subject, ...output }),
    writingFields: ["out", "force"],
    verbatim: ["archive_b64"],
    command: {
      words: `soar ${word} export`,
      positionals: [field as "subject"],
      examples: [`local/${example} --out ${example}.tgz`],
    },

    async run(input, context) {
      const { out, force } = input;
      const soar = await connectSoar(context);
      const item = await download(soar, await findRemote(soar, type, input[field as "subject"]));
      const { id, name, archive } = item;
      const facts = { id, name, bytes: archive.length, sha256: hash("sha256", archive) };
      if (out === undefined) {
        // An archive cannot be redacted and still be imported.
        if (concealSecretsIn([item], await context.outside()))
          throw new RefusedError(
            `${name} seems to hold a secret, which its archive would give away. Write the archive to a file, or move the secret into an asset.`,
          );
        return { ...facts, archive_b64: archive.toString("base64") };
      }
      if (!force && holdsOther(out, archive, context.workspace))
        throw new InputError(hint`${out}: exists. Replace it with --force.`);
      saveFiles([{ path: out, content: archive }], context.workspace);
      return { ...facts, file: out };
    },
    text: (result) =>
      "file" in result ? `${result.file}: ${result.name} (${result.id}), ${result.bytes} bytes` : result.archive_b64,
  });
}

function importing(type: RestType) {
  const { noun, word, example } = KINDS[type];
  return defineOperation({
    name: `soar_import_${type}`,
    description: `Import a ${noun}'s export archive as it is, and read it back. Files are better sent with \`soarctl push\`, which checks them.`,
    toolset: "ship",
    effect: "act",
    input: z.object({
      archive: z.string().optional().describe("The .tgz file."),
      archive_b64: z.string().optional().describe("The archive itself, in base64."),
      scm: reference.default("local").describe("The repository."),
      force: z.boolean().optional().describe(`Replace the ${noun} of the same name.`),
    }),
    command: { words: `soar ${word} import`, positionals: ["archive"], examples: [`${example}.tgz --scm team`] },

    async resolve({ archive, archive_b64, scm, force }, context) {
      if ((archive === undefined) === (archive_b64 === undefined))
        throw new InputError("Give either the archive's file or its base64.");
      const bytes =
        archive === undefined ? Buffer.from(archive_b64 ?? "", "base64") : readBytes(context.workspace.locate(archive));
      const item = readExport(bytes, archive ?? "archive_b64");
      if (restTypeOf(item) !== type)
        throw new InputError(`The archive holds a ${KINDS[restTypeOf(item)].noun}, not a ${noun}.`);
      const soar = await connectSoar(context);
      const repository = await findOne(soar, "scm", scm);
      assertWritable(repository);
      const replaced = await downloadCurrent(soar, repository, item);
      if (replaced && !force)
        throw new InputError(
          `${repository.name} already has ${item.name} (id ${replaced.id}). To replace it, use force.`,
        );
      const plan = { soar, repository, item, replaced };
      return {
        ...(await importFacts(soar, repository, [plan], context)),
        plan,
        confirm: replaced && context.shell ? `it replaces a ${noun}` : undefined,
      };
    },
    run: (_input, context, { plan }) => runImport(plan, context),
    text: importText,
    exitCode: importExitCode,
  });
}

export default [
  exporting("playbook"),
  importing("playbook"),
  exporting("custom_function"),
  importing("custom_function"),
];
