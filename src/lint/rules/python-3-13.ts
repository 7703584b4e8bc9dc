import type { Snippet } from "../../analysis/code.ts";
import { type Call, type Name, readPython } from "../../languages/python/read.ts";
import { stringValue } from "../../languages/python/strings.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";

const REMOVED_MODULES = new Set(
  `aifc asynchat asyncore audioop binhex cgi cgitb chunk crypt distutils formatter imghdr imp lib2to3 mailcap nis nntplib
  ossaudiodev parser pipes smtpd sndhdr spwd sunau symbol telnetlib uu xdrlib`.split(/\s+/),
);
const ABSTRACT_CLASSES =
  `Mapping MutableMapping Sequence MutableSequence Set MutableSet Iterable Iterator Callable Hashable Sized
  Container Generator`.split(/\s+/);
const REMOVED_NAMES = new Map([
  ...ABSTRACT_CLASSES.map(
    (name) =>
      [`collections.${name}`, "`collections` has no abstract classes; take them from `collections.abc`"] as const,
  ),
  ["ssl.wrap_socket", "`ssl.wrap_socket` is gone; use `ssl.SSLContext.wrap_socket`"],
  ["inspect.getargspec", "`inspect.getargspec` is gone; use `inspect.signature`"],
  ["configparser.SafeConfigParser", "`SafeConfigParser` is gone; use `ConfigParser`"],
]);
const CAN_MATTER = new RegExp(
  [
    `(import|from) [\\w., ]*\\b(${[...REMOVED_MODULES].join("|")})\\b`,
    `collections(\\.| import[\\w\\s,(]*\\b)(${ABSTRACT_CLASSES.join("|")})`,
    "wrap_socket|getargspec|SafeConfigParser|randrange|sample\\(",
    `["'][rbt]*U[rbt]*["']|[^"']\\(\\?[aiLmsux]+\\)`,
  ].join("|"),
);

export const python313: Rule = {
  name: "python-3-13",
  summary: "Custom code uses something that Python 3.13 no longer has.",
  why: "SOAR 7.0 added Python 3.13, and releases after 8.6 have no other. The code loads, and fails when the line is reached.",
  *checkCode({ snippets, isPython2 }) {
    if (isPython2 && snippets[0])
      yield inCode(snippets[0], 0, "the code is for Python 2, which SOAR no longer runs; convert it");
    for (const snippet of snippets) {
      for (const [offset, message] of breakages(snippet)) yield inCode(snippet, offset, `on Python 3.13, ${message}`);
    }
  },
};

function* breakages({ text }: Snippet): Iterable<[offset: number, message: string]> {
  const { imports, names, calls } = readPython(text, CAN_MATTER);
  for (const { node, module } of imports) {
    const root = module.split(".", 1)[0] as string;
    const isGuarded = node.parent?.parent?.type === "TryStatement";
    if (REMOVED_MODULES.has(root) && !isGuarded) yield [node.from, `the module \`${root}\` is gone; use another`];
  }
  const imported = imports.map(({ node, module, member }) => ({ node, dotted: `${module}.${member}` }));
  for (const { node, dotted } of [...imported, ...names]) {
    const message = REMOVED_NAMES.get(dotted.split(".", 2).join("."));
    if (message) yield [node.from, message];
  }
  for (const call of calls) {
    const message = refusedArgument(call, names);
    if (message) yield [call.node.from, message];
  }
}

function refusedArgument({ name, node, positional, keywords }: Call, names: Name[]): string | undefined {
  const [first, second] = positional;
  const method = name.split(".").at(-1);
  if (method === "randrange" && positional.some(({ text }) => /^-?\d+(\.\d*|e\d+)$/.test(text)))
    return "`randrange` refuses a float; pass an int";
  if (method === "open" && /^[rbt]*U[rbt]*$/.test(stringValue(second ?? keywords.get("mode")) ?? ""))
    return "`open` has no mode `U`; drop it";
  if (name.startsWith("re.") && /^(?!\(\?[aiLmsux]+\)).+(?<!\\)\(\?[aiLmsux]+\)/s.test(stringValue(first) ?? ""))
    return "a flag such as `(?i)` must start its pattern; move it there";
  if (name !== "random.sample") return undefined;
  const assigned = names.findLast((one) => one.name === first?.text && one.value && one.node.from < node.from);
  const isSet = /^(set\(|\{)|\.keys\(\)$/.test((assigned?.value ?? first)?.text ?? "");
  return isSet ? "`random.sample` refuses a set; pass `sorted(...)` of it" : undefined;
}
