// Brings the config and the baseline of `check` in step with a rename.
import { basename, dirname, posix, relative } from "node:path";
import type { Kind } from "../../analysis/mentions.ts";
import { baselineText, entryOf, parseBaseline } from "../../lint/baseline.ts";
import type { Finding } from "../../lint/rule.ts";
import { decodeText } from "../../platform/text.ts";
import type { Workspace } from "../../platform/workspace.ts";
import type { Loaded } from "../../sources/load.ts";
import { withoutExtension } from "../../sources/pair.ts";
import { withClassicBlocks } from "../check-classic.ts";
import { addTo } from "../inventory/call-graph.ts";
import type { Project } from "../project.ts";
import type { Renaming, TextFile, Unfollowed } from "./renaming.ts";
import { withTexts } from "./yaml-text.ts";

/** The fields of a team rule that hold each kind of name. */
const FIELDS: Partial<Record<Kind, RegExp>> = {
  assets: /\bassets\b/,
  labels: /\blabels\b/,
  lists: /\blists\b/,
  playbooks: /\b(child|children|calls|playbook\.name)\b/,
  functions: /\b(customFunctions?|calls)\b/,
};

function opened(file: string, workspace: Workspace) {
  return { path: relative(workspace.root, file), before: decodeText(workspace.read(file), file) };
}

export function renamedConfig(file: string, renaming: Renaming, project: Project, workspace: Workspace): TextFile {
  const { kind, old, now, port, target } = renaming;
  const { path, before } = opened(file, workspace);
  const stem = target && withoutExtension(project.from(dirname(file), target.path));
  const after = withTexts(before, path, ({ text, isKey, place, beside }) => {
    if (isKey || port) return undefined;
    if (place === "team-rules.where") {
      const isOwnName = kind === "playbooks" && beside("on")[0] === "playbooks" && /\bname\b/.test(text);
      if (!FIELDS[kind]?.test(text) && !isOwnName) return undefined;
      return text.replace(/(["'])(local\/)?(.*?)\1/g, (whole, quote, prefix = "", name) =>
        name !== old ? whole : now.includes(quote) ? `"${prefix}${now}"` : quote + prefix + now + quote,
      );
    }
    const pattern = withoutExtension(text);
    const isItsFile = stem && [stem, `./${stem}`, `/${stem}`, `**/${posix.basename(stem)}`].includes(pattern);
    return /^(ignore|overrides\.paths)$/.test(place) && isItsFile
      ? pattern.slice(0, -old.length) + now + text.slice(pattern.length)
      : undefined;
  });
  return { path, before, after };
}

/** A pattern such as `Phishing_*` is not rewritten, and may no longer match. `files` are those that change. */
export async function patternsLeft(
  before: Loaded,
  after: Loaded,
  files: TextFile[],
  project: Project,
  workspace: Workspace,
): Promise<Unfollowed[]> {
  if (before.jsonPath === after.jsonPath) return [];
  const { config, configFile = "", root = "" } = await project.settingsOf(dirname(before.jsonPath));
  if (!config || files.some(({ path }) => project.from(root, path) === basename(configFile))) return [];
  const [was, is] = [before, after].map(({ jsonPath }) => {
    const path = project.from(root, jsonPath);
    const rules = config.rulesFor(path, undefined, []).map(([{ name }, ...settings]) => [name, settings]);
    return JSON.stringify([config.ignores(path), rules]);
  });
  const reason = `a pattern of paths matches only one of ${before.name} and ${after.name}`;
  return was === is ? [] : [{ path: relative(workspace.root, configFile), line: 1, reason }];
}

/** An entry is known by its file and by a hash of its message, and a rename can change both. */
export async function renamedBaselines(
  changes: { before: Loaded; after: Loaded }[],
  { old, now }: Renaming,
  project: Project,
  workspace: Workspace,
): Promise<TextFile[]> {
  const byFile = new Map<string, typeof changes>();
  for (const change of changes) {
    const { baselineFile } = await project.settingsOf(dirname(change.before.jsonPath));
    if (baselineFile) addTo(byFile, baselineFile, change);
  }
  const findingsOf = async (loaded: Loaded, path: string) => {
    const found = project.allFindings(loaded, await project.targetAt(path));
    return loaded.kind === "classic" ? withClassicBlocks(found, loaded) : found;
  };
  const keyOf = ({ rule, block, fault }: ReturnType<typeof entryOf>) => `${rule} ${block ?? ""} ${fault}`;

  const files: TextFile[] = [];
  for (const [file, own] of byFile) {
    const { path, before: text } = opened(file, workspace);
    const baseline = parseBaseline(text, path);
    const { playbooks } = baseline;
    const original = JSON.stringify(playbooks);
    for (const { before, after } of own) {
      const [from = "", to = ""] = [before, after].map(({ jsonPath }) => project.from(dirname(file), jsonPath));
      const entries = Object.hasOwn(playbooks, from) ? playbooks[from] : undefined;
      if (!entries) continue;
      const [was, is] = [await findingsOf(before, before.jsonPath), await findingsOf(after, before.jsonPath)];
      const [earlier, later] = [was, is].map((findings) => new Set(findings.map((one) => keyOf(entryOf(one)))));
      const fresh = is.filter((one) => !earlier?.has(keyOf(entryOf(one))));
      // The rules still see the callees on disk, so a finding about one may be absent until they are written.
      const heirOf = (finding: Finding) => {
        const at = fresh.findIndex(({ rule, block }) => rule === finding.rule && block === finding.block);
        return at >= 0
          ? (fresh.splice(at, 1)[0] as Finding)
          : { ...finding, message: finding.message.split(old).join(now) };
      };
      delete playbooks[from];
      playbooks[to] = entries.map((entry) => {
        const finding = later?.has(keyOf(entry)) ? undefined : was.find((one) => keyOf(entryOf(one)) === keyOf(entry));
        return finding ? entryOf(heirOf(finding)) : entry;
      });
    }
    if (JSON.stringify(playbooks) === original) continue;
    // The release that wrote the other entries decides how strictly they are matched.
    const after = `${JSON.stringify({ ...JSON.parse(baselineText(playbooks)), soarctl: baseline.soarctl }, null, 2)}\n`;
    files.push({ path, before: text, after });
  }
  return files;
}
