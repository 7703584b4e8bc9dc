import { record } from "../checks.ts";
import { common } from "./common.ts";
import { blockType } from "./descriptor.ts";

const shape = record(common);

const terminal = (noun: string, hasUserCode: boolean) =>
  blockType({
    shape,
    width: 200,
    hasUserCode,
    noun: () => noun,
    callsBack: () => false,
    publishes: () => [],
  });

export const start = terminal("a start block", false);
export const end = terminal("an end block", true);
