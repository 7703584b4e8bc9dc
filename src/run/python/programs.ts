// The programs that the confined process has been sent, and the bytecode of whatever it has compiled twice.
import type { SentProgram } from "../messages.ts";
import type { Code } from "../program.ts";
import type { Pipe } from "./pipe.ts";

export class Programs {
  private readonly codes = new Map<number, Code>();
  private readonly ids = new Map<Code, number>();
  private readonly callees = new Map<string, Code | undefined>();

  constructor(private readonly pipe: Pipe) {}

  receive({ id, code }: SentProgram): Code {
    if (code) {
      this.codes.set(id, code);
      this.ids.set(code, id);
    }
    return this.codes.get(id) as Code;
  }

  idOf(code: Code): number {
    return this.ids.get(code) as number;
  }

  callee(from: Code, kind: Code["kind"], reference: string): Code | undefined {
    const caller = this.idOf(from);
    const key = `${caller} ${kind} ${reference}`;
    if (!this.callees.has(key)) {
      const sent = this.pipe.ask({ callee: { caller, kind, reference } }) as SentProgram | undefined;
      // The reply may name a program whose code came with a job that is still waiting.
      for (const { program } of this.pipe.jobs) this.receive(program);
      this.callees.set(key, sent && this.receive(sent));
    }
    return this.callees.get(key);
  }
}

export interface Source {
  file: string;
  python: string;
}

const MAX_KEPT_BYTES = 64 * 2 ** 20;

export class Bytecode {
  private readonly kept = new Map<string, { python: string; bytecode?: Uint8Array; wanted: number }>();
  private bytes = 0;
  /** To be compiled before the next run. */
  readonly due: Source[] = [];

  of({ file, python }: Source): Uint8Array | undefined {
    const key = `${file} ${python.length}`;
    let entry = this.kept.get(key);
    if (entry?.python !== python) {
      this.bytes += python.length;
      if (this.bytes > MAX_KEPT_BYTES) this.forget();
      entry = { python, wanted: 0 };
      this.kept.set(key, entry);
    }
    entry.wanted += 1;
    if (entry.wanted === 2) this.due.push({ file, python });
    return entry.bytecode;
  }

  /** For code that is sure to be wanted again. */
  expect(source: Source): void {
    this.of(source);
    this.of(source);
  }

  keep({ file, python }: Source, bytecode: Uint8Array): void {
    const entry = this.kept.get(`${file} ${python.length}`);
    if (entry?.python === python) entry.bytecode = bytecode;
  }

  private forget(): void {
    this.kept.clear();
    this.bytes = 0;
  }
}
