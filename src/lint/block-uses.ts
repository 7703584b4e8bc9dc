// What each block uses, by its settings and by its Python.
import { type Kind, mentionsIn } from "../analysis/mentions.ts";
import { blocksOf, functionName } from "../playbook/blocks.ts";
import { codeFieldsOf } from "../playbook/custom-code.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { namedBy } from "../refactor/named-settings.ts";

export class BlockUses {
  private readonly inCode = new Map<Kind, Map<Block | undefined, string[]>>();

  /** Without `python`, the code that the graph holds is read. */
  constructor(
    private readonly playbook: Playbook,
    private readonly python?: string,
  ) {}

  /** Those of its settings come first. */
  of(block: Block, kind: Kind): string[] {
    const inCode = this.inCode.get(kind) ?? this.read(kind);
    this.inCode.set(kind, inCode);
    const drawn = namedBy(block).flatMap(([own, name]) => (own === kind ? name : []));
    return [...new Set([...drawn, ...(inCode.get(block) ?? [])])];
  }

  /** Code outside the blocks' functions counts for Start. */
  private read(kind: Kind): Map<Block | undefined, string[]> {
    const blocks = blocksOf(this.playbook);
    const byName = new Map(
      blocks.flatMap((block) => [[functionName(block), block] as const, [block.data.functionName, block] as const]),
    );
    const start = blocks.find(({ type }) => type === "start");
    const fields = this.python === undefined ? codeFieldsOf(this.playbook) : [{ text: this.python, block: undefined }];
    const names = new Map<Block | undefined, string[]>();
    const texts = fields.map(({ text }) => text);
    for (const { name, text, owner } of mentionsIn(texts, [kind])) {
      const block =
        fields[text]?.block ?? byName.get(owner) ?? byName.get(owner.replace(/^(join|loop)_|_callback$/, "")) ?? start;
      if (name !== undefined) names.set(block, [...(names.get(block) ?? []), name]);
    }
    return names;
  }
}
