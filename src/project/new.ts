// Builds playbooks from specs, saves them and checks them.
import { basename } from "node:path";
import { checked, mistake } from "../author/mistakes.ts";
import { buildPlaybook } from "../author/spec/build.ts";
import { pairOf } from "../author/spec/pair.ts";
import { specSchema } from "../author/spec/schema.ts";
import type { Typed } from "../author/yaml.ts";
import type { PairText } from "../compile/pair.ts";
import type { Finding } from "../lint/rule.ts";
import { isObject } from "../platform/json.ts";
import { redoing } from "../platform/redo.ts";
import type { Workspace } from "../platform/workspace.ts";
import type { Release } from "../playbook/versions/releases.ts";
import { pairOnDisk } from "../sources/disk.ts";
import { type LoadedPlaybook, loadPair } from "../sources/load.ts";
import { type Entry, failureOf } from "./batch.ts";
import { findingsFor } from "./findings.ts";
import { Project } from "./project.ts";
import { saveBuilt } from "./save-built.ts";
import { outputClaims, pathsOf } from "./write.ts";

type NewResult = { status: "written"; findings: Finding[] } | { status: "refused"; reason: string };

/** One spec, and the path of its pair without extension. `read` gives undefined for YAML that is no spec. */
export interface SpecSource {
  /** As messages call it. */
  name: string;
  stem: string;
  read(): Promise<Typed | undefined>;
}

export async function buildAll(
  specs: SpecSource[],
  release: Release | undefined,
  force: boolean,
  workspace: Workspace,
) {
  const claim = outputClaims();
  const playbooks: Entry<NewResult>[] = [];
  for (const source of specs) {
    const label = { path: `${source.stem}.json`, name: basename(source.stem) };
    try {
      const typed = await source.read();
      if (!typed) continue;
      const save = (text: PairText) => redoing(() => saveBuilt(pathsOf(source.stem), text, force, workspace));
      const reason = claim(label.path, source.name) ?? (await save(buildPair(typed, release)));
      playbooks.push({
        ...label,
        ...(reason ? { status: "refused", reason } : { status: "written", findings: [] }),
      });
    } catch (error) {
      playbooks.push({ ...label, ...failureOf(error) });
    }
  }

  // Only now, since they may call each other.
  const project = new Project(workspace);
  for (const entry of playbooks) {
    if (entry.status !== "written") continue;
    const loaded = await redoing(() => loadPair(pairOnDisk(entry.path, workspace)));
    entry.findings = await findingsFor(loaded as LoadedPlaybook, { project });
  }
  return playbooks;
}

function buildPair({ value, byLine }: Typed, release: Release | undefined) {
  return byLine(() => {
    if (isObject(value) && "coa" in value)
      throw mistake("This is a playbook, not a spec. `soarctl spec` writes its spec.");
    const spec = checked(specSchema, value);
    return pairOf(spec, buildPlaybook(spec, release), release !== undefined);
  });
}
