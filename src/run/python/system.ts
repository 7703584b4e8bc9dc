// All that the interpreter can do beyond computing. WebAssembly reaches nothing but its imports, so they are the wall:
// those named here work on files in memory, a simulated clock and seeded random numbers, and every other one ends the run.
import { mebibytes } from "../../platform/limits.ts";
import { RUN_LIMITS } from "../limits.ts";
import { CannotRun, mayNot } from "../soar/stops.ts";

/** What a run provides in place of an operating system. */
export interface Host {
  /** Answers a question that Python wrote to the channel. */
  answer(question: Buffer): Uint8Array | undefined;
  print(text: string): void;
  now(): number;
  random(): number;
}

type Import = (...args: number[]) => unknown;
export type Imports = Record<string, Import>;
export type Memory = { buffer: ArrayBuffer };
export type Table = { get(pointer: number): Import };

const words = (text: string) => text.split(/\s+/);

const HARMLESS =
  words(`environ_sizes_get environ_get clock_res_get _tzset_js _timegm_js _mktime_js _localtime_js _gmtime_js
  _emscripten_get_progname emscripten_get_heap_max __syscall_faccessat __syscall_fstat64 __syscall_stat64 __syscall_lstat64
  __syscall_newfstatat __syscall_getcwd __syscall_getdents64 __syscall_readlinkat __syscall_statfs64 __syscall_fstatfs64
  __syscall_ioctl __syscall_fadvise64 __syscall_fdatasync fd_fdstat_get fd_pread fd_seek fd_sync`);

const CHANGING_FILES = words(`__syscall_chdir __syscall_fchdir __syscall_chmod __syscall_fchmod __syscall_fchmodat2
  __syscall_dup __syscall_dup3 __syscall_mkdirat __syscall_rmdir __syscall_unlinkat __syscall_renameat __syscall_symlinkat
  __syscall_utimensat __syscall_truncate64 __syscall_ftruncate64 fd_pwrite`);

/** pyodide calls these as it starts. They would set up its bridge to JavaScript. */
const IGNORED = words(`_PyEM_InitTrampoline_js _PyEM_GetCountArgsPtr _Py_CheckEmscriptenSignals_Helper
  _Py_emscripten_runtime __hiwire_deduplicate_new`);

const REFUSALS: [imports: RegExp, what: string][] = [
  [
    /sock|accept|bind|connect|listen|peer|recv|send|addrinfo|nameinfo|lookup_name|getproto/,
    "use the network. Use `requests`, which `http` mocks answer",
  ],
  [/system|pipe/, "start a program"],
  [/^ffi_|dlopen|dlsym/, "call native code"],
  [/exit|abort/, "end its process"],
  [/itimer|mmap|sighandler/, "use the operating system"],
];

/** Libraries try these as they load, and cope if they fail. */
const ABSENT = words(`__syscall_poll __syscall__newselect __syscall_fchownat __syscall_fchown32 __syscall_mknodat
  __syscall_fallocate`);

const NOTHING = Buffer.alloc(0);
const ENOSYS = 52;
const CHANNEL = 1000;
const STANDARD_STREAMS = 3;
const WRITING_FLAGS = 0o3103;
const F_GETFD = 1;
const F_SETFD = 2;

export class System {
  /** The files in memory are no longer as they were, so this interpreter cannot serve another run. */
  isSpoilt = false;
  private answer: Uint8Array = NOTHING;
  private whole: Buffer = NOTHING;

  constructor(
    private readonly memory: Memory,
    public host: Host,
  ) {}

  /** Replaces Emscripten's imports, in place, since its loader keeps the object. */
  confine(imports: Imports, table: Table): void {
    const allowed = this.allowed({ ...imports }, table);
    for (const [name, original] of Object.entries(imports)) {
      if (typeof original !== "function") continue;
      const replacement = allowed[name] ?? (() => refuse(name));
      // Emscripten marks its functions with their signatures.
      if (replacement !== original) imports[name] = Object.assign(replacement, original);
    }
  }

  private allowed(real: Imports, table: Table): Imports {
    const pass = (name: string, args: number[]) => real[name]?.(...args);
    const spoiling = (name: string, changes: (args: number[]) => boolean = () => true): Import => {
      return (...args) => {
        this.isSpoilt ||= changes(args);
        return pass(name, args);
      };
    };
    const [writeFile, functions] = [spoiling("fd_write"), [] as Import[]];
    return {
      ...Object.fromEntries(HARMLESS.map((name) => [name, real[name] as Import])),
      ...Object.fromEntries(CHANGING_FILES.map((name) => [name, spoiling(name)])),
      ...Object.fromEntries(IGNORED.map((name) => [name, () => 0])),
      ...Object.fromEntries(ABSENT.map((name) => [name, () => -ENOSYS])),
      __syscall_openat: spoiling("__syscall_openat", ([, , flags = 0]) => (flags & WRITING_FLAGS) !== 0),
      __syscall_fcntl64: spoiling("__syscall_fcntl64", ([, command]) => command !== F_GETFD && command !== F_SETFD),
      fd_close: spoiling("fd_close", ([fd = 0]) => fd < STANDARD_STREAMS),
      fd_write: (fd, vectors, count, done) =>
        fd === CHANNEL || fd < STANDARD_STREAMS
          ? this.write(fd, vectors, count, done)
          : writeFile(fd, vectors, count, done),
      fd_read: (fd, vectors, count, done) =>
        fd === CHANNEL ? this.readAnswer(vectors, done) : pass("fd_read", [fd, vectors, count, done]),
      emscripten_date_now: () => this.host.now(),
      emscripten_get_now: () => this.host.now(),
      clock_time_get: (_clock, _precision, result) => {
        this.bytes.writeBigInt64LE(BigInt(Math.round(this.host.now() * 1000)) * 1000n, result);
        return 0;
      },
      random_get: (start, length) => {
        const bytes = this.bytes.subarray(start, start + length);
        for (let at = 0; at < bytes.length; at += 1) bytes[at] = this.host.random() * 256;
        return 0;
      },
      emscripten_resize_heap: (size) => {
        if (size >>> 0 > RUN_LIMITS.memoryBytes) throw outOfMemory();
        return pass("emscripten_resize_heap", [size]);
      },
      // Every call of a C function from Python comes through here, and looking it up in the table is slow.
      _PyEM_TrampolineCall_JS: (pointer, a, b, c) => {
        functions[pointer] ??= table.get(pointer);
        return functions[pointer](a, b, c);
      },
    };
  }

  /** All of the memory. A view is emptied when the memory grows. */
  get bytes(): Buffer {
    if (this.whole.length === 0) this.whole = Buffer.from(this.memory.buffer);
    return this.whole;
  }

  private bytesAt(vector: number): Buffer {
    const start = this.bytes.readUInt32LE(vector);
    return this.bytes.subarray(start, start + this.bytes.readUInt32LE(vector + 4));
  }

  private write(fd: number, vectors: number, count: number, done: number): number {
    if (fd === CHANNEL) {
      this.answer = this.host.answer(this.bytesAt(vectors)) ?? NOTHING;
      return this.report(done, this.answer.length);
    }
    const bytes = Buffer.concat(Array.from({ length: count }, (_, at) => this.bytesAt(vectors + 8 * at)));
    this.host.print(bytes.toString());
    return this.report(done, bytes.length);
  }

  private readAnswer(vector: number, done: number): number {
    const target = this.bytesAt(vector);
    const answer = this.answer.subarray(0, target.length);
    target.set(answer);
    this.answer = NOTHING;
    return this.report(done, answer.length);
  }

  private report(pointer: number, size: number): number {
    this.bytes.writeUInt32LE(size, pointer);
    return 0;
  }
}

function refuse(name: string): never {
  throw mayNot(REFUSALS.find(([imports]) => imports.test(name))?.[1] ?? "reach JavaScript");
}

export function outOfMemory(): CannotRun {
  return new CannotRun(`The run passed the memory limit of ${mebibytes(RUN_LIMITS.memoryBytes)}.`);
}
