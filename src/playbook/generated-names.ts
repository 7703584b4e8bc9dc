// The functions that the editor generates for a block, and how it names them.

/** `block` is the block's own function. The others are entered before it, between its passes, once its prompt can be sent, and after it. */
export type FunctionRole = "join" | "loop" | "block" | "dispatch" | "callback";

const AFFIXES: Record<FunctionRole, [prefix: string, suffix: string]> = {
  block: ["", ""],
  join: ["join_", ""],
  loop: ["loop_", ""],
  dispatch: ["", "_dispatch_callback"],
  callback: ["", "_callback"],
};

/** `block` comes first, since a block may itself be named like another's helper. */
export const FUNCTION_ROLES = Object.keys(AFFIXES) as FunctionRole[];

export function generatedName(role: FunctionRole, block: string): string {
  return AFFIXES[role][0] + block + AFFIXES[role][1];
}

/** The name of the block that would have a function of this name in this role. */
export function blockNameIn(role: FunctionRole, name: string): string | undefined {
  const [prefix, suffix] = AFFIXES[role];
  return name.startsWith(prefix) && name.endsWith(suffix)
    ? name.slice(prefix.length, name.length - suffix.length)
    : undefined;
}

/** The variable in which a code block's custom code leaves an output. */
export function outputVariable(block: string, output: string): string {
  return `${block}__${output}`;
}

/** The run-data key that records that a function was entered. */
export function calledKey(name: string): string {
  return `${name}_called`;
}
