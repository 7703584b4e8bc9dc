// What Windows does differently: the names that it takes, files that are briefly in use, and where it looks for programs.
import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { errorCode } from "./errors.ts";
import { block } from "./redo.ts";

export const IS_WINDOWS = process.platform === "win32";

const DEVICE = /^(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)/i;

/** Node would write most of these all the same: a `:` as a hidden stream of another file, the rest as files that nothing else opens. */
export function whyWindowsRefuses(name: string): string | undefined {
  const [character] = /[<>:"/\\|?*\p{Cc}]/u.exec(name) ?? [];
  if (character) return `Windows allows no ${JSON.stringify(character)} in a file's name`;
  if (/[. ]$/.test(name)) return "Windows allows no dot or space at the end of a file's name";
  const [, device] = DEVICE.exec(name) ?? [];
  return device && `Windows keeps the name ${device} for a device`;
}

const IN_USE = ["EPERM", "EACCES", "EBUSY"];
const PAUSES_MS = IS_WINDOWS ? [1, 4, 15, 30, 50, 100, 200, 300, 500, 800] : [];

/** Windows cannot replace or remove a file while it is open elsewhere, and virus scanners open every new one for a moment. */
export function onceFree<Result>(step: () => Result, pauses = PAUSES_MS): Result {
  for (const pause of pauses) {
    try {
      return step();
    } catch (error) {
      if (!IN_USE.includes(errorCode(error) ?? "")) throw error;
      block(pause);
    }
  }
  return step();
}

/** Given a bare name, Windows looks in the current folder first, where a cloned repository could have put a program. */
export function programOnPath(file: string, folders = process.env.PATH ?? ""): string | undefined {
  return folders
    .split(delimiter)
    .map((folder) => join(folder.replaceAll('"', ""), file))
    .find((path) => isAbsolute(path) && existsSync(path));
}
