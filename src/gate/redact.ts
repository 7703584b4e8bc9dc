import { maskCards } from "../languages/secrets/cards.ts";
import { holdsNoSecret, maskNamedValues } from "../languages/secrets/named-values.ts";
import { isSecretName, type NamePatterns, namePatterns } from "../languages/secrets/names.ts";
import { maskShapes } from "../languages/secrets/shapes.ts";

export const REDACTED = "«redacted»";

export interface RedactOptions {
  /** Values to hide wherever they stand, such as the credentials in use. */
  secrets?: Iterable<string>[];
  names?: NamePatterns;
  /** Off by default, since one long id in ten passes for a card number. */
  cards?: boolean;
}

/** A shorter one would match ordinary words. */
const SHORTEST_KNOWN_SECRET = 8;
const SHORT_CODE = /(?<=`)[^`]{1,7}(?=`)/g;
/** What an object under a secret's name says about that secret. */
const DESCRIPTIVE = ["id", "name", "type", "data_type", "description", "order"];
const LABEL = /^[A-Za-z][\w -]{1,39}$/;

/** Hides secrets in text and data. Data keeps its shape, and JSON text stays JSON. */
export class Redactor {
  /** How many values it has hidden. */
  count = 0;

  private readonly learnt = new Set<string>();
  private readonly secrets: Iterable<string>[];
  private readonly cards?: boolean;
  private readonly names: NamePatterns;
  private hidden?: Set<string>;

  constructor({ secrets = [], names = namePatterns([]), cards }: RedactOptions = {}) {
    this.secrets = [...secrets, this.learnt];
    this.cards = cards;
    this.names = names;
  }

  /** From now on, the secrets in this data are hidden wherever they stand, in JSON and HTML too. Gives their number. */
  learn(data: unknown): number {
    const [found, { count }] = [new Set<string>(), this];
    this.hidden = found;
    this.data(data);
    [this.hidden, this.count] = [undefined, count];
    for (const secret of found) {
      const inMarkup = secret.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
      this.learnt.add(secret).add(JSON.stringify(secret).slice(1, -1)).add(inMarkup);
    }
    return found.size;
  }

  text(text: string): string {
    // A short secret is hidden only where it stands alone.
    if (this.learnt.has(text)) return this.mask(text);
    let masked =
      this.learnt.size === 0
        ? text
        : text.replace(SHORT_CODE, (code) => (this.learnt.has(code) ? this.mask(code) : code));
    for (const secrets of this.secrets) {
      for (const secret of secrets)
        if (secret.length >= SHORTEST_KNOWN_SECRET) masked = masked.replaceAll(secret, this.mask);
    }
    if (this.cards) masked = maskCards(masked, this.mask);
    masked = maskNamedValues(maskShapes(masked, this.mask), this.names.hint, this.isSecret, this.mask);
    return /^\s*[{[]/.test(masked) ? (this.jsonText(masked) ?? this.jsonText(text) ?? masked) : masked;
  }

  data<Data>(data: Data): Data {
    return this.walk(data, false) as Data;
  }

  private walk(value: unknown, isSecret: boolean): unknown {
    if (typeof value === "string") return isSecret && !holdsNoSecret(value) ? this.mask(value) : this.text(value);
    if (typeof value === "number") return isSecret ? this.mask(String(value)) : value;
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value))
      return !isSecret && Array.isArray(value[0]) ? this.rows(value) : value.map((item) => this.walk(item, isSecret));

    const record = value as Record<string, unknown>;
    const valueIsSecret = this.namesItsValue(record);
    const copy = { ...record };
    for (const key in copy) {
      const isHidden =
        (isSecret && !DESCRIPTIVE.includes(key)) || this.isSecret(key) || (valueIsSecret && key === "value");
      copy[key] = this.walk(copy[key], isHidden);
    }
    return copy;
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
      const parsed = JSON.parse(text);
      if (!this.mayHideMore(parsed, text.includes("\\"))) return text;
      const before = this.count;
      const data = this.data(parsed);
      return this.count === before ? text : JSON.stringify(data);
    } catch {
      return undefined;
    }
  }

  /** A quick look that copies nothing. The patterns have seen every string as it is, unless an escape was in the way. */
  private mayHideMore(value: unknown, hasEscapes: boolean): boolean {
    if (typeof value === "string") return hasEscapes && /["\\/]|[^ -~]/.test(value) && this.text(value) !== value;
    if (typeof value !== "object" || value === null) return false;
    if (Array.isArray(value))
      return Array.isArray(value[0]) || value.some((item) => this.mayHideMore(item, hasEscapes));
    const record = value as Record<string, unknown>;
    if (this.namesItsValue(record)) return true;
    for (const key in record) if (this.isSecret(key) || this.mayHideMore(record[key], hasEscapes)) return true;
    return false;
  }

  private namesItsValue(record: Record<string, unknown>): boolean {
    return "value" in record && this.isSecretLabel(record.name ?? record.key);
  }

  /** `Admin password` labels a secret, and `Password spraying` does not. */
  private isSecretLabel(label: unknown): boolean {
    if (typeof label !== "string" || !LABEL.test(label) || !this.isSecret(label)) return false;
    return /key$/i.test(label) || this.isSecret(label.split(/[ _-]/).at(-1) as string);
  }

  private readonly isSecret = (name: string): boolean => isSecretName(name) || this.names.further?.test(name) === true;

  private readonly mask = (secret: string): string => {
    this.hidden?.add(secret);
    this.count += 1;
    return REDACTED;
  };
}

/** Whether a value that was once redacted is on its way back, where it would overwrite the real one. */
export function holdsRedaction(data: unknown): boolean {
  return /(«|\\u00ab)redacted/i.test(JSON.stringify(data));
}
