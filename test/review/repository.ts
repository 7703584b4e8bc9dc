import { spawnSync } from "node:child_process";
import { edited, firewall, named } from "../diff/versions.ts";
import { Scratch } from "../support/cli.ts";

type Edit = (graph: any) => unknown;

export const asset =
  (name: string): Edit =>
  (graph) =>
    named(graph, "block_ip").data.connectorConfigs.fill(name);
export const template =
  (text: string): Edit =>
  (graph) =>
    Object.assign(named(graph, "summary").data, { template: text });

/** A real git repository with one playbook, `soar/Block IP`, committed on main. */
export class Repo extends Scratch {
  static readonly stem = "soar/Block IP";

  constructor({ committed = true } = {}) {
    super();
    this.git("init", "--quiet", "--initial-branch=main");
    this.add(Repo.stem, firewall());
    if (committed) this.commit();
  }

  /** Edits and saves as the editor does, which also renews the time. */
  save(edit: Edit): void {
    const graph = edited(edit, JSON.parse(this.read(`${Repo.stem}.json`)));
    this.add(Repo.stem, { ...graph, create_time: new Date().toISOString() });
  }

  /** Commits one change on the branch `other` and one on main, and ends on main. */
  diverge(ours: () => void, theirs: () => void): void {
    this.git("checkout", "--quiet", "-b", "other");
    theirs();
    this.commitUnchecked("theirs");
    this.git("checkout", "--quiet", "main");
    ours();
    this.commitUnchecked("ours");
  }

  commitUnchecked(message: string): void {
    this.git("add", "--all");
    this.git("commit", "--quiet", "--no-verify", "--message", message);
  }

  /** Runs git where it may fail. */
  attempt(...args: string[]) {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    const env = { ...process.env, GIT_EDITOR: "true" };
    const { status, stdout, stderr } = spawnSync("git", [...identity, ...args], {
      cwd: this.root,
      encoding: "utf8",
      env,
    });
    return { code: status, output: stdout + stderr };
  }
}
