import { join } from "node:path";
import { hint } from "../platform/hint.ts";
import { Workspace } from "../platform/workspace.ts";
import { cleanText } from "../sources/clean-text.ts";
import type { SourceContext } from "../sources/context.ts";
import { eachPair } from "./batch.ts";
import { outputClaims, pairHoldsOther, pathsOf, savePair, type WriteOptions, type Written } from "./write.ts";

export function unpack({ paths, out, force }: WriteOptions, context: SourceContext) {
  const { workspace } = context;
  const folder = Workspace.confinedTo(workspace.locate(out), { writable: true });
  const claim = outputClaims();
  return eachPair<Written>(paths, context, (loaded) => {
    const { origin, named, stem } = loaded.pair;
    if (origin === "disk" && !named) return undefined;
    if (loaded.kind === "python-only" || loaded.python === undefined) {
      return { status: "refused", reason: "it has only one half of the pair; export it again" };
    }
    const target = pathsOf(join(out, stem));
    const text = cleanText(loaded, loaded.python);
    if (!Object.values(pathsOf(stem)).every((path) => folder.allows(path))) {
      return {
        status: "refused",
        reason: `${target.jsonPath} is behind a link that leads out of ${out}; remove the link`,
      };
    }
    const reason =
      claim(target.jsonPath, loaded.jsonPath) ||
      (!force &&
        pairHoldsOther(target, text, workspace) &&
        hint`${target.jsonPath} or its .py exists with other content; replace it with --force`);
    if (reason) return { status: "refused", reason };
    const isWritten = savePair(target, text, workspace, { isGraphAsRead: true });
    return { status: isWritten ? "written" : "unchanged", file: target.jsonPath };
  });
}
