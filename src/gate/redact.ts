import { maskCards } from "../languages/secrets/cards.ts";
import { LearntSecrets, SHORTEST_KNOWN_SECRET } from "../languages/secrets/learnt.ts";
import { holdsNoSecret, maskNamedValues } from "../languages/secrets/named-values.ts";
import { isSecretName, type NamePatterns, namePatterns } from "../languages/secrets/names.ts";
import { maskShapes } from "../languages/secrets/shapes.ts";
import { InputError } from "../platform/errors.ts";

export const REDACTED = "«redacted»";

export interface RedactOptions {
  /** Values to hide wherever they stand, such as the credentials in use. */
  secrets?: Iterable<string>[];
  names?: NamePatterns;
  /** Off by default, since one long id in ten passes for a card number. */
  cards?: boolean;
  /** Gives each further secret a mask of its own, so that a comparison shows which ones changed. */
  numbered?: boolean;
  /** Leaves data alone until it has learnt a secret. For a run, whose other values are made up. */
  onlyOnceLearnt?: boolean;
}

const SHORTEST_WITH_SECRET = "pw=a".length;
/** Our own words for a result, which a password such as `pass` may happen to equal. */
const VERDICTS = ["status", "kind", "impact"];
/** What an object under a secret's name says about that secret. */
const DESCRIPTIVE = ["id", "name", "type", "data_type", "description", "order"];
const LABEL = /^[A-Za-z][\w -]{1,39}$/;
/** Words, which may be numbered or explained, as in `Password 2 (old)`. */
const HEADING = /^[\p{L}\ufeff _.:/()#-]*(?:\d[ _.:/()#-][\p{L} _.:/()#-]*|\d)?$/u;
const AFTER_A_LABEL = /(?:[ _]?\d{1,2})?(?: ?\([^()]*\))?:?$/;

/** Hides secrets in text and data. Data keeps its shape, and JSON text stays JSON. */
export class Redactor {
  /** How many values it has hidden. */
  count = 0;

  private readonly learnt = new LearntSecrets();
  private readonly names: NamePatterns;
  /** Set while it only looks for secrets. */
  private found?: Set<string>;
  private numbers?: Map<string, number>;

  constructor(private readonly options: RedactOptions = {}) {
    this.names = options.names ?? namePatterns([]);
    if (options.numbered) this.numbers = new Map();
  }

  /** From now on, the secrets in this data are hidden wherever they stand, in JSON and HTML too. Gives their number. */
  learn(data: unknown, isWanted = (_secret: string) => true): number {
    const found = new Set<string>();
    const scout = new Redactor({ ...this.options, numbered: false, onlyOnceLearnt: false });
    scout.found = found;
    scout.data(data);
    for (const secret of found) if (isWanted(secret)) this.learnt.add(secret);
    return found.size;
  }

  text(text: string): string {
    let masked = this.learnt.maskIn(text, this.mask);
    for (const secrets of this.options.secrets ?? []) {
      for (const secret of secrets)
        if (secret.length >= SHORTEST_KNOWN_SECRET) masked = masked.replaceAll(secret, this.mask);
    }
    if (masked.length < SHORTEST_WITH_SECRET) return masked;
    if (this.options.cards) masked = maskCards(masked, this.mask);
    masked = maskShapes(masked, this.mask, this.found !== undefined);
    masked = maskNamedValues(masked, this.names.hint, this.isSecret, this.mask);
    return /^\s*[{[]/.test(masked) ? (this.jsonText(masked) ?? this.jsonText(text) ?? masked) : masked;
  }

  data<Data>(data: Data): Data {
    return this.options.onlyOnceLearnt && this.learnt.isEmpty ? data : (this.walk(data, false) as Data);
  }

  /** For the arguments of a write. */
  refuseMasksIn(input: unknown): void {
    if (!holdsRedaction(input)) return;
    throw new InputError(
      "An argument holds «redacted», which would overwrite the real value. Leave that part out, or give the value itself.",
    );
  }

  /** In place, so that the error keeps its class. */
  error(error: unknown): void {
    if (error instanceof Error) Object.defineProperty(error, "message", { value: this.text(error.message) });
  }

  private walk(value: unknown, isSecret: boolean): unknown {
    if (typeof value === "string") return isSecret && !holdsNoSecret(value) ? this.mask(value) : this.text(value);
    if (typeof value === "number") return isSecret ? this.mask(String(value)) : value;
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value))
      return !isSecret && Array.isArray(value[0])
        ? this.rows(value)
        : value.map((item) => this.walk(item, isSecret || this.isLearntNumber(item)));

    const record = value as Record<string, unknown>;
    const valueIsSecret = this.namesItsValue(record);
    const copy = { ...record };
    for (const key in copy) {
      const isHidden =
        (isSecret && !DESCRIPTIVE.includes(key)) || this.isSecret(key) || (valueIsSecret && key === "value");
      const isVerdict = !isHidden && this.learnt.has(copy[key]) && VERDICTS.includes(key);
      if (!isVerdict) copy[key] = this.walk(copy[key], isHidden);
    }
    return copy;
  }

  /** A table names its secrets in its first row, or in the cell before each. */
  private rows(rows: unknown[]): unknown[] {
    const header = rows[0] as unknown[];
    const isHeader = header.every((cell) => cell === null || (typeof cell === "string" && HEADING.test(cell)));
    const secretColumns = header.map((cell) => isHeader && this.isSecretLabel(cell));
    return rows.map((row, line) => {
      if (!Array.isArray(row)) return this.walk(row, false);
      if (line === 0 && isHeader && row.length > 2) return this.walk(row, false);
      return row.map((cell, at) =>
        this.walk(
          cell,
          (line > 0 && secretColumns[at]) || this.isSecretLabel(row[at - 1]) || this.isLearntNumber(cell),
        ),
      );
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
    if (this.learnt.has(value) || this.isLearntNumber(value)) return true;
    if (typeof value === "string") return hasEscapes && /["\\/]|[^ -~]/.test(value) && this.text(value) !== value;
    if (typeof value !== "object" || value === null) return false;
    if (Array.isArray(value))
      return Array.isArray(value[0]) || value.some((item) => this.mayHideMore(item, hasEscapes));
    const record = value as Record<string, unknown>;
    if (this.namesItsValue(record)) return true;
    for (const key in record) if (this.isSecret(key) || this.mayHideMore(record[key], hasEscapes)) return true;
    return false;
  }

  private isLearntNumber(cell: unknown): boolean {
    return typeof cell === "number" && this.learnt.has(String(cell));
  }

  private namesItsValue(record: Record<string, unknown>): boolean {
    return "value" in record && this.isSecretLabel(record.name ?? record.key);
  }

  /** `Admin password` labels a secret, and `Password spraying` does not. */
  private isSecretLabel(cell: unknown): boolean {
    if (typeof cell !== "string" || cell.length > 80) return false;
    const label = cell.trim().replace(AFTER_A_LABEL, "");
    if (!LABEL.test(label) || !this.isSecret(label)) return false;
    return /key$/i.test(label) || this.isSecret(label.split(/[ _-]/).at(-1) as string);
  }

  private readonly isSecret = (name: string): boolean => isSecretName(name) || this.names.further?.test(name) === true;

  private readonly mask = (secret: string): string => {
    this.found?.add(secret);
    this.count += 1;
    const number = this.numbers?.get(secret) ?? (this.numbers?.size ?? 0) + 1;
    this.numbers?.set(secret, number);
    return number === 1 ? REDACTED : `«redacted#${number}»`;
  };
}

/** Whether a value that was once redacted is on its way back, where it would overwrite the real one. */
export function holdsRedaction(data: unknown): boolean {
  return /(«|\\u00ab)redacted/i.test(JSON.stringify(data));
}
