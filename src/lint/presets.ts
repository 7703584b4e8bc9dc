// Rules do not choose their own severity; a preset does.
import type { RuleSet } from "./rule.ts";
import { danglingEdge } from "./rules/dangling-edge.ts";
import { drift } from "./rules/drift.ts";
import { driftUnknown } from "./rules/drift-unknown.ts";
import { missingHalf } from "./rules/missing-half.ts";
import { unreachableBlock } from "./rules/unreachable-block.ts";
import { unsafeText } from "./rules/unsafe-text.ts";

export const RECOMMENDED: RuleSet = [
  [missingHalf, "error"],
  [drift, "error"],
  [driftUnknown, "warning"],
  [unsafeText, "error"],
  [danglingEdge, "error"],
  [unreachableBlock, "warning"],
];
