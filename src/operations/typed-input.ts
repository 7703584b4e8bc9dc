// Input that may come as an argument, a file or standard input and, from a tool, as data.

import { existsSync, statSync } from "node:fs";
import * as z from "zod";
import type { Typed } from "../author/yaml.ts";
import type { Context } from "../gate/operation.ts";
import { InputError } from "../platform/errors.ts";
import { readBytes } from "../platform/files.ts";
import { decodeText } from "../platform/text.ts";

export const mapping = z.record(z.string(), z.unknown());
export const soar = z.string().optional().describe("The SOAR version, such as 6.4.");

const LONGEST_PATH = 1024;

/** An existing file wins over text of the same spelling. `field` names the argument in messages. */
export async function textOf(
  given: string,
  field: string,
  context: Context,
): Promise<{ text: string; source: string }> {
  if (given === "-") return { text: decodeText(await context.readStdin(), "standard input"), source: "standard input" };
  const path = given !== "" && given.length < LONGEST_PATH && !/[\n\0]/.test(given) && context.workspace.locate(given);
  if (path && existsSync(path) && statSync(path).isDirectory())
    throw new InputError(`${given}: is a folder. Name a file in it.`);
  if (path && existsSync(path)) return { text: decodeText(readBytes(path), given), source: given };
  if (/^[^\s{[]*\.(json|ya?ml|txt|b64)$/i.test(given)) throw new InputError(`${given}: no such file. Check the path.`);
  return { text: given, source: field };
}

/** Text is read as YAML, which JSON is too. */
export async function typedOf(
  given: unknown,
  field: string,
  context: Context,
  read?: (text: string, source: string) => Typed,
): Promise<Typed> {
  if (typeof given !== "string") return { value: given, lineOf: () => 1, byLine: (work) => work() };
  const [{ readTyped }, { text, source }] = await Promise.all([
    import("../author/yaml.ts"),
    textOf(given, field, context),
  ]);
  return (read ?? readTyped)(text, source);
}
