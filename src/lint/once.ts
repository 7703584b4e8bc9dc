/** Remembers what several rules work out from the same thing, for as long as that thing lives. */
export function once<Input extends object, Output>(work: (input: Input) => Output): (input: Input) => Output {
  const known = new WeakMap<Input, Output>();
  return (input) => {
    if (!known.has(input)) known.set(input, work(input));
    return known.get(input) as Output;
  };
}
