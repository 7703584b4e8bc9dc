import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { isoOf, isoTime, shifted } from "../../platform/time.ts";
import { integer, TOOLSET, text } from "./tool.ts";
import { recordText } from "./views.ts";

const amount = integer.default(0).describe("How many.");

export const TIME_TOOLS = [
  defineOperation({
    ...TOOLSET,
    name: "get_timestamp_range",
    description:
      "Give a time and another at some distance from it, in ISO 8601. For the past, offset_time is the start.",
    effect: "compute",
    input: z.object({
      reference_time: text.optional().describe("ISO 8601 with a zone. By default, now."),
      years: amount,
      months: amount,
      weeks: amount,
      days: amount,
      hours: amount,
      minutes: amount,
      seconds: amount,
      direction: z.enum(["past", "future"]).default("past").describe("Which way."),
    }),
    command: { words: "s1 time range", examples: ["--days 7"] },
    run: async ({ reference_time = isoOf(new Date()), direction, ...span }) => ({
      current_time: reference_time,
      offset_time: shifted(reference_time, span, direction === "past" ? -1 : 1),
    }),
    text: recordText,
  }),
  defineOperation({
    ...TOOLSET,
    name: "iso_to_unix_timestamp",
    description: "Turn an ISO 8601 time into epoch milliseconds. A time with no zone is UTC.",
    effect: "compute",
    input: z.object({ iso_datetime: text }),
    command: { words: "s1 time epoch", positionals: ["iso_datetime"], examples: ["2026-03-01T09:30:00+01:00"] },
    run: async ({ iso_datetime }) => isoTime(iso_datetime, "iso_datetime"),
    text: String,
  }),
];
