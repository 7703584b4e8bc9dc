import type { BlockType } from "../../playbook/block-types/index.ts";
import { callsCustomFunction } from "../../playbook/blocks.ts";
import type { Block } from "../../playbook/schema.ts";
import type { Emitter } from "../context.ts";
import { emitAction } from "./action.ts";
import { emitCode } from "./code.ts";
import { emitCustomFunction } from "./custom-function.ts";
import { emitDecision } from "./decision.ts";
import { emitEnd } from "./end.ts";
import { emitFilter } from "./filter.ts";
import { emitFormat } from "./format.ts";
import { emitPlatformApi } from "./platform-api.ts";
import { emitPlaybook } from "./playbook.ts";
import { emitPrompt } from "./prompt.ts";
import { emitStart } from "./start.ts";

export const EMITTERS: { [Type in BlockType]: Emitter<Block<Type>> } = {
  start: emitStart,
  end: emitEnd,
  action: emitAction,
  enterpriseSecurity: emitAction,
  missionControl: emitAction,
  utility: (block, context) => (callsCustomFunction(block) ? emitCustomFunction : emitPlatformApi)(block, context),
  code: emitCode,
  format: emitFormat,
  filter: emitFilter,
  decision: emitDecision,
  prompt: emitPrompt,
  playbook: emitPlaybook,
};
