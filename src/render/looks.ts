// How each type of block is drawn.
import { type BlockType, isKnownType } from "../playbook/block-types/index.ts";

interface Look {
  /** By default, the type as it is stored. */
  caption?: string;
  colour?: string;
  /** The shape of its node in Mermaid. */
  brackets?: [open: string, close: string];
  /** What it does takes too many words for a Mermaid node, which names its type instead. */
  hasLongDetail?: true;
}

const [BLUE, PURPLE, TEAL] = ["#0969da", "#8250df", "#1b7c83"];

const LOOKS: Record<BlockType, Look> = {
  start: { brackets: ["([", "])"] },
  end: { brackets: ["([", "])"] },
  action: { colour: BLUE },
  enterpriseSecurity: { caption: "enterprise security", colour: BLUE },
  missionControl: { caption: "mission control", colour: BLUE },
  decision: { colour: PURPLE, brackets: ["{{", "}}"], hasLongDetail: true },
  filter: { colour: PURPLE, brackets: ["[/", "/]"], hasLongDetail: true },
  prompt: { colour: "#bf3989" },
  playbook: { colour: "#bc4c00", brackets: ["[[", "]]"] },
  code: { colour: TEAL, hasLongDetail: true },
  format: { hasLongDetail: true },
  utility: { colour: TEAL },
};

export function lookOf(type: string): Look {
  return isKnownType(type) ? LOOKS[type] : {};
}
