// IPv4 and IPv6 addresses and networks.

interface Address {
  bits: 32 | 128;
  value: bigint;
}

export function addressOf(text: unknown): Address | undefined {
  if (typeof text !== "string") return undefined;
  if (/^\d{1,3}(\.\d{1,3}){3}$/.test(text)) {
    const parts = text.split(".").map(Number);
    return parts.every((part) => part < 256) ? { bits: 32, value: joined(parts, 8n) } : undefined;
  }
  if (!/^[\da-f:.]+$/i.test(text) || !URL.canParse(`http://[${text}]`)) return undefined;
  const [head = [], tail = []] = new URL(`http://[${text}]`).hostname
    .slice(1, -1)
    .split("::")
    .map((half) => (half ? half.split(":").map((group) => Number.parseInt(group, 16)) : []));
  return { bits: 128, value: joined([...head, ...Array(8 - head.length - tail.length).fill(0), ...tail], 16n) };
}

function joined(parts: number[], width: bigint): bigint {
  return parts.reduce((value, part) => (value << width) | BigInt(part), 0n);
}

export function networkOf(text: unknown): (Address & { prefix: number }) | undefined {
  const [, base, prefix] = (typeof text === "string" && /^([^/]+)\/(\d{1,3})$/.exec(text)) || [];
  const address = addressOf(base);
  return address && Number(prefix) <= address.bits ? { ...address, prefix: Number(prefix) } : undefined;
}

export function isInNetwork(addressText: unknown, networkText: unknown): boolean {
  const [address, network] = [addressOf(addressText), networkOf(networkText)];
  if (!address || address.bits !== network?.bits) return false;
  const hostBits = BigInt(network.bits - network.prefix);
  return address.value >> hostBits === network.value >> hostBits;
}
