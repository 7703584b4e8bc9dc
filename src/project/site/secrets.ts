// A secret that one file gives away is hidden on every page, unless it is a word that the repository uses anyway.
import { concealSecretsIn } from "../../sources/conceal.ts";
import type { Concealer } from "../../sources/context.ts";
import type { Loaded } from "../../sources/load.ts";

const WORD = /^[A-Z]?[a-z]+(_[a-z]+)*$/;
/** In how many files a word must stand as no secret, to be a common one. */
const COMMON = 3;

/** After `"key": "severity"` or `password = "admin"`, hiding the word everywhere would spoil the site and tell what it is. */
export function concealAcross(files: Loaded[], context: Concealer): void {
  const holders = new Map<string, Set<Loaded>>();
  for (const file of files) {
    const isNoWord = (secret: string) => {
      if (WORD.test(secret)) holders.set(secret, (holders.get(secret) ?? new Set<Loaded>()).add(file));
      return !holders.has(secret);
    };
    concealSecretsIn([file], { conceal: (data) => context.conceal(data, isNoWord) });
  }
  for (const [word, holding] of holders) {
    const others = files.filter((file) => !holding.has(file) && file.python?.includes(word));
    if (others.length < COMMON) context.conceal({ password: word });
  }
}
