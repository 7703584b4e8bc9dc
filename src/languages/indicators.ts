// Indicators as analysts write them: addresses, domains, links and hashes.

/** Reports write indicators so that nobody can follow them, and no other system knows that spelling. */
export function refanged(text: string): string {
  return text
    .trim()
    .replace(/\[([.:])\]/g, "$1")
    .replace(/^hxxp/i, "http");
}

/** Stretches of the usual ways to write it: plain after its scheme, and with all or the last of its host's dots in brackets. */
export function spellingsOf(indicator: string): string[] {
  const plain = refanged(indicator).replace(/^https?:\/\/(?=.)/i, "");
  const host = /^(?:[^@/\s]+@)?([\w-]+(?:\.[\w-]+)+)/.exec(plain)?.[1];
  return [plain, ...(host ? [host.replaceAll(".", "[.]"), host.replace(/\.(?=[^.]*$)/, "[.]")] : [])];
}

export function looksLikeIndicator(text: string): boolean {
  return !/\s/.test(text) && /.[.:@].|^[0-9a-f]{32,}$/i.test(text);
}

/** Tests whether a text holds the indicator, in any case. An IPv4 address must be whole: 10.0.0.1 is not in 10.0.0.17. */
export function holdsIndicator(indicator: string): (text: string) => boolean {
  const wanted = refanged(indicator).toLowerCase();
  const address = /^\d+(\.\d+){3}$/.test(wanted) && new RegExp(`(?<!\\d)${wanted.replaceAll(".", "\\.")}(?!\\d)`);
  return (text) =>
    address
      ? address.test(refanged(text))
      : refanged(text).toLowerCase().includes(wanted) || text.toLowerCase().includes(indicator.toLowerCase());
}
