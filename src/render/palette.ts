// The colours of a picture. An SVG holds the light ones as attributes, so it needs no style sheet; a page adds one to go dark.

/** No two light colours are equal, since the style sheet finds each by its value. */
const PALETTE = {
  paper: ["#ffffff", "#0d1117"],
  card: ["#fcfdfe", "#1a2029"],
  quiet: ["#eff2f5", "#262c36"],
  ink: ["#1f2328", "#f0f6fc"],
  muted: ["#59636e", "#a3acb8"],
  line: ["#818b98", "#7d8590"],
  faint: ["#c4ccd4", "#454d58"],
  blue: ["#0969da", "#6cb0ff"],
  purple: ["#8250df", "#c6a0ff"],
  teal: ["#1b7c83", "#56d4dd"],
  pink: ["#bf3989", "#ff9bce"],
  orange: ["#bc4c00", "#ffa657"],
  green: ["#1a7f37", "#4ac26b"],
  greenTint: ["#dafbe1", "#12301d"],
  red: ["#cf222e", "#ff8a82"],
  redTint: ["#ffebe9", "#3d1a1d"],
  amber: ["#8a5c00", "#e3b341"],
  amberTint: ["#fff8c5", "#352a0c"],
} as const;

export const COLOURS = Object.fromEntries(Object.entries(PALETTE).map(([name, [light]]) => [name, light])) as Record<
  keyof typeof PALETTE,
  string
>;

/** Makes the pictures in a page follow its `color-scheme`. Any rule of the page overrides these. */
export const PICTURE_STYLE = Object.values(PALETTE)
  .flatMap(([light, dark]) =>
    ["fill", "stroke"].map((paint) => `:where(svg [${paint}="${light}"]){${paint}:light-dark(${light},${dark})}`),
  )
  .join("\n");
