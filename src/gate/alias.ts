/** The servers whose tools can be served under their own names. */
export const NAMED_SERVERS = ["soar_mcp_server"] as const;

/** Another server's name for one of our tools. */
export interface Alias {
  name: string;
  /** The name of our operation. Several aliases may share one. */
  operation: string;
  /** Each of its arguments, with the field of ours that takes the value. Two may share a field. */
  arguments: Record<string, string>;
  /** Its arguments that must be given, although our operation can do without their fields. */
  required?: string[];
  /** Values for our fields where the caller gives none. */
  defaults?: Record<string, unknown>;
}

type Arguments = Record<string, unknown>;

/** An alias's arguments as our operation takes them. */
export function fromAlias(alias: Alias, theirs: Arguments): Arguments {
  const renamed = Object.entries(theirs).map(([name, value]) => [
    Object.hasOwn(alias.arguments, name) ? alias.arguments[name] : name,
    value,
  ]);
  return { ...alias.defaults, ...Object.fromEntries(renamed) };
}

/** A call as the other server would have been given it. No argument is dropped: one that it lacks keeps our name. */
export function toAlias(aliases: Alias[], operation: string, ours: Arguments): { name: string; arguments: Arguments } {
  const covered = (alias: Alias) => Object.keys(ours).filter((field) => Object.values(alias.arguments).includes(field));
  const candidates = aliases.filter((alias) => alias.operation === operation);
  // Where several aliases share an operation, a call that mixes them must not pass as the mildest.
  const alias =
    candidates.length === 1
      ? candidates[0]
      : candidates.find((one) => covered(one).length === Object.keys(ours).length);
  if (!alias) return { name: operation, arguments: ours };
  const renamed = Object.entries(ours).map(([field, value]) => {
    const names = Object.keys(alias.arguments).filter((name) => alias.arguments[name] === field);
    const isId = /^\d+$/.test(String(value));
    const name = names.find((candidate) => candidate.endsWith("_id") === isId) ?? names[0] ?? field;
    return [name, isId && name.endsWith("_id") ? Number(value) : value];
  });
  return { name: alias.name, arguments: Object.fromEntries(renamed) };
}
