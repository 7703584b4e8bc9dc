// The editor's clipboard text: base64 of a JSON envelope.
import { InputError } from "../../platform/errors.ts";
import { hint } from "../../platform/hint.ts";
import { decodeText } from "../../platform/text.ts";
import { withUnreadFields } from "../../playbook/json.ts";
import { parseJson } from "../../playbook/parse.ts";
import { assertEnvelope, type Envelope } from "./envelope.ts";

const COPY_AGAIN = "Select blocks in SOAR's editor, copy them, and give the whole text.";

/** JSON's escapes keep the payload ASCII, so it does not matter how the editor decodes the bytes. */
export function encodePayload(envelope: Envelope): string {
  const json = JSON.stringify(envelope, (_, value) => withUnreadFields(value)).replace(
    /[^ -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return Buffer.from(json).toString("base64");
}

/** Takes the text as people paste it: wrapped, quoted, fenced or without its padding. `source` names it in messages. */
export function decodePayload(pasted: string, source: string): Envelope {
  const base64 = pasted
    .replace(/^\s*```.*\n|^\s*b(?=['"])/, "")
    .replace(/^>+|\\[rn]|\\$|[\s"'`“”‘’]/gm, "")
    .replace(/=+$/, "");
  if (!/^[\w+/-]+$/.test(base64)) throw new InputError(`${source}: ${whatTextIs(pasted.trim())}`);
  const bytes = Buffer.from(base64, "base64");
  if (!/^\s*[{[]/.test(bytes.toString("latin1", 0, 100)))
    throw new InputError(`${source}: ${whatBytesAre(bytes, base64)}`);
  return assertEnvelope(jsonIn(bytes, source), source);
}

function jsonIn(bytes: Buffer, source: string): unknown {
  try {
    return parseJson(decodeText(bytes, source), source);
  } catch (error) {
    if ((error as Error).message.includes("limit")) throw error;
    throw new InputError(`${source}: the payload is cut short or damaged. ${COPY_AGAIN}`);
  }
}

function whatTextIs(text: string): string {
  if (text === "") return `is empty. ${COPY_AGAIN}`;
  if (/"coa"\s*:/.test(text))
    return hint`looks like a playbook's .json, not a payload. \`soarctl block copy\` lifts blocks out of it.`;
  if (/^[{[]/.test(text)) return hint`looks like JSON, not base64. \`soarctl block encode\` makes a payload of it.`;
  if (/^(def|import) |phantom\./m.test(text))
    return hint`looks like Python, not a payload. \`soarctl block build\` makes a code block of it.`;
  if (/^[^\s]*\.\w{1,5}$/.test(text)) return "looks like a file's name, but there is no such file.";
  return `is text, but not base64. ${COPY_AGAIN}`;
}

function whatBytesAre(bytes: Buffer, base64: string): string {
  if (bytes[0] === 0x1f && bytes[1] === 0x8b)
    return "is base64 of a gzip file, such as an export archive. Decode it to a .tgz, and name that.";
  if (bytes.toString("latin1", 0, 3) === "eyJ")
    return "is a payload that was base64-encoded twice. Decode it once, and give the result.";
  return `${base64.length < 40 ? "is neither a file nor a payload" : "is not base64 of JSON, or its start is missing"}. ${COPY_AGAIN}`;
}
