import { referenceOf } from "../approval/approvals.ts";
import { sha256 } from "../store.ts";

const LONGEST_AUDITED_TEXT = 20_000;

/** Long texts are cut and hashed, and an approval's id gives way to its reference. */
export function forAudit<Data>(data: Data, field = ""): Data {
  if (typeof data === "string") {
    if (/^(approval|freigabe)_id$/.test(field)) return referenceOf(data) as Data;
    const text = data.replace(/apr_[0-9a-f]{16}/g, referenceOf);
    return (
      text.length > LONGEST_AUDITED_TEXT ? `${text.slice(0, LONGEST_AUDITED_TEXT)}… (sha256 ${sha256(data)})` : text
    ) as Data;
  }
  if (typeof data !== "object" || data === null) return data;
  if (Array.isArray(data)) return data.map((item) => forAudit(item)) as Data;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, forAudit(value, key)])) as Data;
}
