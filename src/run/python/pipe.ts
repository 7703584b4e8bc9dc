// The confined process's end of the conversation. It blocks, since Python waits in the middle of a call for an answer.
import { readSync, writeSync } from "node:fs";
import { mebibytes } from "../../platform/limits.ts";
import { RUN_LIMITS } from "../limits.ts";
import type { FromProcess, Job, Question, ToProcess } from "../messages.ts";
import { notRun } from "../result.ts";
import { CannotRun } from "../soar/stops.ts";

const NEWLINE = 10;

export class Pipe {
  private unread = Buffer.alloc(0);
  /** Jobs that have been read and not started. */
  readonly jobs: Job[] = [];

  send(message: FromProcess): void {
    const bytes = Buffer.from(`${lineOf(message)}\n`);
    for (let sent = 0; sent < bytes.length; ) sent += writeSync(1, bytes, sent);
  }

  /** The next job, which stays in `jobs`. */
  awaitJob(): Job {
    this.jobs[0] ??= (this.receive() as { job: Job }).job;
    return this.jobs[0];
  }

  /** The next job, if it can be had without waiting. */
  jobAtHand(): Job | undefined {
    return this.jobs.length > 0 || this.unread.includes(NEWLINE) ? this.awaitJob() : undefined;
  }

  ask(question: Question): unknown {
    this.send(question);
    for (;;) {
      const message = this.receive();
      if ("job" in message) this.jobs.push(message.job);
      else if ("refusal" in message) throw new CannotRun(message.refusal);
      else if ("reply" in message) return message.reply ?? undefined;
    }
  }

  /** Ends the process when the runner has gone. */
  receive(): ToProcess {
    const parts: Buffer[] = [];
    while (!this.unread.includes(NEWLINE)) {
      parts.push(this.unread);
      const chunk = Buffer.allocUnsafe(65_536);
      const size = readSync(0, chunk);
      if (size === 0) process.exit();
      this.unread = chunk.subarray(0, size);
    }
    const end = this.unread.indexOf(NEWLINE);
    parts.push(this.unread.subarray(0, end));
    this.unread = this.unread.subarray(end + 1);
    return JSON.parse(Buffer.concat(parts).toString());
  }
}

/** A trace can repeat one large value any number of times, so a result has a limit of its own. */
function lineOf(message: FromProcess): string {
  if (!("result" in message)) return JSON.stringify(message);
  try {
    const line = JSON.stringify(message);
    if (line.length <= RUN_LIMITS.outputBytes) return line;
  } catch {
    // It is longer than a string can be, or nests too deeply.
  }
  const why = `The run passed the output limit of ${mebibytes(RUN_LIMITS.outputBytes)}.`;
  return JSON.stringify({ ...message, result: notRun(why) });
}
