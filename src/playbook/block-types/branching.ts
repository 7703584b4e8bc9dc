import { record } from "../checks.ts";
import { conditions, describeCondition } from "../conditions.ts";
import { common } from "./common.ts";
import { blockType, visitConditions } from "./descriptor.ts";

const shape = record({ ...common, conditions });

const branching = (noun: string, width: number) =>
  blockType({
    shape,
    width,
    hasUserCode: false,
    noun: () => noun,
    describe: ({ conditions }) => (conditions ?? []).map(describeCondition).join("; "),
    callsBack: () => false,
    // A filter's matches are read by a prefix to their source's datapath.
    publishes: () => [],
    visitSlots: ({ conditions }, visit) => visitConditions(conditions, ["conditions"], "condition", visit),
  });

export const filter = branching("a filter block", 120);
export const decision = branching("a decision block", 80);
