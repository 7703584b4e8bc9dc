/** Each with its number. Windows never sends SIGTERM, but SIGHUP when its console closes and SIGBREAK for Ctrl+Break. */
const STOPS = { SIGHUP: 1, SIGINT: 2, SIGTERM: 15, SIGBREAK: 21 };

/** `stop` gets the exit code that a shell would report. The same signal again ends the process at once. */
export function whenAskedToStop(stop: (exitCode: number) => void): void {
  for (const [signal, number] of Object.entries(STOPS)) process.once(signal, () => stop(128 + number));
}
