// The stand-in's playbooks and custom functions, as the runner takes them.
import { posix } from "node:path";
import { Graph } from "../../../playbook/graph.ts";
import { parseDocument } from "../../../playbook/parse.ts";
import { blockFunctionsOf, type Code, type Program } from "../../../run/program.ts";
import type { Row } from "../../../soar/client.ts";
import { pairOf } from "../content.ts";
import type { Store } from "../store.ts";
import type { Setting } from "./setting.ts";

export class Programs {
  /** By the `file` of each program that has been asked for. */
  readonly rows = new Map<string, Row>();
  private readonly made = new Map<Row, Program>();

  constructor(
    private readonly store: Store,
    private readonly setting: Setting,
  ) {}

  of(kind: Code["kind"], row: Row): Program {
    const program = this.made.get(row) ?? this.make(kind, row);
    this.made.set(row, program);
    this.rows.set(program.file, row);
    return program;
  }

  private make(kind: Code["kind"], row: Row): Program {
    const { json, python } = pairOf(this.store, row);
    const file = `${kind}/${row.id}/${row.name}.py`;
    const parsed = parseDocument(json, file);
    const graph = parsed.kind === "playbook" ? new Graph(parsed.playbook) : undefined;
    return {
      kind,
      name: posix.basename(String(row.name)),
      file,
      python,
      functions: kind === "playbook" ? blockFunctionsOf(python, graph) : {},
      callee: (wanted, reference) => this.find(wanted, reference, row),
    };
  }

  /** As for `soarctl run`, the caller's own repository stands in for one that lacks it. A draft runs only as `drafts/name`. */
  private find(kind: Code["kind"], reference: string, caller: Row): Program | undefined {
    const [, prefix, drafts, name] = /^(?:([^/]+)\/)?(drafts\/)?(.*)$/s.exec(reference) ?? [];
    const repositories = [this.store.where("scm", { name: prefix })[0]?.id, caller.scm];
    const { playbooks, functions } = this.setting;
    const candidates =
      kind === "playbook" ? playbooks : functions.filter(({ draft_mode }) => draft_mode === Boolean(drafts));
    const [row] = repositories.flatMap(
      (id) => candidates.findLast((one) => one.name === name && (one.scm ?? one.scm_id) === id) ?? [],
    );
    return row && this.of(kind, row);
  }
}
