// Neither PowerShell nor cmd expands `*` and `?`, so on Windows, where no name can hold them, the program does.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { isFolder } from "../sources/disk.ts";

const WILDCARD = /[*?]/;

/** As in a POSIX shell, a wildcard passes over hidden files, and a word that matches nothing stays as it is. */
export function expandWildcards(word: string): string[] {
  const matches = WILDCARD.test(word) ? matchesOf(word) : [];
  return matches.length > 0 ? matches : [word];
}

function matchesOf(pattern: string): string[] {
  if (!WILDCARD.test(pattern)) return existsSync(pattern) ? [pattern] : [];
  const [, folder = "", step = "", rest = ""] = /^([^*?]*[\\/])?([^\\/]*)(.*)$/s.exec(pattern) ?? [];
  if (!isFolder(folder || ".")) return [];
  const source = step.replace(/\*+|[^\w]/g, (sign) =>
    sign[0] === "*" ? ".*" : sign === "?" ? "." : `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const fits = new RegExp(`^${source}$`, "i");
  return readdirSync(folder || ".")
    .filter((name) => fits.test(name) && (step.startsWith(".") || !name.startsWith(".")))
    .sort()
    .flatMap((name) => (rest ? matchesOf(join(folder, name, rest)) : join(folder, name)));
}
