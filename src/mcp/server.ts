import type { ProtocolEra, Server, Tool } from "@modelcontextprotocol/server";
import { hiddenFields, type Permissions } from "../gate/access.ts";
import type { Alias } from "../gate/alias.ts";
import type { Caller } from "../gate/caller.ts";
import { Gate } from "../gate/gate.ts";
import type { Governance } from "../gate/governance.ts";
import type { Operation } from "../gate/operation.ts";
import { InputError } from "../platform/errors.ts";
import { rewording } from "../platform/hint.ts";
import { didYouMean } from "../platform/text.ts";
import type { Workspace } from "../platform/workspace.ts";
import { Connection } from "./connection.ts";
import { introductionOf } from "./introduction.ts";
import { InputRequiredError } from "./questions.ts";
import { argumentsOf, nameFieldOf, type ServedTool, servedTools } from "./served-tools.ts";
import { isOfUse, type Offer, serveTexts } from "./texts.ts";
import { toolFor } from "./tool.ts";
import { toolErrorOf, toolResultOf } from "./tool-result.ts";
import { Wording } from "./wording.ts";

export interface ServiceOptions {
  operations: Operation[];
  aliases?: Alias[];
  permissions: Permissions;
  governance: Governance;
  workspace: Workspace;
  /** The operator's own. */
  instructions?: string;
  trace?(line: string): void;
}

/** All that one kind of caller is shown. */
interface Shown extends Offer {
  instructions: string;
  /** Made when it is first asked for. */
  list?: Tool[];
}

/** What all of a process's MCP servers share. */
export class Service {
  private readonly byName: Map<string, ServedTool>;
  private readonly shown = new Map<string, Shown>();

  constructor(private readonly options: ServiceOptions) {
    this.byName = servedTools(options.operations, options.aliases);
  }

  tools(caller: Caller): Tool[] {
    const shown = this.shownTo(caller);
    const gate = this.gateFor(caller);
    const hasPolicyManager = this.options.governance.policyManager !== undefined;
    shown.list ??= this.available(caller).map((tool) => toolFor(tool, gate, hasPolicyManager, shown.wording));
    return shown.list;
  }

  available(caller: Caller): ServedTool[] {
    const gate = this.gateFor(caller);
    return [...this.byName.values()].filter(({ operation }) => !gate.whyNotWritable(operation));
  }

  createServer(caller: Caller, era: ProtocolEra): Server {
    const { governance, workspace, trace } = this.options;
    const shown = this.shownTo(caller);
    const gate = this.gateFor(caller);
    const connection = new Connection("soarctl", era, {
      capabilities: { tools: {}, resources: {}, prompts: {}, completions: {} },
      instructions: shown.instructions,
    });
    const { server } = connection;
    server.setRequestHandler("tools/list", () => ({ tools: this.tools(caller) }));
    server.setRequestHandler("tools/call", async ({ params }, request) => {
      const tool = this.byName.get(params.name);
      if (!tool) return toolErrorOf(undefined, this.unknownTool(params.name, caller));
      const frontend = Object.assign(connection.frontendFor(request, workspace), {
        trace,
        nameField: nameFieldOf(tool),
        toolName: tool.name,
        offeredArguments: () =>
          Object.keys(this.tools(caller).find(({ name }) => name === tool.name)?.inputSchema.properties ?? {}),
      });
      const answer = async () => {
        const { given, asJson } = argumentsOf(tool, params.arguments ?? {}, gate, frontend.offeredArguments);
        const outcome = await gate.call(tool.operation, given, frontend);
        return toolResultOf(
          tool.operation,
          outcome,
          asJson,
          governance.settings.max_result_characters,
          frontend.remarks,
        );
      };
      try {
        return await rewording.run((text) => shown.wording.reword(text, tool), answer);
      } catch (error) {
        if (error instanceof InputRequiredError) return error.result;
        return toolErrorOf(tool.operation, error, frontend.remarks);
      }
    });
    serveTexts(connection, gate, workspace, shown);
    return server;
  }

  private shownTo(caller: Caller): Shown {
    const key = `${caller.principal} ${caller.tools}`;
    const known = this.shown.get(key);
    if (known) return known;
    const gate = this.gateFor(caller);
    const { operations, permissions } = this.options;
    const served = this.available(caller);
    const tools = served.map(({ operation }) => operation);
    const texts = operations.filter(
      (operation) =>
        (operation.prompt || operation.resource) && !gate.whyNotWritable(operation) && isOfUse(operation, tools),
    );
    const wording = new Wording({
      operations,
      tools: served,
      texts,
      hiddenFields: (operation) => hiddenFields(operation, permissions, caller),
    });
    const instructions = [wording.reword(introductionOf(tools)), this.options.instructions]
      .filter(Boolean)
      .join("\n\n");
    const shown = { tools, texts, wording, instructions };
    this.shown.set(key, shown);
    return shown;
  }

  private gateFor(caller: Caller): Gate {
    const { permissions, governance, operations } = this.options;
    return new Gate(
      permissions,
      caller,
      () => governance,
      () => operations,
    );
  }

  private unknownTool(name: string, caller: Caller): InputError {
    const listed = this.available(caller).map((tool) => tool.name);
    return new InputError(`There is no tool "${name}".${didYouMean(name, listed)}`);
  }
}
