// The "contains" types of the standard CEF fields.

const CEF_TYPES: [field: RegExp, types: string[]][] = [
  [/^(source|destination|device)(Translated)?Address$|^(src|dst|dvc)$/, ["ip"]],
  [/HostName$|^deviceHostname$|^[sd]host$/, ["host name"]],
  [/(Dns|Nt)Domain$/, ["domain"]],
  [/UserName$|^[sd]user$/, ["user name"]],
  [/MacAddress$/, ["mac address"]],
  [/^requestURL$/, ["url"]],
  [/^fileHash/, ["hash"]],
  [/^fileName$/, ["file name"]],
  [/^filePath$/, ["file path"]],
  [/^vaultId$/, ["vault id"]],
];

export function typesOfCefField(field: string): string[] {
  return CEF_TYPES.find(([name]) => name.test(field))?.[1] ?? [];
}
