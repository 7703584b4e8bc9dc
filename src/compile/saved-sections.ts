// Cuts a saved `.py` at the functions that the graph should have produced.

export interface SavedSection {
  /** Empty for the header. */
  name: string;
  text: string;
}

/** Other functions stay with the section above them, as they do when they come from custom code. */
export function splitSaved(python: string, isGenerated: (name: string) => boolean): SavedSection[] {
  const sections: SavedSection[] = [];
  let name = "";
  let start = 0;
  for (let at = python.indexOf("\ndef "); at >= 0; at = python.indexOf("\ndef ", at + 1)) {
    const next = /^\w*/.exec(python.slice(at + 5, at + 500))?.[0] ?? "";
    if (!isGenerated(next)) continue;
    const lineAbove = python.lastIndexOf("\n", at - 1) + 1;
    const end = python[lineAbove] === "@" ? lineAbove : at + 1;
    sections.push({ name, text: python.slice(start, end) });
    name = next;
    start = end;
  }
  sections.push({ name, text: python.slice(start) });
  return sections;
}
