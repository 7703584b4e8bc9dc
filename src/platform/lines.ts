/** The lines of a text, counted from 1. It is indexed only as far as it is asked about, and only once. */
export class Lines {
  private readonly starts = [0];

  constructor(private readonly text: string) {}

  numberAt(offset: number): number {
    while ((this.starts.at(-1) as number) <= offset) this.advance();
    let [low, high] = [0, this.starts.length - 1];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.starts[middle] as number) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  textOf(line: number): string {
    while (this.starts.length <= line) this.advance();
    return this.text.slice(this.starts[line - 1], this.starts[line]);
  }

  private advance(): void {
    this.starts.push(this.text.indexOf("\n", this.starts.at(-1)) + 1 || this.text.length + 1);
  }
}
