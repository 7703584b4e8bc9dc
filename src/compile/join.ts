import { descriptorOf } from "../playbook/block-types/index.ts";
import { functionName } from "../playbook/blocks.ts";
import { calledKey, generatedName } from "../playbook/generated-names.ts";
import type { Join } from "../playbook/joins.ts";
import type { Block } from "../playbook/schema.ts";
import type { BlockContext } from "./context.ts";
import { call, indent, type Paragraph, quote } from "./python-text.ts";
import { saveResult } from "./run-data.ts";

const CODE_COMPLETED = "required_code_blocks_completed";
const MARKER_IS_SET = `phantom.get_block_result(key=f"${calledKey("{code_block}")}") == "True"`;

export function joinBody({ awaited, runsOnce }: Join, { name, dialect }: BlockContext): Paragraph[] {
  const key = calledKey(generatedName("join", name));
  const guard = [
    "# if the joined function has already been called, do nothing",
    `if phantom.get_run_data(key=${quote(key)}):`,
    "    return",
  ];
  const remember = [
    "# save the state that the joined function has now been called",
    saveResult(key, quote(name), dialect),
    "",
  ];
  const proceed = [
    ...(runsOnce ? remember : []),
    `# call connected block ${quote(name)}`,
    `${name}(container=container, handle=handle)`,
  ];
  const code = awaited.flatMap((block) =>
    block.type === "code" && dialect.joinsCheckMarkers ? quote(functionName(block)) : [],
  );
  const test = code.length > 0 ? `${completedCall(awaited)} and ${CODE_COMPLETED}` : completedCall(awaited);
  return [
    runsOnce ? guard : [],
    code.length > 0 ? [`${CODE_COMPLETED} = all([${MARKER_IS_SET} for code_block in [${code.join(", ")}]])`] : [],
    awaited.length > 0 ? [`if ${test}:`, ...indent(proceed)] : proceed,
  ];
}

function completedCall(awaited: Block[]): string {
  const namesByArgument = new Map<string, string[]>();
  for (const block of awaited) {
    const argument = descriptorOf(block).awaitedAs as string;
    const names = namesByArgument.get(argument) ?? [];
    names.push(quote(functionName(block)));
    namesByArgument.set(argument, names);
  }
  return call(
    "phantom.completed",
    ...[...namesByArgument].map(([argument, names]) => `${argument}=[${names.join(", ")}]`),
  );
}
