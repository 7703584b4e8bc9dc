import { spawnSync } from "node:child_process";
import { readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { FileLock } from "../../src/platform/lock.ts";
import { Scratch } from "../support/cli.ts";

const newFolder = () => new Scratch().path("lock");

test("holders in one process take turns, even when their work waits", async () => {
  const folder = newFolder();
  const shared = new FileLock(folder);
  const locks = Array.from({ length: 20 }, (_, at) => (at % 2 ? shared : new FileLock(folder)));
  await Promise.all(
    locks.map((lock) =>
      lock.hold(async (turn) => {
        const count = Number(turn.note);
        await sleep(2);
        turn.note = String(count + 1);
      }),
    ),
  );
  expect(shared.peek()).toBe("20");
});

test("work that fails frees the lock, and its next turn trusts nothing", async () => {
  const lock = new FileLock(newFolder());
  await lock.hold((turn) => Object.assign(turn, { note: "kept" }));
  expect(await lock.hold((turn) => turn)).toEqual({ note: "kept", isOwn: true });
  await expect(lock.hold(() => Promise.reject(new Error("failed")))).rejects.toThrow("failed");
  expect(await lock.hold((turn) => turn)).toEqual({ note: "kept", isOwn: false });
});

test("a lock is taken at once from a process that has died, with its note", async () => {
  const folder = newFolder();
  const lock = new FileLock(folder);
  const [machine] = await lock.hold(() => readdirSync(folder)[0].split("-"));
  const { pid } = spawnSync(process.execPath, ["-e", "0"]);
  renameSync(join(folder, "free~"), join(folder, `${machine}-${pid}-1~left`));
  let note: string | undefined;
  const turn = lock.hold((turn) => {
    note = turn.note;
  });
  expect(note).toBe("left");
  await turn;
});

test("a slow holder keeps the lock, and whoever waits gives up with a message", async () => {
  vi.useFakeTimers({ toFake: ["Date", "setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const folder = newFolder();
  await new FileLock(folder).hold(async () => {
    const other = new FileLock(folder).hold(() => "taken").catch((error) => error.message);
    for (let seconds = 0; seconds < 16; seconds += 1) {
      vi.advanceTimersByTime(1000);
      await sleep(25);
    }
    expect(await other).toContain("the lock cannot be taken");
  });
});
