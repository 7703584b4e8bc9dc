/** A run over many files ends before V8's inlining compiler pays for the core that it keeps busy. */
export async function tuneForBatch(): Promise<void> {
  const { setFlagsFromString } = await import("node:v8");
  setFlagsFromString("--no-turbo-inlining");
}
