// Tells what git left in a conflicted pair's files from a hand edit, by making git's result again from the three sides.
// Git keeps no record of it after `apply -3` or `checkout -m`.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eachOf, SIDES, type Side, type Three } from "../../diff/merge/conflict.ts";
import { askGit } from "../../platform/git.ts";
import type { LoadedPlaybook } from "../../sources/load.ts";
import { resultsOfDriver } from "./merge-driver.ts";

/** `path` is from the repository's root, and `text` is what that file holds now. */
export function isLeftByGit(
  { root, path, text }: { root: string; path: string; text: string },
  half: "json" | "python",
  sides: Three<LoadedPlaybook>,
): boolean {
  const isIt = (candidate: string | undefined) => candidate !== undefined && isSameText(candidate, text);
  return (
    isIt(askGit(root, ["cat-file", "blob", `AUTO_MERGE:${path}`])) ||
    resultsOfDriver(sides, half).some(isIt) ||
    isLineMerge(
      text,
      eachOf(sides, (side) => side[half] ?? ""),
    )
  );
}

/** But for what a checkout does to line ends. */
export function isSameText(one: string, other: string): boolean {
  return plain(one).trimEnd() === plain(other).trimEnd();
}

function plain(text: string): string {
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

/** Markers differ by command and by config, so the text is compared with every conflict settled each way. */
function isLineMerge(text: string, texts: Three<string>): boolean {
  const views = viewsOf(plain(text));
  const baseLines = new Set(plain(texts.base).split("\n"));
  if (!views.base.every((line) => baseLines.has(line))) return false;
  const folder = mkdtempSync(join(tmpdir(), "soarctl-"));
  try {
    for (const [name, content] of Object.entries(texts)) writeFileSync(join(folder, name), plain(content));
    const settled = (side: Side) => askGit(folder, ["merge-file", "--stdout", `--${side}`, "ours", "base", "theirs"]);
    return SIDES.every((side) => isSameText(settled(side) ?? "", views[side].join("\n")));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The lines as each side would have them. Of the base, only those that conflicts quote. */
function viewsOf(text: string): Three<string[]> {
  const views: Three<string[]> = { base: [], ours: [], theirs: [] };
  let part: keyof typeof views | undefined;
  for (const line of text.split("\n")) {
    if (!part && /^<{7,}( |$)/.test(line)) part = "ours";
    else if (part === "ours" && /^\|{7,}( |$)/.test(line)) part = "base";
    else if (part && part !== "theirs" && /^={7,}$/.test(line)) part = "theirs";
    else if (part === "theirs" && /^>{7,}( |$)/.test(line)) part = undefined;
    else for (const view of part ? [part] : SIDES) views[view].push(line);
  }
  return views;
}
