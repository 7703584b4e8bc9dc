// The functions that people took over, beside what the canvas would generate in their place.
import { compile, type EditorState, type Section } from "../compile/compile.ts";
import { USER_CODE_END, USER_CODE_START } from "../compile/function-text.ts";
import { type KeyOrder, savedKeyOrder } from "../compile/key-order.ts";
import { splitAtFunctions } from "../languages/python/outline.ts";
import { blocksOf } from "../playbook/blocks.ts";
import type { FunctionRole } from "../playbook/generated-names.ts";
import type { Block, Playbook } from "../playbook/schema.ts";

export function hasTakenOverCode(playbook: Playbook): boolean {
  return !!playbook.coa.data.customCode || blocksOf(playbook).some((block) => block.customCode || block.joinCustomCode);
}

/** The Python that the canvas shows, as if nothing had been taken over. It is compiled on first use. */
export class Canvas {
  private compiled?: Map<string, Section>;
  private functionNames?: Set<string>;

  constructor(
    readonly playbook: Playbook,
    private readonly state: Partial<EditorState> = {},
    /** The functions of other blocks are left empty, which saves compiling them. */
    private readonly isWanted: (block: Block) => unknown = () => true,
  ) {}

  get sections(): Section[] {
    return [...this.byPlace().values()];
  }

  get names(): Set<string> {
    this.functionNames ??= new Set(this.sections.map(({ name }) => name));
    return this.functionNames;
  }

  sectionOf(id: string, role: Section["role"]): Section | undefined {
    return this.byPlace().get(`${role} ${id}`);
  }

  private byPlace(): Map<string, Section> {
    if (this.compiled) return this.compiled;
    const { coa } = this.playbook;
    const blocks = blocksOf(this.playbook).map((block) => [
      block.id,
      { ...block, customCode: this.isWanted(block) ? undefined : " ", joinCustomCode: undefined },
    ]);
    const data = { ...coa.data, customCode: undefined, nodes: Object.fromEntries(blocks) };
    const { dialect, keyOrder = keyOrderInCode(this.playbook) } = this.state;
    const { sections } = compile({ ...this.playbook, coa: { ...coa, data } }, { dialect, keyOrder });
    this.compiled = new Map(
      sections.flatMap(({ block, ...section }) =>
        block ? [[`${section.role} ${block.id}`, { ...section, block: coa.data.nodes[block.id] }]] : [],
      ),
    );
    return this.compiled;
  }
}

/** Without the saved Python, the functions that were taken over still show their own order. */
function keyOrderInCode(playbook: Playbook): KeyOrder {
  const functions = blocksOf(playbook).map(({ customCode }) => `\n${customCode ?? ""}`);
  return savedKeyOrder(playbook, playbook.coa.data.customCode || functions.join(""));
}

export interface TakenOver {
  block: Block;
  role: FunctionRole;
  name: string;
  /** What runs. Empty where a whole file lacks the function. */
  text: string;
  /** What the canvas shows. */
  drawn: string;
}

/** By the layout alone, for speed. */
export function functionsIn(python: string): Map<string, string> {
  return new Map(splitAtFunctions(`\n${python}`, () => true).map(({ name, text }) => [name, text]));
}

export function takenOverIn(playbook: Playbook, state: Partial<EditorState>): TakenOver[] {
  if (!hasTakenOverCode(playbook)) return [];
  const file = playbook.coa.data.customCode;
  const functions = file ? functionsIn(file) : undefined;
  const canvas = new Canvas(playbook, state, ({ customCode }) => file || customCode);
  return canvas.sections.flatMap(({ block, role, name, text: drawn }) => {
    const own = role === "block" ? block?.customCode : role === "join" && block?.joinCustomCode;
    const text = functions ? (functions.get(name) ?? "") : own || undefined;
    return block && text !== undefined ? { block, role: role as FunctionRole, name, text, drawn } : [];
  });
}

/** A generated function without the custom code between its markers, and that code with the markers. */
export function withoutUserCode(drawn: string, standIn = ""): [rest: string, marked: string] {
  const [from, end] = [drawn.indexOf(USER_CODE_START), drawn.lastIndexOf(USER_CODE_END)];
  if (from < 0 || end < from) return [drawn, ""];
  const to = end + USER_CODE_END.length;
  return [drawn.slice(0, from) + standIn + drawn.slice(to), drawn.slice(from, to)];
}
