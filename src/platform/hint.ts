// Messages are written for a shell. Another kind of caller gets their commands and options in its own terms.
import { AsyncLocalStorage } from "node:async_hooks";

/** Rewords a text of ours for the caller whose call is under way. A shell sets none. */
export const rewording = new AsyncLocalStorage<(text: string) => string>();

/** Stands for an inserted value while the words around it are reworded. */
export const VALUE = "\uf8ff";
const VALUES = new RegExp(`${VALUE}(\\d+)${VALUE}`, "g");

/**
 * Tags a message that names a command, an option or a tool. What is inserted may be a user's text, and is never reworded.
 * The result is for one caller, so it must not be kept in a constant.
 */
export function hint(parts: readonly string[], ...values: unknown[]): string {
  const reword = rewording.getStore();
  if (!reword) return String.raw({ raw: parts }, ...values);
  const text = String.raw({ raw: parts }, ...values.map((_, at) => `${VALUE}${at}${VALUE}`));
  return reword(text).replace(VALUES, (_, at) => String(values[Number(at)]));
}

/** For a text that is ours from end to end, such as a reference. */
export function reworded(text: string): string {
  return rewording.getStore()?.(text) ?? text;
}
