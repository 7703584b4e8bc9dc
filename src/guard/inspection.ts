// One tool call against one role: every argument that carries a search, an index, a time or a size.
import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import type { Arguments } from "../gate/validate.ts";
import { objectionToDataset, objectionToIndex } from "../languages/spl/judge-scope.ts";
import { type Objection, objectionToTime } from "../languages/spl/judge-time.ts";
import type { SearchRules } from "../languages/spl/rules.ts";
import { classOf, type GuardPolicy, type Role, searchRulesOf } from "../operations/guard/policy.ts";
import { describeError, InputError } from "../platform/errors.ts";
import { shorten } from "../platform/text.ts";
import { NO_CONNECTION, type SplunkClient } from "../splunk/client.ts";
import { TOOLS, type ToolFacts } from "../splunk/mcp-tools.ts";
import { type Carried, carriedIn, SEARCH_ARGUMENTS } from "./carried.ts";
import { vet } from "./vet.ts";

export interface Standard {
  policy: GuardPolicy;
  role: Role;
  splunk?: SplunkClient;
}

export interface Inspected {
  /** Every reason to refuse the call. */
  reasons: string[];
  /** The arguments with nothing left for the backend to guess. */
  forwarded: Arguments;
  /** Each search in full, for whoever approves. */
  searches: string[];
  /** The row limit, if we added it to the search. */
  cappedAt?: number;
}

const EARLIEST = ["earliest_time", "earliest"];
const LATEST = ["latest_time", "latest"];
const INDEXES = ["index", "index_name", "indexes"];
const ROW_LIMITS = ["max_results", "row_limit", "count", "limit"];
const USUAL_RANGE = "-24h";
const savedSearch = z.object({ search: z.string(), "dispatch.earliest_time": z.string().nullish() });

export class Inspection {
  private readonly rules: SearchRules;
  private readonly facts: ToolFacts;
  private readonly now = Date.now() / 1000;
  private readonly result: Inspected;

  constructor(
    private readonly standard: Standard,
    private readonly tool: Tool,
    private readonly given: Arguments,
    private readonly signal: AbortSignal,
  ) {
    this.rules = searchRulesOf(standard.policy, standard.role);
    this.facts = TOOLS.get(tool.name) ?? {};
    this.result = { reasons: [], forwarded: { ...given }, searches: [] };
  }

  async run(): Promise<Inspected> {
    const { facts, given } = this;
    const searches = this.searchArguments();
    this.checkNames();
    for (const name of this.present(LATEST)) this.checkTime(name, "latest", given[name]);
    if (searches.length > 0) await this.checkSearches(searches);
    else if (facts.search === "saved") await this.checkSaved("name", given.name ?? given.saved_search_name);
    else if (facts.pastes) this.checkTime("earliest_time", "earliest", this.range());
    else for (const name of this.present(EARLIEST)) this.checkTime(name, "earliest", given[name]);

    if (facts.search === "saved" || (facts.pastes && this.present(ROW_LIMITS).length > 0)) this.limitRows();
    if (facts.search === "nested") for (const carried of carriedIn(given, "")) await this.checkCarried(carried);
    if (facts.search === "stores") {
      if (given.alert_condition) await this.checkSearch("alert_condition", given.alert_condition, USUAL_RANGE, true);
      if (given.actions) this.checkActions("actions", given.actions);
    }
    return this.result;
  }

  private searchArguments(): string[] {
    const { policy, role } = this.standard;
    const { name } = this.tool;
    const toolClass = classOf(policy, role, name);
    const listed = Object.hasOwn(role.spl_args, name) ? (role.spl_args[name] as string[]) : [];
    const { search } = this.facts;
    const takesUsual = search === "runs" || search === "stores" || toolClass === "inspect";
    const isUnknownAndHeld = !TOOLS.has(name) && toolClass === "approve";
    const usual = search === "runs" || search === "stores" || (listed.length === 0 && (takesUsual || isUnknownAndHeld));
    const found = this.present([...new Set([...listed, ...(usual ? SEARCH_ARGUMENTS : [])])]);
    if (found.length === 0 && (search === "runs" || (toolClass === "inspect" && !search))) {
      this.refuse(name, `There is no search to inspect. Put it in ${listed[0] ?? "query"}.`);
    }
    return found;
  }

  private async checkSearches(names: string[]): Promise<void> {
    const isStored = this.facts.search === "stores";
    const earliest = this.range();
    const needsHead = !isStored && !this.limitRows() && this.facts.search === "runs";
    if (needsHead) this.result.cappedAt = this.standard.policy.spl.max_events;
    for (const name of names) {
      const runnable = await this.checkSearch(name, this.given[name], earliest);
      if (!isStored) this.result.forwarded[name] = needsHead ? `${runnable} | head ${this.result.cappedAt}` : runnable;
    }
  }

  private async checkSearch(path: string, text: unknown, earliest: string, fed = false): Promise<string> {
    if (typeof text !== "string") {
      this.refuse(path, "A search must be text.");
      return "";
    }
    const { use_splunk_parser: asks, require_parser: isRequired } = this.standard.policy.spl;
    const parser = asks
      ? { isRequired, parse: async (search: string) => this.splunk().parse(search, this.signal) }
      : undefined;
    const { reasons, runnable } = await vet(text, { rules: this.rules, job: { earliest, now: this.now }, fed, parser });
    for (const reason of reasons) this.refuse(path, reason);
    this.result.searches.push(`${path}: ${text}`);
    return runnable;
  }

  /** Several apps may each have a search of this name, so all of them must pass. */
  private async checkSaved(path: string, name: unknown): Promise<void> {
    try {
      const at = `/servicesNS/-/-/saved/searches/${encodeURIComponent(String(name))}`;
      for (const saved of await this.splunk().entries(at, savedSearch, this.signal)) {
        const earliest = this.present(EARLIEST).length > 0 ? this.range() : (saved["dispatch.earliest_time"] ?? "");
        await this.checkSearch(`saved search "${name}"`, saved.search, earliest);
      }
    } catch (error) {
      this.refuse(path, `The saved search cannot be read, so it cannot be inspected. ${describeError(error)}`);
    }
  }

  private async checkCarried({ path, kind, value }: Carried): Promise<void> {
    if (kind === "saved") return this.checkSaved(path, value);
    if (kind === "actions") return this.checkActions(path, value);
    // Whoever opens a dashboard chooses its tokens. `$name|s$` is always one quoted string, but others can be any SPL.
    const text = String(value).replace(/\$[\w.:]+\|s\$/g, (token) => `"${"?".repeat(token.length - 2)}"`);
    const token = /\$[\w.:|]+\$/.exec(text)?.[0];
    if (kind === "earliest") return token ? undefined : this.checkTime(path, "earliest", text.trim());
    if (token)
      return this.refuse(path, `The token ${shorten(token, 40)} can stand for anything. Write it as $name|s$.`);
    await this.checkSearch(path, text, USUAL_RANGE, kind === "fed");
  }

  private checkActions(path: string, actions: unknown): void {
    for (const action of typeof actions === "string" ? actions.split(",") : [actions].flat()) {
      const name = String((action as { name?: unknown } | null)?.name ?? action).trim();
      if (name === "" || this.standard.role.alert_actions.includes(name)) continue;
      this.refuse(path, `The alert action "${shorten(name, 40)}" is not among the role's alert_actions.`);
    }
  }

  private checkNames(): void {
    const { facts, given, rules } = this;
    const indexes = this.present(INDEXES);
    for (const name of indexes) {
      for (const index of [given[name]].flat()) this.object(name, objectionToIndex(String(index), rules));
    }
    if (facts.lookup)
      this.object(facts.lookup, objectionToDataset({ kind: "lookup", name: String(given[facts.lookup]) }, rules));
    if (!facts.pastes) return;
    if (indexes.length === 0 && rules.indexes) this.refuse("index", `Name one of ${rules.indexes.join(", ")}.`);
    for (const name of this.present(Object.keys(given))) {
      const isChecked = [...INDEXES, ...EARLIEST, ...LATEST].includes(name);
      if (!isChecked && !/^[\w.:-]*$/.test(String(given[name]))) this.refuse(name, "It must be a plain name.");
    }
  }

  private checkTime(path: string, edge: "earliest" | "latest", time: unknown): void {
    this.object(path, objectionToTime(edge, String(time), this.rules, this.now));
  }

  /** The job's earliest time. One that the caller leaves out is spelled out, so that the backend cannot differ. */
  private range(): string {
    const [name, ...others] = this.present(EARLIEST);
    const declared = EARLIEST.find((candidate) => this.schemaOf(candidate));
    for (const other of others) this.refuse(other, `Give only ${name}.`);
    if (name) {
      // A backend drops an argument that it does not declare, and searches as far back as it likes.
      if (declared && !this.schemaOf(name)) this.refuse(name, `This tool calls it ${declared}.`);
      const time = String(this.given[name]);
      // A search may set a range of its own, but this still reaches the backend, so it has to be a time.
      if (objectionToTime("latest", time, this.rules, this.now)) this.checkTime(name, "earliest", time);
      return declared ? time : "";
    }
    if (!declared) return this.facts.pastes ? USUAL_RANGE : "";
    const fallback = this.schemaOf(declared)?.default;
    if (this.facts.search === "stores") return typeof fallback === "string" ? fallback : "";
    this.result.forwarded[declared] = (typeof fallback === "string" && fallback) || USUAL_RANGE;
    return this.result.forwarded[declared] as string;
  }

  /** Says whether the tool has an argument that limits its rows. */
  private limitRows(): boolean {
    const most = this.standard.policy.spl.max_events;
    const isWithin = (rows: unknown) => /^[1-9]\d*$/.test(String(rows)) && Number(rows) <= most;
    for (const name of this.present(ROW_LIMITS)) {
      if (!isWithin(this.given[name])) this.refuse(name, `It must be from 1 to ${most}.`);
    }
    const declared = ROW_LIMITS.find((name) => this.schemaOf(name));
    if (declared && this.given[declared] == null && !isWithin(this.schemaOf(declared)?.default)) {
      this.result.forwarded[declared] = most;
    }
    return declared !== undefined;
  }

  private splunk(): SplunkClient {
    if (this.standard.splunk) return this.standard.splunk;
    throw new InputError(`${NO_CONNECTION}.`);
  }

  private present(names: string[]): string[] {
    return names.filter((name) => this.given[name] != null);
  }

  private schemaOf(name: string): { default?: unknown } | undefined {
    return this.tool.inputSchema.properties?.[name];
  }

  private object(path: string, objection: Objection | undefined): void {
    if (objection) this.refuse(path, `${objection.message} ${objection.fix}`);
  }

  private refuse(path: string, reason: string): void {
    this.result.reasons.push(`${path}: ${reason}`);
  }
}
