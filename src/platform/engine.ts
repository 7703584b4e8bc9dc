const MANY_FILES = 50;

/** A run over many files ends before V8's optimising compiler pays for the core that it keeps busy, so it is held back. */
export async function tuneForBatch(size = Number.POSITIVE_INFINITY): Promise<void> {
  if (size <= MANY_FILES) return;
  const { setFlagsFromString } = await import("node:v8");
  // Later versions of V8 do not know the budget flag.
  setFlagsFromString(process.versions.node.startsWith("20.") ? "--interrupt-budget=500000" : "--no-turbo-inlining");
}
