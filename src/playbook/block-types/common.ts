// The fields that every block's `data` may have.
import { amount, type Checked, flag, maybe, record, string, text, texts } from "../checks.ts";
import { conditions } from "../conditions.ts";

const loop = record({
  enabled: flag,
  conditions,
  exitConditionEnabled: flag,
  exitLoopAfter: amount,
  exitAfterValue: amount,
  exitAfterUnit: text,
  pauseValue: amount,
  pauseUnit: text,
});

const advanced = record({
  customName: text,
  description: text,
  note: text,
  scope: text,
  notRequiredJoins: texts,
  delayTime: amount,
  reviewer: text,
  case_sensitive: flag,
  delimiter: text,
  delimiter_enabled: flag,
  drop_none: flag,
  separator: text,
  refreshNotableData: flag,
});

export const common = { functionName: string, advanced: maybe(advanced), loop: maybe(loop) };

export type Loop = Checked<typeof loop>;
