// One call's arguments as they are checked: the reasons to refuse it, and what the backend is to get.
import type { Tool } from "@modelcontextprotocol/server";
import type { Arguments } from "../gate/validate.ts";
import { datasetViolation, indexViolation } from "../languages/spl/check-scope.ts";
import { timeViolation, type Violation } from "../languages/spl/check-time.ts";
import type { SearchRules } from "../languages/spl/rules.ts";
import { TOOLS, type ToolFacts } from "../splunk/mcp-tools.ts";
import { JOB_ID_NAME } from "./jobs.ts";

export const EARLIEST = ["earliest_time", "earliest"];
export const USUAL_RANGE = "-24h";
const LATEST = ["latest_time", "latest"];
const INDEXES = ["index", "index_name", "indexes"];
const ROW_LIMITS = ["max_results", "row_limit", "count", "limit"];

export class ToolCall {
  readonly reasons: string[] = [];
  /** The arguments with nothing left for the backend to guess. */
  readonly forwarded: Arguments;
  readonly facts: ToolFacts;
  readonly now = Date.now() / 1000;

  constructor(
    readonly tool: Tool,
    readonly given: Arguments,
    readonly rules: SearchRules,
  ) {
    this.forwarded = { ...given };
    this.facts = TOOLS.get(tool.name) ?? {};
  }

  present(names: string[]): string[] {
    return names.filter((name) => this.given[name] != null);
  }

  refuse(path: string, reason: string): void {
    this.reasons.push(`${path}: ${reason}`);
  }

  /** The indexes, lookups and end times that any tool may name. */
  checkNames(): void {
    const { facts, given, rules } = this;
    const indexes = this.present(INDEXES);
    for (const name of indexes) {
      for (const index of String(given[name]).split(",")) this.refuseFor(name, indexViolation(index, rules));
    }
    for (const name of this.present(LATEST)) this.checkTime(name, "latest", given[name]);
    if (facts.lookup) {
      this.refuseFor(facts.lookup, datasetViolation({ kind: "lookup", name: String(given[facts.lookup]) }, rules));
    }
    if (!facts.pastes) return;
    if (indexes.length === 0 && rules.indexes) this.refuse("index", `Name one of ${rules.indexes.join(", ")}.`);
    for (const name of this.present(Object.keys(given))) {
      const isTime = EARLIEST.includes(name) || LATEST.includes(name);
      if (!isTime && !/^[\w.:*-]*$/.test(String(given[name]))) this.refuse(name, "It must be a plain name.");
    }
  }

  /** Somebody else's job may have read any index. */
  checkJobs(isOwn: (job: string) => boolean): void {
    if (!this.rules.indexes) return;
    const isJobId = (name: string) => JOB_ID_NAME.test(name) || (this.facts.readsJob && /^(id|job)$/.test(name));
    const names = this.present(Object.keys(this.given).filter(isJobId));
    // A backend drops an argument that it does not declare, and would read the job that another one names.
    if (this.facts.readsJob && !names.some((name) => this.schemaOf(name)))
      this.refuse(this.tool.name, "Name the job by the id that its search gave.");
    for (const name of names) {
      if (![this.given[name]].flat().every((job) => isOwn(String(job))))
        this.refuse(name, "You did not start this job since the guard started. Run the search again.");
    }
  }

  checkTime(path: string, edge: "earliest" | "latest", time: unknown): void {
    this.refuseFor(path, timeViolation(edge, String(time), this.rules, this.now));
  }

  /** The job's earliest time, which is empty for all time. One that the caller leaves out is filled in. */
  range(): string {
    const [name, ...others] = this.present(EARLIEST);
    const declared = EARLIEST.find((candidate) => this.schemaOf(candidate));
    for (const other of others) this.refuse(other, `Give only ${name}.`);
    if (name) {
      // A backend drops an argument that it does not declare, and searches as far back as it likes.
      if (declared && !this.schemaOf(name)) this.refuse(name, `This tool calls it ${declared}.`);
      // The search may set a range of its own, so the floor waits. This still has to be a time.
      this.checkTime(name, "latest", this.given[name]);
      return declared ? String(this.given[name]) : "";
    }
    if (!declared) return this.facts.pastes ? USUAL_RANGE : "";
    const fallback = this.schemaOf(declared)?.default;
    const usual = typeof fallback === "string" ? fallback : "";
    if (this.facts.search === "stores") return usual;
    this.forwarded[declared] = usual || USUAL_RANGE;
    return usual || USUAL_RANGE;
  }

  /** Says whether the tool has an argument that limits its rows. */
  limitRows(most: number): boolean {
    const isWithin = (rows: unknown) => /^[1-9]\d*$/.test(String(rows)) && Number(rows) <= most;
    for (const name of this.present(ROW_LIMITS)) {
      if (!isWithin(this.given[name])) this.refuse(name, `It must be from 1 to ${most}.`);
    }
    const declared = ROW_LIMITS.find((name) => this.schemaOf(name));
    if (declared && this.given[declared] == null && !isWithin(this.schemaOf(declared)?.default)) {
      this.forwarded[declared] = most;
    }
    return declared !== undefined;
  }

  private schemaOf(name: string): { default?: unknown } | undefined {
    return this.tool.inputSchema.properties?.[name] as { default?: unknown } | undefined;
  }

  private refuseFor(path: string, violation: Violation | undefined): void {
    if (violation) this.refuse(path, `${violation.message} ${violation.fix}`);
  }
}
