// The entry point of the second thread; see project/second-thread.ts.
import { parentPort, workerData } from "node:worker_threads";
import { Workspace } from "../platform/workspace.ts";
import { visitPairs } from "./batch.ts";
import { checker } from "./check.ts";
import { Project } from "./project.ts";
import { claiming, type Job } from "./second-thread.ts";
import { findTargets } from "./targets.ts";

async function checkFromTheBack({ root, options, listed, claims }: Job): Promise<void> {
  const workspace = Workspace.unconfined(root);
  const project = new Project(workspace, options);
  // Only folders are shared, and the first thread has made every remark about them.
  const quiet = { workspace, readStdin: async () => Buffer.alloc(0), remark() {} };
  const { targets } = await findTargets(options.paths, project, quiet);
  const pairs = [...targets.keys()];
  if (pairs.length !== listed.length || pairs.some(({ path }, at) => path !== listed[at])) return;

  const visit = checker(project, targets, { strict: options.strict });
  const { playbooks } = await visitPairs(pairs.toReversed(), visit, claiming(pairs, claims));
  parentPort?.postMessage(playbooks.reverse());
}

void checkFromTheBack(workerData);
