// The entry point of the second thread; see second-thread.ts.
import { parentPort, workerData } from "node:worker_threads";
import { Workspace } from "../../platform/workspace.ts";
import type { Loaded } from "../../sources/load.ts";
import { visitPairs } from "../batch.ts";
import { Project } from "./project.ts";
import type { Verdict } from "./report.ts";
import { claiming, type Job } from "./second-thread.ts";
import { findTargets, type Target } from "./targets.ts";
import { findingsOf, verdictOf } from "./verdict.ts";

async function checkFromTheBack({ root, options, listed, claims }: Job): Promise<void> {
  const workspace = Workspace.unconfined(root);
  const project = new Project(workspace, options);
  // Only folders are shared, and the first thread has made every remark about them.
  const quiet = { workspace, readStdin: async () => Buffer.alloc(0), remark() {} };
  const { targets } = await findTargets(options.paths, project, quiet);
  const pairs = [...targets.keys()];
  if (pairs.length !== listed.length || pairs.some(({ path }, at) => path !== listed[at])) return;

  const visit = (loaded: Loaded) => {
    if (loaded.kind === "classic") return { status: "classic" } as const;
    const target = targets.get(loaded.pair) as Target;
    const all = findingsOf(loaded, target, project);
    return verdictOf(loaded, all, project.notInBaseline(all, target.path, target.place), options.strict);
  };
  const { playbooks } = await visitPairs<Verdict>(pairs.toReversed(), visit, claiming(pairs, claims));
  parentPort?.postMessage(playbooks.reverse());
}

void checkFromTheBack(workerData);
