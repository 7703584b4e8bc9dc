// Preloaded into a process: its clock starts at CLOCK, so that stored tokens and approvals have not yet expired.
const shift = Date.parse(process.env.CLOCK) - Date.now();
const { now } = Date;
globalThis.Date = class extends Date {
  constructor(...given) {
    super(...(given.length > 0 ? given : [now() + shift]));
  }

  static now() {
    return now() + shift;
  }
};
