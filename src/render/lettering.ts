// Fits text into boxes with no font at hand. The widths are those of a wide sans-serif, so real text takes less room.

function widthOfCharacter(character: string): number {
  if (/[ ijl.,:;'!|]/.test(character)) return 0.34;
  if (/[ftr()[\]/-]/.test(character)) return 0.44;
  if (/[mwMW@%]/.test(character) || character > "\u0500") return 1.04;
  return /[a-z0-9_]/.test(character) ? 0.63 : 0.82;
}

export function widthOf(text: string, size: number): number {
  return [...text].reduce((sum, character) => sum + widthOfCharacter(character) * size, 0);
}

/** Breaks between words or the steps of a datapath where it can, and ends with an ellipsis what does not fit. */
export function wrap(text: string, size: number, width: number, maxLines: number): string[] {
  const lines: string[] = [];
  let rest = [...text.slice(0, 500)];
  while (rest.length > 0 && lines.length < maxLines) {
    let used = 0;
    const overflow = rest.findIndex((character) => {
      used += widthOfCharacter(character) * size;
      return used > width;
    });
    if (overflow < 0) return [...lines, rest.join("")];
    if (lines.length === maxLines - 1)
      return [
        ...lines,
        `${rest
          .slice(0, overflow - 2)
          .join("")
          .trimEnd()}…`,
      ];
    const cut = rest.slice(0, overflow).findLastIndex((character) => " :./".includes(character)) + 1 || overflow;
    lines.push(rest.slice(0, cut).join("").trimEnd());
    rest = rest.slice(rest[cut] === " " ? cut + 1 : cut);
  }
  return lines;
}
