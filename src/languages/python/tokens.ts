// The words of some Python, for colouring it. It goes by their look alone: that is fast, and works on a fragment.

export interface Token {
  kind: "comment" | "string" | "keyword" | "constant" | "definition";
  from: number;
  to: number;
}

const KEYWORDS =
  "and as assert async await break class continue def del elif else except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

/** No token spans lines but a string in triple quotes. One left open ends with its line or the text, so nothing is searched twice. */
const LOOKS: [Token["kind"], RegExp][] = [
  ["comment", /#.*/],
  [
    "string",
    /(?:\b[rbfuRBFU]{1,2})?(?:"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?)/,
  ],
  ["definition", /(?<=\bdef |\bclass )\w+|@[\w.]+/],
  ["keyword", new RegExp(`\\b(?:${KEYWORDS.replaceAll(" ", "|")})\\b`)],
  ["constant", /\b(?:True|False|None|\d[\w.]*)\b/],
];
const TOKEN = new RegExp(LOOKS.map(([, look]) => `(${look.source})`).join("|"), "g");

export function tokensOf(code: string): Token[] {
  return Array.from(code.matchAll(TOKEN), (match) => ({
    kind: LOOKS.find((_, at) => match[at + 1] !== undefined)?.[0] as Token["kind"],
    from: match.index,
    to: match.index + match[0].length,
  }));
}
