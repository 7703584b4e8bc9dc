// How far a run can be believed, and why a block read nothing in it.
import { isDeepStrictEqual } from "node:util";
import type { Exception, Reading } from "../../run/result.ts";
import { parseRunDatapath } from "../../run/soar/classic-datapath.ts";
import { isNone } from "../../run/soar/values.ts";
import type { BlockEvent, Trial } from "../generate/scenarios/trial.ts";
import type { BadDay } from "./fault.ts";

export const textOf = ({ type, message }: Exception) => `${type}: ${message}`;

export const lacksValue = ({ values, count }: Reading) => count === 0 || values.some(isNone);

const producerOf = (datapath: string) => parseRunDatapath(datapath)?.block;

export function eventsBefore(trial: Trial, event: BlockEvent): BlockEvent[] {
  return trial.all.slice(0, trial.all.indexOf(event));
}

/**
 * A mock answers the same whatever it is asked. If the mishap changed the question, and a condition then tested the
 * answer, a real run might have gone another way.
 */
export function restsOnStaleMock({ trial, usual, path }: BadDay, event: BlockEvent): boolean {
  const stale = new Set<string | undefined>();
  return eventsBefore(trial, event).some((one) => {
    const isMocked = (one.event === "action" || one.event === "call") && !trial.isReal(["mocks", one.block]);
    const asked = isMocked && one.block !== path[1] && usual.all.find(isLike(one));
    if (asked && !isDeepStrictEqual(asked, one)) stale.add(one.block);
    if (one.event !== "condition") return false;
    const sides = one.comparisons.flatMap(({ left, right }) => [left, right]);
    return sides.some((side) => side && "datapath" in side && stale.has(producerOf(side.datapath)));
  });
}

export const isLike = (event: BlockEvent) => (other: BlockEvent) =>
  other.block === event.block && other.event === event.event;

/** The block that a reading names, if it gave nothing because this run passed that block by. */
export function skippedProducer(trial: Trial, reading: Reading, blocks: object): string | undefined {
  const producer = producerOf(reading.datapath);
  const isSkipped = producer && Object.hasOwn(blocks, producer) && !trial.run.blocks.includes(producer);
  return isSkipped && lacksValue(reading) ? producer : undefined;
}

/** Whether something before the event was answered with nothing only because we had no better answer. */
export function followsMadeUpRequest(trial: Trial, event: BlockEvent): boolean {
  return eventsBefore(trial, event).some((one) => one.event === "request" && one.origin === "made-up");
}
