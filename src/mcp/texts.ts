// Resources and prompts, and the completion of a prompt's arguments. They are operations too, and pass the same gate.
import {
  ProtocolError,
  ProtocolErrorCode,
  ResourceNotFoundError,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type * as z from "zod";
import type { Gate } from "../gate/gate.ts";
import type { Operation } from "../gate/operation.ts";
import type { Arguments } from "../gate/validate.ts";
import { describeError, InputError } from "../platform/errors.ts";
import { rewording } from "../platform/hint.ts";
import { PLAIN } from "../platform/terminal.ts";
import type { Workspace } from "../platform/workspace.ts";
import type { Connection } from "./connection.ts";
import type { Wording } from "./wording.ts";

/** The arguments that name a record of SOAR, each with the tool that lists such records, newest first. */
const LISTED_BY = new Map([
  ["container_id", "soar_list_containers"],
  ["case_id", "soar_list_containers"],
  ["run_id", "soar_list_playbook_runs"],
]);
/** The protocol's limit. */
const MOST_COMPLETIONS = 100;

/** What one caller is offered, as operations. */
export interface Offer {
  tools: Operation[];
  texts: Operation[];
  wording: Wording;
}

/** A prompt or a reference needs tools of its own kind to be of use, and a prompt about a record needs to reach that. */
export function isOfUse({ effect, toolset, input }: Operation, tools: Operation[]): boolean {
  if (effect !== "compute") return true;
  const needed = Object.keys(input.shape).flatMap((field) => LISTED_BY.get(field) ?? []);
  return (
    tools.some((tool) => tool.toolset === toolset) && needed.every((name) => tools.some((tool) => tool.name === name))
  );
}

export function serveTexts(connection: Connection, gate: Gate, workspace: Workspace, offer: Offer): void {
  const { tools, texts, wording } = offer;
  const { server } = connection;
  const call = (operation: Operation, given: Arguments, request: ServerContext) =>
    gate.call(operation, given, connection.frontendFor(request, workspace));
  const textOf = (...args: Parameters<typeof call>) =>
    rewording.run(
      (text) => wording.reword(text),
      () => call(...args).then((outcome) => outcome.text(PLAIN), asProtocolError),
    );
  const promptNamed = (wanted: string) => {
    const found = texts.find(({ name, prompt }) => prompt && name === wanted);
    if (!found) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no prompt "${wanted}".`);
    return found;
  };

  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
  server.setRequestHandler("resources/list", () => ({
    resources: texts.flatMap(({ name, description, resource }) => (resource ? { name, description, ...resource } : [])),
  }));
  server.setRequestHandler("resources/read", async ({ params: { uri } }, request) => {
    const operation = texts.find(({ resource }) => resource?.uri === uri);
    if (!operation) throw new ResourceNotFoundError(uri, `There is no resource "${uri}".`);
    return { contents: [{ uri, ...operation.resource, text: await textOf(operation, {}, request) }] };
  });

  server.setRequestHandler("prompts/list", () => ({ prompts: texts.filter(({ prompt }) => prompt).map(promptFor) }));
  server.setRequestHandler("prompts/get", async ({ params }, request) => {
    const operation = promptNamed(params.name);
    const text = await textOf(operation, params.arguments ?? {}, request);
    return { description: operation.description, messages: [{ role: "user", content: { type: "text", text } }] };
  });

  server.setRequestHandler("completion/complete", async ({ params: { ref, argument } }, request) => {
    const isArgument = ref.type === "ref/prompt" && Object.hasOwn(promptNamed(ref.name).input.shape, argument.name);
    const list = isArgument ? tools.find(({ name }) => name === LISTED_BY.get(argument.name)) : undefined;
    // Someone who is typing is not helped by an error. The prompt's own calls will report it.
    const outcome = list && (await call(list, { page_size: MOST_COMPLETIONS }, request).catch(() => undefined));
    const { data = [], count = 0 } = (outcome?.result ?? {}) as { data?: { id: number }[]; count?: number };
    const values = data.map(({ id }) => String(id)).filter((id) => id.startsWith(argument.value.trim()));
    return { completion: { values, hasMore: count > data.length } };
  });
}

function asProtocolError(error: unknown): never {
  const code = error instanceof InputError ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError;
  throw new ProtocolError(code, describeError(error));
}

function promptFor({ name, description, input }: Operation) {
  const fields = Object.entries(input.shape as Record<string, z.ZodType>);
  const promptArguments = fields.map(([field, schema]) => ({
    name: field,
    description: schema.description,
    required: !schema.safeParse(undefined).success,
  }));
  return { name, description, arguments: promptArguments };
}
