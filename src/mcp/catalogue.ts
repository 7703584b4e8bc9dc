// The operations under the names by which a server offers them.
import { type Alias, toOurs } from "../gate/alias.ts";
import { isEnvelopeField } from "../gate/envelope.ts";
import type { Gate } from "../gate/gate.ts";
import type { Operation } from "../gate/operation.ts";
import { type Arguments, refuseUnknown } from "../gate/validate.ts";

export interface Offer {
  name: string;
  operation: Operation;
  alias?: Alias;
}

/** With aliases, the tools are those and no others. */
export function toolOffers(operations: Operation[], aliases?: Alias[]): Map<string, Offer> {
  const tools = operations.filter(({ resource, prompt, shellOnly }) => !resource && !prompt && !shellOnly);
  const offers: Offer[] = aliases
    ? aliases.flatMap((alias) =>
        tools
          .filter(({ name }) => name === alias.operation)
          .map((operation) => ({ name: alias.name, operation, alias })),
      )
    : tools.map((operation) => ({ name: operation.name, operation }));
  return new Map(offers.map((offer) => [offer.name, offer]));
}

/** A tool call's arguments as the gate takes them. Some clients send null for what they leave out. */
export function argumentsOf(
  { operation, alias }: Offer,
  sent: Arguments,
  gate: Gate,
): { given: Arguments; asJson: boolean } {
  const format = alias ? "output_format" : "as_json";
  const isNullable = (field: string) => operation.input.shape[field]?.safeParse(null).success;
  const entries = Object.entries(sent).filter(
    ([field, value]) => field !== format && (value !== null || isNullable(field)),
  );
  const asJson = operation.answersJson === true || sent[format] === (alias ? "json" : true);
  if (!alias) return { given: Object.fromEntries(entries), asJson };
  refuseUnknown(
    Object.fromEntries(entries.filter(([field]) => !isEnvelopeField(field, operation, gate.caller))),
    Object.keys(alias.arguments),
  );
  return { given: toOurs(alias, Object.fromEntries(entries)), asJson };
}

export function nameFieldOf({ alias }: Offer): ((field: string) => string) | undefined {
  return (
    alias &&
    ((field) =>
      Object.keys(alias.arguments)
        .filter((name) => alias.arguments[name] === field)
        .join(" or ") || field)
  );
}
