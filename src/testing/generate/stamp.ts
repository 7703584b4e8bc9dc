// Tells a generated file from one that a person wrote or edited, by its content alone.
import { hash } from "node:crypto";

const STAMP = /^# soarctl-generated: (\w+)\n/;

const digestOf = (body: string) => hash("sha256", body).slice(0, 16);

export function stamped(body: string): string {
  return `# soarctl-generated: ${digestOf(body)}\n${body}`;
}

export function isUntouched(text: string): boolean {
  // Git may change the line ends, and that is no edit.
  const plain = text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  return STAMP.exec(plain)?.[1] === digestOf(plain.replace(STAMP, ""));
}
