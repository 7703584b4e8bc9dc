// The entry point of the second thread; see project/second-thread.ts.
import { parentPort, workerData } from "node:worker_threads";
import { Workspace } from "../../platform/workspace.ts";
import { visitPairs } from "../../project/batch.ts";
import { type CheckResult, checkResultOf, findingsOf } from "../../project/check.ts";
import { Project, type Target } from "../../project/project.ts";
import { claiming, type Job } from "../../project/second-thread.ts";
import { findTargets } from "../../project/targets.ts";
import type { Loaded } from "../../sources/load.ts";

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
    return checkResultOf(loaded, all, project.notInBaseline(all, target), options.strict);
  };
  const { playbooks } = await visitPairs<CheckResult>(pairs.toReversed(), visit, claiming(pairs, claims));
  parentPort?.postMessage(playbooks.reverse());
}

void checkFromTheBack(workerData);
