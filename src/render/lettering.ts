// Fits text into boxes with no font at hand. The widths are those of a wide sans-serif, so real text takes less room.

function measure(character: string): number {
  if (/[ ijl.,:;'!|]/.test(character)) return 0.34;
  if (/[ftr()[\]/-]/.test(character)) return 0.44;
  if (/[mwMW@%]/.test(character) || character > "\u0500") return 1.04;
  return /[a-z0-9_]/.test(character) ? 0.63 : 0.82;
}

const ASCII_WIDTHS = Array.from({ length: 128 }, (_, code) => measure(String.fromCharCode(code)));

function widthOfCharacter(character: string): number {
  return ASCII_WIDTHS[character.charCodeAt(0)] ?? measure(character);
}

export function widthOf(text: string, size: number): number {
  let width = 0;
  for (const character of text) width += widthOfCharacter(character) * size;
  return width;
}

/** Breaks between words or the steps of a datapath where it can, and ends with an ellipsis what does not fit. */
export function wrap(text: string, size: number, width: number, maxLines = Number.POSITIVE_INFINITY): string[] {
  const lines: string[] = [];
  let rest = [...text.slice(0, maxLines * width)];
  while (rest.length > 0 && lines.length < maxLines) {
    let used = 0;
    const overflow = rest.findIndex((character) => {
      used += widthOfCharacter(character) * size;
      return used > width;
    });
    if (overflow < 0) return [...lines, rest.join("")];
    const upTo = (end: number) => rest.slice(0, end).join("").trimEnd();
    if (lines.length === maxLines - 1) return [...lines, `${upTo(overflow - 2)}…`];
    const after = (breaks: string) =>
      rest.slice(0, overflow).findLastIndex((character) => breaks.includes(character)) + 1;
    const cut = after(" :./") || after("_") || overflow;
    lines.push(upTo(cut));
    rest = rest.slice(rest[cut] === " " ? cut + 1 : cut);
  }
  return lines;
}
