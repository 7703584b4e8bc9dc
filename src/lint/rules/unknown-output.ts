import { resolveCall } from "../../analysis/callees.ts";
import { quotesText } from "../../analysis/code.ts";
import { readPython } from "../../languages/python/read.ts";
import { identifier } from "../../playbook/blocks.ts";
import { firstKey, withFirstKey, withPath } from "../../playbook/datapath.ts";
import type { Block } from "../../playbook/schema.ts";
import { isReadBySoar, readsOfKind } from "../datapaths.ts";
import { onField } from "../reports.ts";
import type { Rule } from "../rule.ts";
import type { Read } from "../subject.ts";
import { choice, nameOf, quoted } from "../wording.ts";

export const unknownOutput: Rule = {
  name: "unknown-output",
  summary: "A datapath reads an output that a code block, child playbook or custom function does not declare.",
  why: "It reads None, and nothing says so.",
  *check(subject) {
    const report = (
      read: Read,
      name: string,
      owner: string,
      outputs: string[],
      uncertain: boolean,
      spell = (output: string) => withFirstKey(read.datapath, output),
    ) =>
      onField(
        read,
        `${quoted(read.value)} reads the output ${name}, which ${owner} does not declare; ${choice(name, outputs, "declare it there", spell)}`,
        { uncertain },
      );

    for (const { read, producer } of readsOfKind(subject, "code_output")) {
      const outputs = ((producer as Block<"code">).data.outputVariables ?? [])
        .map((output) => identifier(output ?? ""))
        .filter(Boolean);
      const name = firstKey(read.datapath.path);
      if (name !== "" && !outputs.includes(name) && !quotesText(subject.code, `${read.datapath.block}:${name}`))
        yield report(read, name, nameOf(producer), outputs, outputs.includes(identifier(name)));
      // The editor takes all that follows the colon for the key to load.
      else if (name !== read.datapath.path && !isReadBySoar(read))
        yield onField(
          read,
          `${quoted(read.value)} reads into an output, which is stored only whole; give the field an output of its own`,
          { uncertain: true },
        );
    }
    for (const { read, producer } of readsOfKind(subject, "playbook_output")) {
      const child = resolveCall(producer, subject.library);
      const name = firstKey(read.datapath.path);
      if (child?.outputs && !child.outputs.some((output) => output === name || identifier(output) === name))
        yield report(read, name, `the playbook ${child.name}`, child.outputs, !child.certain);
    }
    for (const { read, producer } of readsOfKind(subject, "custom_function_result")) {
      const [, name] = /^data\.(?:(?:\*|\d+)\.)*([^.*]+)/.exec(read.datapath.path) ?? [];
      const callee = name === undefined || /^\d+$/.test(name) ? undefined : resolveCall(producer, subject.library);
      if (name === undefined || !callee?.outputs) continue;
      const keys = callee.outputs.map((output) => firstKey(output.replace(/^(\*\.)+/, "")));
      // A function can return more than it declares.
      if (
        keys.includes(name) ||
        keys.includes("*") ||
        readPython(callee.python ?? "", callee.python?.includes(name)).strings.some(({ text }) => text === name)
      )
        continue;
      const spell = (key: string) =>
        withPath(
          read.datapath,
          read.datapath.path.replace(`.${name}`, () => `.${key}`),
        );
      yield report(read, name, `the function ${callee.name}`, [...new Set(keys)], true, spell);
    }
  },
};
