import { InputError } from "../platform/errors.ts";
import { didYouMean } from "../platform/text.ts";
import { isBeyondBrokers } from "./access.ts";
import type { Principal } from "./caller.ts";
import type { Host } from "./host.ts";

/** The tools that a new token is limited to, under our own names. A broker gets only those that read. */
export async function toolsToGrant(asked: string[] | undefined, principal: Principal, host?: Host) {
  if (!asked && principal !== "broker") return undefined;
  const known = (await host?.operations())?.filter(({ shellOnly }) => !shellOnly) ?? [];
  const names = known.map(({ name }) => name);
  const aliases = (await host?.aliases()) ?? [];
  const granted = asked?.flatMap((given) => {
    const name = aliases.find((alias) => alias.name === given)?.operation ?? given;
    const tool = known[names.indexOf(name)];
    if (!tool) throw new InputError(`--tools: there is no tool "${name}".${didYouMean(name, names)}`);
    return principal === "broker" && isBeyondBrokers(tool) ? [] : name;
  });
  if (principal === "broker" && !granted?.length)
    throw new InputError("A broker needs --tools, with at least one tool that only reads.");
  return granted;
}
