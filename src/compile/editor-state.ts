// Recovers the editor's unrecorded state, so that a compile changes nothing that the graph did not.

import { splitAtFunctions } from "../languages/python/outline.ts";
import type { Playbook } from "../playbook/schema.ts";
import { normalisePython, sealOf } from "../playbook/seal.ts";
import { dialectsOf } from "../playbook/versions/dialect.ts";
import { type Compiled, compile } from "./compile.ts";
import { formKeyOrder, type KeyOrder, savedKeyOrder } from "./key-order.ts";

/** Each try against the seal is a compile, so only this many blocks are varied. */
const MAX_RECENT_BLOCKS = 8;

/** Compiles in the key order and dialect of the saved Python or, without one, in those that the seal confirms. */
export function compileLikeSaved(playbook: Playbook, python: string | undefined): Compiled {
  return python === undefined ? compileLikeSeal(playbook) : compileLikePython(playbook, normalisePython(python));
}

function compileLikePython(playbook: Playbook, python: string): Compiled {
  const keyOrder = savedKeyOrder(playbook, python);
  let best: { compiled: Compiled; shared: number } | undefined;
  let savedTexts: Set<string> | undefined;
  for (const dialect of dialectsOf(playbook)) {
    const compiled = compile(playbook, { dialect, keyOrder });
    if (compiled.python === python) return compiled;
    if (!savedTexts) {
      const names = new Set(compiled.sections.map(({ name }) => name));
      savedTexts = new Set(splitAtFunctions(python, (name) => names.has(name)).flatMap(({ text }) => text.split("\n")));
    }
    const shared = compiled.python.split("\n").reduce((sum, line) => sum + (savedTexts?.has(line) ? 1 : -1), 0);
    if (!best || shared > best.shared) best = { compiled, shared };
  }
  return (best as { compiled: Compiled }).compiled;
}

function compileLikeSeal(playbook: Playbook): Compiled {
  const usual = compile(playbook);
  const { hash } = playbook.coa.data;
  if (!hash || sealOf(usual.python) === hash) return usual;
  const tried = new Set<string>();
  for (const dialect of dialectsOf(playbook)) {
    const { python } = compile(playbook, { dialect });
    if (tried.has(python)) continue;
    tried.add(python);
    for (const keyOrder of likelyKeyOrders(playbook)) {
      const compiled = compile(playbook, { dialect, keyOrder });
      if (sealOf(compiled.python) === hash) return compiled;
    }
  }
  return usual;
}

/** `jsonb` order, then form order in the custom function blocks added last, then in each of them alone. */
function likelyKeyOrders(playbook: Playbook): KeyOrder[] {
  const forms = Object.values(playbook.coa.data.nodes).flatMap((block) => {
    const keys = formKeyOrder(block) ?? [];
    return keys.length > 1 ? [[block.id, keys] as const] : [];
  });
  const recent = forms.slice(-MAX_RECENT_BLOCKS);
  const newest = recent.map((_, at) => recent.slice(at));
  const alone = recent.slice(0, -1).map((form) => [form]);
  return [[], ...newest, ...alone].map((entries) => new Map(entries));
}
