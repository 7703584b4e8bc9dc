import { isSecretName, plainName } from "./secret-names.ts";
import { holdsNoSecret, maskCards, maskNamedValues, maskShapes, REDACTED } from "./secret-text.ts";

export interface RedactOptions {
  /** Values to hide wherever they stand, such as the credentials in use. */
  secrets?: Iterable<string>[];
  /** More words that make a field's name a secret's. */
  names?: string[];
  /** Off by default, since one long id in ten passes for a card number. */
  cards?: boolean;
}

/** A shorter one would match ordinary words. */
const SHORTEST_KNOWN_SECRET = 8;
const MAY_HOLD_SECRET = /[:=>]|[\w-]{20}|\b(?:[Bb]earer|Basic|ApiToken|Splunk|[Pp]assword) |--|hooks\./;
/** What an object under a secret's name says about that secret. */
const DESCRIPTIVE = ["id", "name", "type", "data_type", "description", "order"];
const LABEL = /^[A-Za-z][\w -]{1,39}$/;

/** Hides secrets in text and data. Data keeps its shape, and JSON text stays JSON. */
export class Redactor {
  /** How many values it has hidden. */
  count = 0;

  constructor(private readonly options: RedactOptions = {}) {}

  text(text: string): string {
    let masked = text;
    for (const secrets of this.options.secrets ?? []) {
      for (const secret of secrets)
        if (secret.length >= SHORTEST_KNOWN_SECRET) masked = masked.replaceAll(secret, this.mask);
    }
    if (this.options.cards) masked = maskCards(masked, this.mask);
    if (!MAY_HOLD_SECRET.test(masked)) return masked;
    masked = maskNamedValues(maskShapes(masked, this.mask), this.isSecret, this.mask);
    return /^\s*[{[]/.test(masked) ? (this.jsonText(masked) ?? this.jsonText(text) ?? masked) : masked;
  }

  data<Data>(data: Data): Data {
    return this.walk(data, false) as Data;
  }

  private walk(value: unknown, isSecret: boolean): unknown {
    if (typeof value === "string") return isSecret && !holdsNoSecret(value) ? this.mask() : this.text(value);
    if (typeof value === "number") return isSecret ? this.mask() : value;
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value))
      return !isSecret && Array.isArray(value[0]) ? this.rows(value) : value.map((item) => this.walk(item, isSecret));

    const record = value as Record<string, unknown>;
    const valueIsSecret = "value" in record && this.isSecretLabel(record.name ?? record.key);
    return Object.fromEntries(
      Object.entries(record).map(([key, item]) => [
        key,
        this.walk(
          item,
          (isSecret && !DESCRIPTIVE.includes(key)) || this.isSecret(key) || (valueIsSecret && key === "value"),
        ),
      ]),
    );
  }

  /** A table names its secrets in its first row, or in the cell before each. */
  private rows(rows: unknown[]): unknown[] {
    const header = rows[0] as unknown[];
    const isHeader = header.every((cell) => typeof cell === "string" && /^[A-Za-z _.-]*$/.test(cell));
    const secretColumns = header.map((cell) => isHeader && this.isSecretLabel(cell));
    return rows.map((row, line) => {
      if (!Array.isArray(row)) return this.walk(row, false);
      if (line === 0 && isHeader && row.length > 2) return this.walk(row, false);
      return row.map((cell, at) => this.walk(cell, (line > 0 && secretColumns[at]) || this.isSecretLabel(row[at - 1])));
    });
  }

  /** Undefined if it is not JSON. It is spelt anew only if its structure shows a secret that the patterns missed. */
  private jsonText(text: string): string | undefined {
    try {
      const before = this.count;
      const data = this.data(JSON.parse(text));
      return this.count === before ? text : JSON.stringify(data);
    } catch {
      return undefined;
    }
  }

  /** `Admin password` labels a secret, and `Password spraying` does not. */
  private isSecretLabel(label: unknown): boolean {
    if (typeof label !== "string" || !LABEL.test(label) || !this.isSecret(label)) return false;
    return /key$/i.test(label) || this.isSecret(label.split(/[ _-]/).at(-1) as string);
  }

  private readonly isSecret = (name: string): boolean =>
    isSecretName(name) || (this.options.names?.some((word) => plainName(name).endsWith(plainName(word))) ?? false);

  private readonly mask = (): string => {
    this.count += 1;
    return REDACTED;
  };
}

/** Whether a value that was once redacted is on its way back, where it would overwrite the real one. */
export function holdsRedaction(data: unknown): boolean {
  return /(«|\\u00ab)redacted/i.test(JSON.stringify(data));
}
