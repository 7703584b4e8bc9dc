// A saved `.py`, function by function.
import { compile } from "../compile/compile.ts";
import { savedKeyOrder } from "../compile/key-order.ts";
import { splitAtFunctions } from "../languages/python/outline.ts";
import { blocksOf, functionName } from "../playbook/blocks.ts";
import type { Playbook } from "../playbook/schema.ts";
import { normalisePython } from "../playbook/seal.ts";

/** Each top-level function by name, with the code below it. The header's name is empty. */
export type Functions = Map<string, string>;

export function functionsOf(python: string): Functions {
  const functions: Functions = new Map();
  for (const { name, text } of splitAtFunctions(normalisePython(python), () => true))
    functions.set(name, (functions.get(name) ?? "") + text);
  return functions;
}

/**
 * Whether the graph gives exactly these functions, compiling only the blocks in doubt. False proves nothing, since
 * this tries one dialect and knows of no function that custom code defines.
 */
export function givesFunctions(
  playbook: Playbook,
  functions: Functions,
  isInDoubt: (name: string) => boolean,
): boolean {
  const { coa } = playbook;
  // The compiler writes no body for a block whose function the user took over.
  const blocks = blocksOf(playbook).map((block) =>
    isInDoubt(functionName(block)) ? block : { ...block, customCode: " " },
  );
  const nodes = Object.fromEntries(blocks.map((block) => [block.id, block]));
  const doubted = [...functions].map(([name, text]) => (isInDoubt(name) ? text : "")).join("");
  const partial = { ...playbook, coa: { ...coa, data: { ...coa.data, nodes } } };
  const { sections } = compile(partial, { keyOrder: savedKeyOrder(playbook, `\n${doubted}`) });
  const names = [...functions.keys()];
  return (
    sections.length === names.length &&
    sections.every(
      ({ name, role, text }, at) =>
        name === names[at] && ((role === "block" && !isInDoubt(name)) || text === functions.get(name)),
    )
  );
}
