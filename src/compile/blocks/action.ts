import type { ActionValue } from "../../playbook/block-types/action.ts";
import { isInlineTemplate } from "../../playbook/block-types/action.ts";
import { identifier } from "../../playbook/blocks.ts";
import type { ActionBlock } from "../../playbook/schema.ts";
import type { Dialect } from "../../playbook/versions/dialect.ts";
import { type BlockContext, type Emitter, USER_CODE } from "../context.ts";
import { linkToArtifacts, parameterList } from "../fan-out.ts";
import { callbackArguments } from "../flow.ts";
import { loopSetup } from "../loop.ts";
import { banner, call, indent, type Paragraph, quote } from "../python-text.ts";
import { Reads } from "../reads.ts";
import { inlineFormat } from "../templates.ts";

const DEBUG_HINT = "# phantom.debug('Action: {0} {1}'.format(action['name'], ('SUCCEEDED' if success else 'FAILED')))";

/** App actions, and the Enterprise Security and Mission Control blocks that wrap one. */
export const emitAction: Emitter<ActionBlock> = ({ data }, context) => {
  const given = data.parameters ?? {};
  const blanks = requiredBlanks(data, context.dialect);
  const parameters = new Map(context.ordered(Object.keys(given)).map((key) => [key, given[key]]));
  if (context.dialect.typedRequiredParameters) {
    for (const [key, blank] of blanks) if (!parameters.has(key)) parameters.set(key, blank);
  }

  const reads = new Reads(context);
  const templates: Paragraph = [];
  const required = new Set<string>();
  const entries: string[] = [];
  for (const [key, value] of parameters) {
    if (Array.isArray(value)) {
      entries.push(`${quote(key)}: [`, ...indent(listItems(value, reads)), "],");
      continue;
    }
    const expression = isInlineTemplate(value) ? `${identifier(key)}_formatted_string` : reads.cell(value);
    if (isInlineTemplate(value)) {
      templates.push(...inlineFormat(expression, value));
      if (context.dialect.templateParametersRead) for (const datapath of value.parameters ?? []) reads.cell(datapath);
    }
    if (blanks.has(key) && (isInlineTemplate(value) || reads.datapathIn(value))) required.add(expression);
    entries.push(`${quote(key)}: ${expression},`);
  }
  const link = linkToArtifacts(reads, context);
  if (link && !context.dialect.enterpriseSecurity) entries.push(`"context": ${link},`);

  return [
    [DEBUG_HINT],
    templates,
    banner(data.advanced?.description),
    ...reads.paragraphs(),
    ...parameterList(context, reads, entries, [...required]),
    ...loopSetup(context),
    USER_CODE,
    data.action === undefined ? [] : actCall(data, context),
  ];
};

/** Each required parameter, with what the editor sends when it was left out. */
function requiredBlanks({ requiredParameters }: ActionBlock["data"], dialect: Dialect): Map<string, ActionValue> {
  return new Map(
    (requiredParameters ?? []).map((entry): [string, ActionValue] => {
      if (typeof entry !== "string") return [entry.field, entry.data_type === "boolean" ? false : ""];
      // A newer editor looks for `.field` on the plain name.
      return [dialect.typedRequiredParameters ? "undefined" : entry, ""];
    }),
  );
}

function listItems(items: Extract<ActionValue, unknown[]>, reads: Reads): string[] {
  return items.map((item) =>
    typeof item === "object" && item !== null
      ? `{ "name": ${reads.cell(item.name)}, "value": ${reads.cell(item.value)} },`
      : `${reads.cell(item)},`,
  );
}

function actCall({ action, advanced, connectorConfigs }: ActionBlock["data"], context: BlockContext): Paragraph {
  const delay = Number(advanced?.delayTime ?? 0);
  const assets = (connectorConfigs ?? []).map((asset) => quote(String(asset)));
  const act = call(
    "phantom.act",
    quote(String(action)),
    `parameters=parameters, name=${quote(context.name)}`,
    delay > 0 && "start_time=start_time",
    advanced?.reviewer && `reviewer=${quote(advanced.reviewer)}`,
    assets.length > 0 && `assets=[${assets.join(",")}]`,
    callbackArguments(context),
  );
  if (!(delay > 0)) return [act];
  return [
    `# calculate start time using delay of ${delay} minutes`,
    `start_time = datetime.now() + timedelta(minutes=${delay})`,
    act,
  ];
}
