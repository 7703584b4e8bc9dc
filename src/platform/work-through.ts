// A long list of work: it shows progress, lets the event loop turn, and may be shared with a second thread.

/** One thread's part in a list that two threads work through. */
export interface Turns<Result> {
  /** The index of the next item that neither thread has taken. */
  take(): number;
  /** Given what this thread has done, gives what the other has. */
  exchange(done: Map<number, Result>): Promise<Map<number, Result>>;
}

export interface Pace {
  progress?(done: number, total: number): void;
  /** `names` let the other thread make sure that it has the same list. Undefined if there is no thread to be had. */
  share?<Result>(names: string[]): Promise<Turns<Result> | undefined>;
}

const ITEMS_PER_TURN = 100;
/** A second thread takes as long to warm up as this many playbooks take to check. */
const WORTH_SHARING = 300;

/** The results, in the order of the items. Give `share` only if the work changes nothing and its results are plain data. */
export async function workThrough<Item, Result>(
  items: Item[],
  nameOf: (item: Item) => string,
  work: (item: Item) => Promise<Result>,
  { progress, share }: Pace,
): Promise<Result[]> {
  const turns = items.length >= WORTH_SHARING ? await share?.<Result>(items.map(nameOf)) : undefined;
  const done = new Map<number, Result>();
  const take = () => turns?.take() ?? done.size;
  for (let at = take(); at < items.length; at = take()) {
    done.set(at, await work(items[at] as Item));
    if (done.size % ITEMS_PER_TURN > 0) continue;
    progress?.(at + 1, items.length);
    // Callbacks that a library has queued keep its buffers alive until they have run.
    await new Promise(setImmediate);
  }
  for (const [at, result] of (await turns?.exchange(done)) ?? []) done.set(at, result);
  const results: Result[] = [];
  // The other thread may have left some to this one.
  for (const [at, item] of items.entries()) results.push(done.has(at) ? (done.get(at) as Result) : await work(item));
  return results;
}
