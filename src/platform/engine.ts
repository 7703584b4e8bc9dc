const MANY_FILES = 50;

/** A run over many files ends before V8's optimising compiler pays for the core that it keeps busy, so it is held back. */
export async function tuneForBatch(size: number): Promise<void> {
  if (size <= MANY_FILES) return;
  const { setFlagsFromString } = await import("node:v8");
  setFlagsFromString("--no-turbo-inlining");
  // Later versions of V8 do not know this flag.
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=500000");
}
