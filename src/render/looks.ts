// How each type of block is drawn.
import { type BlockType, isKnownType } from "../playbook/block-types/index.ts";
import { COLOURS } from "./palette.ts";

interface Look {
  /** By default, the type as it is stored. */
  caption?: string;
  colour?: string;
  /** The shape of its node in Mermaid. */
  brackets?: [open: string, close: string];
  /** What it does takes too many words for a Mermaid node, which names its type instead. */
  hasLongDetail?: true;
}

const { blue, purple, teal, pink, orange } = COLOURS;

const LOOKS: Record<BlockType, Look> = {
  start: { brackets: ["([", "])"] },
  end: { brackets: ["([", "])"] },
  action: { colour: blue },
  enterpriseSecurity: { caption: "enterprise security", colour: blue },
  missionControl: { caption: "mission control", colour: blue },
  decision: { colour: purple, brackets: ["{{", "}}"], hasLongDetail: true },
  filter: { colour: purple, brackets: ["[/", "/]"], hasLongDetail: true },
  prompt: { colour: pink },
  playbook: { colour: orange, brackets: ["[[", "]]"] },
  code: { colour: teal, hasLongDetail: true },
  format: { hasLongDetail: true },
  utility: { colour: teal },
};

export function lookOf(type: string): Look {
  return isKnownType(type) ? LOOKS[type] : {};
}
