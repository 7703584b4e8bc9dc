/** Gives what stands in for a secret. */
export type Mask = (secret: string) => string;

/** Secrets known by their look. Each pattern's one group is what leads up to the secret, and stays. */
const SHAPES = new RegExp(
  [
    /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,8}-----)(?:[\w+/=\s\\:,]|-(?!-)){1,20000}/,
    /(:\/\/[^\s:/@"'\\]{0,200}:)[^\s/"'\\«]{1,200}(?=@)/,
    /(\b(?:[Bb]earer|Basic|ApiToken) )(?=[A-Za-z]{0,40}(?:[\d_=+~]|[a-z][A-Z])|[\w.-]{20})[\w.~+/=-]{8,}/,
    /(\bSplunk )(?=[\w^.-]{0,40}\d)[\w^.=-]{20,}/,
    /(hooks\.slack\.com\/services\/)[\w/]+/,
    /(\bcurl\b[^\n]{0,200}? (?:-u|--user) ["']?[^\s:]{1,100}:)[^\s"'\\«]+/,
    /(--(?:password|token|api-key|secret) ["']?)(?=[a-z]{0,40}[A-Z\d])[^\s"'\\]{4,}/,
    /(\b[Pp]assword (?:is|was|to) ["']?)(?=[A-Za-z]{0,40}[\d!@#$%^&*_-])[^\s"'\\]{6,}/,
    /(?<![\w-])()eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/,
    /\b()(?:soarctl_[0-9a-f]{12}_|soarmcp_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk_live_|sk-ant-|sk-proj-|AIza)[\w-]{20,}/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

export function maskShapes(text: string, mask: Mask): string {
  return text.replace(SHAPES, (match, ...groups) => {
    const lead: string = groups.find((group) => group !== undefined);
    return lead + mask(match.slice(lead.length));
  });
}
