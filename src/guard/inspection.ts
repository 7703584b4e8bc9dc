// One tool call against one role: every search that it runs, stores or holds in a document.
import type { Tool } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Arguments } from "../gate/validate.ts";
import { describeError, InputError } from "../platform/errors.ts";
import { shorten } from "../platform/text.ts";
import { NO_CONNECTION, type SplunkClient } from "../splunk/client.ts";
import { classOf, type GuardPolicy, type Role, searchRulesOf } from "../splunk/guard-policy.ts";
import { TOOLS } from "../splunk/mcp-tools.ts";
import { checkSearch } from "./check-search.ts";
import { type Embedded, embeddedIn, SEARCH_ARGUMENTS } from "./embedded-searches.ts";
import { EARLIEST, ToolCall, USUAL_RANGE } from "./tool-call.ts";

export interface RolePolicy {
  policy: GuardPolicy;
  role: Role;
  splunk?: SplunkClient;
  /** Whether this caller started a search job. */
  isOwnJob(job: string): boolean;
}

export interface Inspected extends Pick<ToolCall, "reasons" | "forwarded"> {
  /** Each search in full, for whoever approves. */
  searches: string[];
  /** The row limit, if we added it to a search that may give more. */
  cappedAt?: number;
  /** It runs a search that was judged, so its job is the caller's. */
  startsJob: boolean;
}

const savedSearch = z.object({ search: z.string(), "dispatch.earliest_time": z.string().nullish() });

export class Inspection {
  private readonly call: ToolCall;
  private readonly searches: string[] = [];
  private mostRows = 0;

  constructor(
    private readonly rolePolicy: RolePolicy,
    tool: Tool,
    given: Arguments,
    private readonly signal: AbortSignal,
  ) {
    this.call = new ToolCall(tool, given, searchRulesOf(rolePolicy.policy, rolePolicy.role));
  }

  async run(): Promise<Inspected> {
    const { call, searches } = this;
    const { facts, given, reasons, forwarded } = call;
    const most = this.rolePolicy.policy.spl.max_events;
    const names = this.searchArguments();
    const findsRows = facts.search !== "stores" && (names.length > 0 || facts.search === "saved" || facts.pastes);
    const cappedAt = findsRows && !call.limitRows(most) && facts.search === "runs" ? most : undefined;
    call.checkNames();
    call.checkJobs(this.rolePolicy.isOwnJob);

    if (names.length > 0) await this.checkSearches(names, cappedAt);
    else if (facts.search === "saved") await this.checkSaved("name", given.name ?? given.saved_search_name);
    else if (facts.pastes) call.checkTime("earliest_time", "earliest", call.range());
    else for (const name of call.present(EARLIEST)) call.checkTime(name, "earliest", given[name]);

    if (facts.search === "nested") for (const carried of embeddedIn(given, "")) await this.checkEmbedded(carried);
    if (facts.search === "stores") {
      if (given.alert_condition)
        await this.checkSearch("alert_condition", given.alert_condition, USUAL_RANGE, { fed: true });
      if (given.actions) this.checkActions("actions", given.actions);
    }
    const mayCut = this.mostRows > most;
    return {
      reasons: [...new Set(reasons)],
      forwarded,
      searches,
      cappedAt: mayCut ? cappedAt : undefined,
      startsJob: Boolean(findsRows),
    };
  }

  /** On other tools an argument called `query` or `search` is a mere filter. */
  private searchArguments(): string[] {
    const { policy, role } = this.rolePolicy;
    const { tool, facts } = this.call;
    const toolClass = classOf(policy, role, tool.name);
    const listed = (Object.hasOwn(role.spl_args, tool.name) && role.spl_args[tool.name]) || [];
    const isKnownToSearch = facts.search === "runs" || facts.search === "stores";
    const maySearch = toolClass === "inspect" || (toolClass === "approve" && !TOOLS.has(tool.name));
    const usual = isKnownToSearch || (maySearch && listed.length === 0) ? SEARCH_ARGUMENTS : [];
    const found = this.call.present([...new Set([...listed, ...usual])]);
    if (found.length === 0 && (facts.search === "runs" || (toolClass === "inspect" && !facts.search))) {
      this.call.refuse(tool.name, `There is no search to inspect. Put it in ${listed[0] ?? "query"}.`);
    }
    return found;
  }

  /** A search that is stored keeps its author's text. */
  private async checkSearches(names: string[], cappedAt: number | undefined): Promise<void> {
    const { given, forwarded, facts } = this.call;
    const earliest = this.call.range();
    for (const name of names) {
      const runnable = await this.checkSearch(name, given[name], earliest);
      if (facts.search !== "stores") forwarded[name] = cappedAt ? `${runnable} | head ${cappedAt}` : runnable;
    }
  }

  private async checkSearch(
    path: string,
    text: unknown,
    earliest: string,
    { fed = false, shown = text } = {},
  ): Promise<string> {
    const { call } = this;
    if (typeof text !== "string") {
      call.refuse(path, "A search must be text.");
      return "";
    }
    const { use_splunk_parser: asks, require_parser: isRequired } = this.rolePolicy.policy.spl;
    const parse = async (search: string) => this.splunk().parse(search, this.signal);
    const parser = asks ? { isRequired, parse } : undefined;
    const { reasons, runnable, mostRows } = await checkSearch(text, {
      rules: call.rules,
      job: { earliest, now: call.now },
      fed,
      parser,
    });
    for (const reason of reasons) call.refuse(path, reason);
    this.mostRows = Math.max(this.mostRows, mostRows);
    this.searches.push(`${path}: ${shown}`);
    return runnable;
  }

  /** Several apps may each have a search of this name, so all of them must pass. */
  private async checkSaved(path: string, name: unknown): Promise<void> {
    const { call } = this;
    try {
      const at = `/servicesNS/-/-/saved/searches/${encodeURIComponent(String(name))}`;
      for (const saved of await this.splunk().entries(at, savedSearch, this.signal)) {
        const earliest = call.present(EARLIEST).length > 0 ? call.range() : (saved["dispatch.earliest_time"] ?? "");
        await this.checkSearch(`saved search "${name}"`, saved.search, earliest);
      }
    } catch (error) {
      call.refuse(path, `The saved search cannot be read, so it cannot be inspected. ${describeError(error)}`);
    }
  }

  private async checkEmbedded({ path, kind, value }: Embedded): Promise<void> {
    if (kind === "saved") return this.checkSaved(path, value);
    if (kind === "actions") return this.checkActions(path, value);
    // Whoever opens a dashboard chooses its tokens, and only `$name|s$` is always one quoted string.
    // Its stand-in is all pipes, so that it fails to parse where other quotes would turn it inside out.
    const text = String(value).replace(/\$[\w.:]+\|s\$/g, (token) => `"${"|".repeat(token.length - 2)}"`);
    const token = /\$[^$\n]{1,100}\$/.exec(text)?.[0];
    if (kind === "earliest") return token ? undefined : this.call.checkTime(path, "earliest", text.trim());
    if (token) this.call.refuse(path, `The token ${shorten(token, 40)} can stand for anything. Write it as $name|s$.`);
    else await this.checkSearch(path, text, USUAL_RANGE, { fed: kind === "fed", shown: value });
  }

  private checkActions(path: string, actions: unknown): void {
    for (const action of typeof actions === "string" ? actions.split(",") : [actions].flat()) {
      const name = String((action as { name?: unknown } | null)?.name ?? action).trim();
      if (name === "" || this.rolePolicy.role.alert_actions.includes(name)) continue;
      this.call.refuse(path, `The alert action "${shorten(name, 40)}" is not among the role's alert_actions.`);
    }
  }

  private splunk(): SplunkClient {
    if (this.rolePolicy.splunk) return this.rolePolicy.splunk;
    throw new InputError(`${NO_CONNECTION}.`);
  }
}
