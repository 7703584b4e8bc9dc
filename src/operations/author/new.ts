import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { releaseNamed } from "../../author/releases.ts";
import { readTyped } from "../../author/yaml.ts";
import { type Context, defineOperation } from "../../gate/operation.ts";
import { findingLines } from "../../lint/formats/terminal.ts";
import { InputError } from "../../platform/errors.ts";
import { hint } from "../../platform/hint.ts";
import { buildAll, type SpecSource } from "../../project/new.ts";
import { findSpecFiles, looksLikeSpec } from "../../sources/spec-files.ts";
import { batchExitCode, batchText, refusedLine } from "../batch.ts";
import { mapping, soar, textOf, typedOf } from "../typed-input.ts";
import { catalogue, instanceFormsFor } from "./forms.ts";

const input = z.object({
  paths: z.array(z.string()).default([]).describe("Spec files or folders, or a function's .py."),
  spec: z.union([z.string(), mapping]).optional().describe("A spec itself, in place of paths."),
  name: z.string().optional().describe("The playbook's name. Default: its spec file's."),
  out: z.string().optional().describe("The folder to write to. Default: the spec's."),
  soar,
  catalogue,
  force: z.boolean().optional().describe("Replace a playbook that was changed since it was built."),
});

export default defineOperation({
  name: "playbook_new",
  description: `Build and check a playbook from a YAML spec. For example:
start: urls
blocks:
  urls: {type: filter, branches: [{if: 'artifact:*.cef.url != ""', next: [scan]}]}
  scan: {type: action, action: url reputation, asset: vt, parameters: {url: "filtered-data:urls:condition_1:artifact:*.cef.url"}, next: bad}
  bad: {type: filter, branches: [{if: "scan:action_result.summary.malicious > 0", next: ask}]}
  ask: {type: prompt, role: Administrator, message: "Block {0}?", parameters: ["container:name"], questions: [Block it?], next: ok}
  ok: {type: decision, branches: [{if: "ask:action_result.summary.responses.0 == Yes", next: child}, {else: true, next: end}]}
  child: {type: playbook, playbook: local/Block, inputs: {url: "filtered-data:bad:condition_1:scan:action_result.parameter.url"}, next: end}
Blocks in one next run in parallel, and a block that several lead to waits for them. block_types has the other types, all fields, and custom functions.`,
  toolset: "author",
  effect: "write-files",
  input,
  shellFields: ["catalogue"],
  command: {
    words: "new",
    positionals: ["paths"],
    examples: ["Phishing_Response.yaml", "specs --out playbooks --soar 6.4", "custom_functions/strip_domain.py"],
  },

  async run(options, context) {
    const release = options.soar === undefined ? undefined : releaseNamed(options.soar);
    const instanceForms = instanceFormsFor(context, options);
    const playbooks = await buildAll(
      specsFor(options, context),
      { release, force: options.force, instanceForms },
      context,
    );
    if (playbooks.length > 0) return { playbooks };
    throw new InputError(
      hint`No spec found in ${options.paths.join(", ") || "the current folder"}. \`soarctl block types spec\` shows how to write one.`,
    );
  },

  text: (batch, style) =>
    batchText(batch, style, (entry) =>
      entry.status === "refused"
        ? [refusedLine(entry, style)]
        : [
            `${entry.path}: ${style.good("written")}`,
            ...entry.findings.flatMap((finding) => findingLines(finding, style)),
          ],
    ),
  exitCode: (batch) => batchExitCode(batch, ["refused"]),
});

function specsFor({ paths, spec, name, out }: z.output<typeof input>, context: Context): SpecSource[] {
  if (spec !== undefined) {
    if (name === undefined || paths.length > 0)
      throw new InputError("With spec, give the playbook's name, and no paths.");
    return [{ name: "spec", stem: join(out ?? ".", name), isInline: true, read: () => typedOf(spec, "spec", context) }];
  }
  const files = findSpecFiles(paths.length > 0 ? paths : ["."], context.workspace);
  if (name !== undefined && files.length > 1)
    throw new InputError("A name is for one playbook, but there are several specs.");
  return files.map(({ path, stem, named }) => ({
    name: path,
    stem: out === undefined ? join(dirname(path), name ?? basename(stem)) : join(out, name ?? stem),
    async read() {
      const { text, source } = await textOf(path, path, context);
      if (/\.py$/i.test(path)) return { python: text };
      return named || looksLikeSpec(text) ? readTyped(text, source) : undefined;
    },
  }));
}
