/**
 * Remembers what several rules work out from the playbook in hand. Only the last is kept: a WeakMap would carry every
 * playbook into the old heap before letting go of it.
 */
export function once<Input extends object, Output>(work: (input: Input) => Output): (input: Input) => Output {
  let last: { input: Input; output: Output } | undefined;
  return (input) => {
    if (last?.input !== input) last = { input, output: work(input) };
    return last.output;
  };
}
