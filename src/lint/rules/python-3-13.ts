import { inCode, type Snippet } from "../code.ts";
import type { Rule } from "../rule.ts";

const REMOVED_MODULES = new Set(
  `aifc asynchat asyncore audioop binhex cgi cgitb chunk crypt distutils formatter imghdr imp lib2to3 mailcap nis nntplib
  ossaudiodev parser pipes smtpd sndhdr spwd sunau symbol telnetlib uu xdrlib`.split(/\s+/),
);
const ABSTRACT = "(?:Mutable)?(?:Mapping|Sequence|Set)|Iterable|Iterator|Callable|Hashable|Sized|Container|Generator";

/** Matched against code whose strings are blanked. */
const CHANGED_CALLS: [pattern: RegExp, message: string][] = [
  [
    new RegExp(`\\bcollections\\.(?:${ABSTRACT})\\b|from collections import [\\w, (]*\\b(?:${ABSTRACT})\\b`, "g"),
    "`collections` has no abstract classes; take them from `collections.abc`",
  ],
  [/\bssl\.wrap_socket\b/g, "`ssl.wrap_socket` is gone; use `ssl.SSLContext.wrap_socket`"],
  [
    /\binspect\.getargspec\b|from inspect import [\w, ]*\bgetargspec\b/g,
    "`inspect.getargspec` is gone; use `inspect.signature`",
  ],
  [/\bSafeConfigParser\b/g, "`SafeConfigParser` is gone; use `ConfigParser`"],
  [/\brandrange\((?:[^()\n]{0,80}, *)?-?\d+(?:\.\d*|e\d+)/g, "`randrange` refuses a float; pass an int"],
];
/** Matched against the code as written, where the call itself is not in a string or comment. */
const CHANGED_ARGUMENTS: [pattern: RegExp, message: string][] = [
  [/\bopen\([^\n]{1,200}?, *(?:mode *= *)?["'][rbt]*U[rbt]*["']/g, "`open` has no mode `U`; drop it"],
  [
    /\bre\.\w+\(\s*[rb]{0,2}(["'])(?!\(\?[aiLmsux]+\))(?:(?!\1).){1,300}?(?<!\\)\(\?[aiLmsux]+\)/g,
    "a flag such as `(?i)` must start its pattern; move it there",
  ],
];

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

function* breakages({ text, bare }: Snippet): Iterable<[offset: number, message: string]> {
  for (const { 1: from, 2: names = "", index } of bare.matchAll(/\bfrom +([\w.]+) +import\b|\bimport +([\w., ]+)/g)) {
    const modules = (from ?? names).split(",").map((name) => /\w*/.exec(name.trim())?.[0] ?? "");
    const isGuarded = () => /\btry *:\s*$/.test(bare.slice(Math.max(0, index - 100), index));
    for (const module of modules)
      if (REMOVED_MODULES.has(module) && !isGuarded()) yield [index, `the module \`${module}\` is gone; use another`];
  }
  for (const [pattern, message] of CHANGED_CALLS)
    for (const { index } of bare.matchAll(pattern)) yield [index, message];
  for (const [pattern, message] of CHANGED_ARGUMENTS)
    for (const { index } of text.matchAll(pattern)) if (bare[index] !== " ") yield [index, message];
  for (const { 1: argument = "", index } of bare.matchAll(
    /\brandom\.sample\(\s*(set\(|\{|\w+(?:\.keys\(\))?(?= *,))/g,
  )) {
    const assignments = /^\w+$/.test(argument)
      ? bare.slice(0, index).match(new RegExp(`\\b${argument} *= *\\S+`, "g"))
      : undefined;
    if (assignments === undefined || /= *(set\(|\{)/.test(assignments?.at(-1) ?? ""))
      yield [index, "`random.sample` refuses a set; pass `sorted(...)` of it"];
  }
}
