// The pure-Python packages that playbook code may import. They are copied to it, since it can read no folder.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../platform/errors.ts";
import { mebibytes } from "../platform/limits.ts";
import { RUN_LIMITS } from "./limits.ts";

/** Files by their paths, in base64. Links and hidden files are left out, so that nothing else comes along. */
export function readPackages(folder: string | undefined): Record<string, string> {
  if (folder === undefined) return {};
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(
      `run.packages: there is no folder ${folder}. Make it at a shell, with \`pip install --target\`.`,
    );
  const files: [string, string][] = [];
  let bytes = 0;
  const search = (below: string) => {
    for (const entry of readdirSync(join(folder, below), { withFileTypes: true })) {
      const path = below + entry.name;
      if (/^\.|^__pycache__$|\.(so|pyd|pyc)$/.test(entry.name)) continue;
      if (entry.isDirectory()) search(`${path}/`);
      if (!entry.isFile()) continue;
      bytes += statSync(join(folder, path)).size;
      if (bytes > RUN_LIMITS.packageBytes)
        throw new InputError(
          `run.packages: ${folder} holds more than the limit of ${mebibytes(RUN_LIMITS.packageBytes)}.`,
        );
      files.push([path, readFileSync(join(folder, path), "base64")]);
    }
  };
  search("");
  return Object.fromEntries(files);
}
