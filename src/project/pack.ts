import { join, posix } from "node:path";
import { findDrift } from "../compile/drift.ts";
import { hint } from "../platform/hint.ts";
import { packPair } from "../sources/archive.ts";
import { cleanText } from "../sources/clean-text.ts";
import type { SourceContext } from "../sources/context.ts";
import { ARCHIVE } from "../sources/pair.ts";
import { eachPair } from "./batch.ts";
import { assertReadable, holdsOther, outputClaims, saveFiles, type WriteOptions, type Written } from "./write.ts";

export function pack({ paths, out, force }: WriteOptions, context: SourceContext) {
  const { workspace } = context;
  const claim = outputClaims();
  return eachPair<Written>(paths, context, (loaded) => {
    // A folder may hold the archives of an earlier run.
    if (loaded.pair.origin === "archive" && !paths.includes(loaded.pair.path)) return undefined;
    if (loaded.kind === "python-only")
      return { status: "refused", reason: "the .json is missing; restore it from git" };
    if (loaded.python === undefined)
      return { status: "refused", reason: hint`the .py is missing; \`soarctl compile\` writes it` };

    const safeName = `${loaded.name.replace(/[^\p{L}\p{N}_.-]+/gu, "_")}.tgz`;
    const file = ARCHIVE.test(out) ? out : join(out, posix.dirname(loaded.pair.stem), safeName);
    const text = cleanText(loaded, loaded.python);
    assertReadable(loaded, text, { isGraphAsRead: true });
    const content = packPair(loaded.name, text);
    const reason =
      claim(file, loaded.jsonPath) ||
      (!force &&
        holdsOther(file, content, workspace) &&
        hint`${file} exists with other content; replace it with --force`);
    if (reason) return { status: "refused", reason };
    if (loaded.kind === "playbook" && findDrift(loaded.playbook, loaded.python).status === "drift") {
      context.remark(
        hint`${loaded.jsonPath}: packed as it is, but its Python differs from its graph; see \`soarctl drift\`.`,
      );
    }
    return { status: saveFiles([{ path: file, content }], workspace) ? "written" : "unchanged", file };
  });
}
