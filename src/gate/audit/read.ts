import { createReadStream, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { createInterface } from "node:readline";
import { errorCode } from "../../platform/errors.ts";
import type { Entry } from "./audit.ts";
import { type AuditFile, BEFORE_FIRST, type ChainLink, linkOf } from "./file.ts";

export interface Verification {
  status: "intact" | "broken";
  records: number;
  /** Keep a copy elsewhere: it vouches for every record up to it. */
  head: ChainLink;
  problems: string[];
}

const MAX_PROBLEMS = 20;
const RECORD_END = /"hash":"\w*"\}$/;

/** Oldest first, through the rotated files, one line in memory at a time. */
async function* auditLines(log: AuditFile): AsyncGenerator<{ place: string; text: string }> {
  // The current file is opened first, so that a rotation can neither take it away nor put a later one in its place.
  const current = await open(log.path).catch((error) =>
    errorCode(error) === "ENOENT" ? undefined : Promise.reject(error),
  );
  try {
    const opened = await current?.stat({ bigint: true });
    for (const file of log.rotatedFiles()) {
      yield* linesOf(file, createReadStream(file));
      if (statSync(file, { bigint: true }).ino === opened?.ino) return;
    }
    if (current) yield* linesOf(log.path, current.createReadStream({ autoClose: false }));
  } finally {
    await current?.close();
  }
}

async function* linesOf(file: string, input: NodeJS.ReadableStream) {
  let line = 0;
  for await (const text of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
    line += 1;
    if (text.trim() !== "") yield { place: `${file}:${line}`, text: text.trim() };
  }
}

/** The last `limit` records that have these fields and, if one is given, this caller. */
export async function latestRecords(log: AuditFile, limit: number, fields: object, caller?: string) {
  let records: (Entry & { seq: number; time: string; outcome?: string })[] = [];
  let damaged = 0;
  for await (const { text } of auditLines(log)) {
    if (!linkOf(text)) {
      damaged += 1;
      continue;
    }
    const record = JSON.parse(text);
    const isWanted = Object.entries(fields).every(([field, value]) => record[field] === value);
    if (isWanted && (!caller || Object.values(record.caller ?? {}).includes(caller))) records.push(record);
    if (records.length > 2 * limit) records = records.slice(-limit);
  }
  return { records: records.slice(-limit), damaged };
}

/** `from` is the first record to expect, where older files have been archived. */
export async function verifyAudit(log: AuditFile, from = 1): Promise<Verification> {
  const noted = log.head();
  const problems: string[] = [];
  const report = (problem: string) => problems.length < MAX_PROBLEMS && problems.push(problem);
  // The hash is unknown after a damaged line, and before the first line of an archived log.
  let last: { seq: number; hash?: string } = from === 1 ? BEFORE_FIRST : { seq: from - 1 };
  let records = 0;
  let unfinished: string | undefined;
  for await (const { place, text } of auditLines(log)) {
    if (unfinished) report(unfinished);
    unfinished = undefined;
    const link = linkOf(text);
    if (!link) {
      const problem = `${place}: the record was edited, or is not one.`;
      // A write that is under way, or was cut short, leaves part of a line after the last noted record.
      if (last.seq >= noted.seq && !RECORD_END.test(text)) unfinished = problem;
      else {
        report(problem);
        last = { seq: last.seq + 1 };
      }
      continue;
    }
    if (link.seq < from && records === 0) continue;
    if (link.seq !== last.seq + 1)
      report(`${place}: record ${link.seq} stands where ${last.seq + 1} should; records were removed or reordered.`);
    else if ((last.hash ?? link.prev) !== link.prev) report(`${place}: the record before this one was replaced.`);
    else if (link.seq === noted.seq && link.hash !== noted.hash) report(`${place}: the record was replaced.`);
    records += 1;
    last = link;
  }
  if (last.seq < noted.seq) report(`${log.path}: ends at record ${last.seq}, but ${noted.seq} were written.`);
  return {
    status: problems.length > 0 ? "broken" : "intact",
    records,
    head: { seq: last.seq, hash: last.hash ?? "" },
    problems,
  };
}
