// The links of a written site that lead nowhere, or that would break under a sub-path or on a disk that minds capitals.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";

const LINKS: Record<string, RegExp> = {
  ".html": /<\w+ [^>]*?\b(?:href|src)="([^"]*)"/g,
  ".md": /(?<!\\)\]\(([^)]*)\)/g,
};
const MARKDOWN_CODE = /^( *)(`{3,}).*\n[\s\S]*?^\1\2$|(?<![\\`])(`+)[^`].*?(?<!`)\3(?!`)/gm;

export function deadLinksIn(folder: string): { links: number; dead: string[] } {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => name.replaceAll(sep, "/"));
  const targets = new Set(names);
  const links = names.flatMap((name) => {
    const pattern = LINKS[posix.extname(name)];
    if (!pattern) return [];
    const whole = readFileSync(join(folder, name), "utf8");
    const text = name.endsWith(".md") ? whole.replace(MARKDOWN_CODE, "") : whole;
    for (const [, id] of text.matchAll(/<\w+ [^>]*?\bid="([^"]*)"/g)) targets.add(`${name}#${id}`);
    return [...text.matchAll(pattern)].flatMap(([, link]) => (link === "data:," ? [] : { name, link }));
  });
  const resolved = (name: string, link: string) =>
    link.startsWith("#") ? name + link : link.startsWith("/") ? link : posix.join(posix.dirname(name), link);
  const dead = links.filter(({ name, link }) => !targets.has(resolved(name, link)));
  return { links: links.length, dead: dead.map(({ name, link }) => `${name}: ${link}`) };
}
