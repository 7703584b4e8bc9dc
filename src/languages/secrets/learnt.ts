// Secrets that were found in one place, and the forms in which an answer can quote them elsewhere.
import type { Mask } from "./shapes.ts";

/** A shorter one would match ordinary words, so it is hidden only where it stands alone. */
export const SHORTEST_KNOWN_SECRET = 8;
const SHORT_AND_QUOTED = /(?<=[`"'])[^`"'\n]{1,7}(?=[`"'])/g;
/** What is left of a text that was cut short, and one word of a line that a message quotes. */
const PIECE = /(?<=…)[^\s"'`…]{4,}|(?<![^\s"'`…])[^\s"'`…]{4,}(?=…)|(?<=`)[^\s"'`…]{4,}(?=`)/g;
const NAME_OR_NUMBER = /^(?:[A-Z]?[a-z]*(?:_[a-z\d]+)*|\d+)$/;

export class LearntSecrets {
  /** Each spelling, with the secret that it stands for. */
  private readonly spellings = new Map<string, string>();
  /** The long spellings by how they start, so that a search does not slow down as they grow in number. */
  private readonly byStart = new Map<string, string[]>();
  private starts?: RegExp;

  add(secret: string): void {
    // Hiding one of these everywhere would hide names and ids, and tell what it is.
    if (/^(password|.{0,2})$/i.test(secret)) return;
    const inMarkup = secret.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
    for (const spelling of [secret, JSON.stringify(secret).slice(1, -1), inMarkup]) this.addSpelling(spelling, secret);
    // A diff quotes single lines, and a header's credential may stand without its scheme.
    for (const part of secret.replace(/^[A-Za-z]+ (?=\S*\d\S*$)/, "").split(/\n|\\n/))
      if (part.trim().length >= SHORTEST_KNOWN_SECRET) this.addSpelling(part.trim(), part.trim());
  }

  get isEmpty(): boolean {
    return this.spellings.size === 0;
  }

  has(value: unknown): boolean {
    return this.spellings.size > 0 && this.spellings.has(value as string);
  }

  maskIn(text: string, mask: Mask): string {
    if (this.spellings.size === 0) return text;
    const maskWhole = (spelling: string) =>
      this.has(spelling) ? mask(this.spellings.get(spelling) as string) : spelling;
    if (this.has(text)) return maskWhole(text);
    const masked = this.maskLong(text, maskWhole).replace(SHORT_AND_QUOTED, maskWhole);
    if (!/[…`]/.test(masked)) return masked;
    return masked.replace(PIECE, (piece, at) => {
      const secret = this.secretWith(piece, masked[at - 1] === "…", masked[at + piece.length] === "…");
      return secret === undefined ? piece : mask(secret);
    });
  }

  private addSpelling(spelling: string, secret: string): void {
    if (this.spellings.has(spelling)) return;
    this.spellings.set(spelling, secret);
    if (spelling.length < SHORTEST_KNOWN_SECRET) return;
    const start = spelling.slice(0, SHORTEST_KNOWN_SECRET);
    this.byStart.set(
      start,
      [...(this.byStart.get(start) ?? []), spelling].sort((a, b) => b.length - a.length),
    );
    this.starts = undefined;
  }

  private maskLong(text: string, mask: Mask): string {
    if (this.byStart.size === 0) return text;
    this.starts ??= new RegExp(
      [...this.byStart.keys()].map((start) => start.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"),
      "g",
    );
    let [masked, copied] = ["", 0];
    this.starts.lastIndex = 0;
    for (let match = this.starts.exec(text); match; match = this.starts.exec(text)) {
      const { 0: start, index } = match;
      const spelling = this.byStart.get(start)?.find((candidate) => text.startsWith(candidate, index));
      this.starts.lastIndex = index + (spelling?.length ?? 1);
      if (spelling === undefined) continue;
      masked += text.slice(copied, index) + mask(spelling);
      copied = index + spelling.length;
    }
    return masked + text.slice(copied);
  }

  /** The secret that a piece is part of, or that it runs into where it was cut. */
  private secretWith(piece: string, isCutBefore: boolean, isCutAfter: boolean): string | undefined {
    if (!isCutBefore && !isCutAfter && NAME_OR_NUMBER.test(piece)) return undefined;
    const edges = [piece, ...(isCutBefore ? [piece.slice(0, 6)] : []), ...(isCutAfter ? [piece.slice(-6)] : [])];
    for (const [spelling, secret] of this.spellings) if (edges.some((edge) => spelling.includes(edge))) return secret;
    return undefined;
  }
}
