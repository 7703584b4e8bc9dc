// CPython from pyodide, started without pyodide's own loader, so that its bridge to JavaScript is never built.
// Its memory is put back as it was before each run, which is what keeps one run from affecting the next.
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { constants, createContext, Script } from "node:vm";
import { mebibytes } from "../../platform/limits.ts";
import { RUN_LIMITS } from "../limits.ts";
import { seededRandom } from "../soar/queue.ts";
import { CannotRun } from "../soar/stops.ts";
import { SHIM } from "./shim.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";
import { type Host, type Imports, System, type Table } from "./system.ts";

interface FileNode {
  contents?: { length: number } | null;
}

/** The little that is used of Emscripten's module. */
interface Emscripten {
  ENV: Record<string, string>;
  FS: {
    streams: unknown[];
    filesystems: { MEMFS: Record<"expandFileStorage" | "resizeFileStorage", (node: FileNode, size: number) => void> };
    mkdirTree(path: string): void;
    chdir(path: string): void;
    writeFile(path: string, content: Uint8Array | string, options: { canOwn: boolean }): void;
  };
  stringToNewUTF8(text: string): number;
}

type Exports = Record<
  | "Py_InitializeEx"
  | "PyRun_SimpleString"
  | "sbrk"
  | "emscripten_stack_get_current"
  | "_emscripten_stack_restore"
  | "emscripten_stack_get_end"
  | "emscripten_stack_get_base",
  (argument?: number) => number
>;

const PAGE = 65_536;
const INITIAL_BYTES = 32 * 2 ** 20;
/** Emscripten links every export that it is shown, and there are thousands. It needs these. */
const GLUE_EXPORTS = ["__wasm_call_ctors", "__wasm_apply_data_relocs", "malloc", "emscripten_builtin_memalign"];
const SHIM_FOLDER = "/lib/soar";
const PACKAGES_FOLDER = "/lib/python3.13/site-packages";
const FOLDERS = ["/tmp", "/vault", "/opt/phantom/vault/tmp", PACKAGES_FOLDER];
const ENVIRONMENT = {
  HOME: "/tmp",
  LANG: "C.UTF-8",
  PYTHONHASHSEED: "0",
  PYTHONDONTWRITEBYTECODE: "1",
  PYTHONHOME: "/",
  PYTHONPATH: SHIM_FOLDER,
};

/** pyodide's files, read and compiled once for all the interpreters of a process. */
export class Pyodide {
  /** A realm with no `process`, `require` or `fetch`, in which Emscripten takes itself to be in a bare shell. */
  readonly realm = createContext(constants.DONT_CONTEXTIFY, { codeGeneration: { strings: false } });
  readonly module: unknown;
  readonly library: Buffer;

  constructor(folder: string) {
    const script = `var read = () => {}, load = read, performance = { now: () => 0 };
      var crypto = { getRandomValues: (bytes) => bytes.forEach((_, at) => (bytes[at] = at * 151)) };
      Date.now = () => 0;
      // With this, pyodide would prepare for Python to await JavaScript.
      delete WebAssembly.Suspending;`;
    new Script(script).runInContext(this.realm);
    new Script(readFileSync(join(folder, "pyodide.asm.js"), "latin1")).runInContext(this.realm);
    this.module = new this.realm.WebAssembly.Module(readFileSync(join(folder, "pyodide.asm.wasm")));
    this.library = readFileSync(join(folder, "python_stdlib.zip"));
  }
}

export const NO_HOST: Host = { answer: () => undefined, print: () => {}, now: () => 0, random: seededRandom(0) };

export class Interpreter {
  private fileBytes = 0;
  private isRunning = false;
  private readonly openFiles: number;

  private constructor(
    private readonly emscripten: Emscripten,
    private readonly exports: Exports,
    private readonly system: System,
  ) {
    this.openFiles = this.countOpenFiles();
  }

  static async start({ realm, module, library }: Pyodide): Promise<Interpreter> {
    const memory = new realm.WebAssembly.Memory({
      initial: INITIAL_BYTES / PAGE,
      maximum: RUN_LIMITS.memoryBytes / PAGE,
    });
    const system = new System(memory, NO_HOST);
    let exports: unknown;
    const emscripten: Emscripten = await realm._createPyodideModule({
      API: { config: {}, runtimeEnv: { IN_SHELL: true } },
      wasmMemory: memory,
      noInitialRun: true,
      stdin: () => null,
      preRun: [({ ENV }: Emscripten) => Object.assign(ENV, ENVIRONMENT)],
      instantiateWasm(imports: { env: Imports }, receive: (instance: unknown, module: unknown) => void) {
        system.confine(imports.env, imports.env.__indirect_function_table as unknown as Table);
        const sentinel = { create_sentinel: () => null, is_sentinel: () => 0 };
        // Only graphics functions have their addresses taken, and making each callable is slow.
        const nowhere = new realm.WebAssembly.Global({ value: "i32", mutable: true });
        const addresses = new Proxy({}, { get: () => nowhere });
        const instance = new realm.WebAssembly.Instance(module, { ...imports, sentinel, "GOT.func": addresses });
        exports = instance.exports;
        receive({ exports: Object.fromEntries(GLUE_EXPORTS.map((name) => [name, instance.exports[name]])) }, module);
      },
    });
    const interpreter = new Interpreter(emscripten, exports as Exports, system);
    for (const folder of FOLDERS) emscripten.FS.mkdirTree(folder);
    interpreter.put("/lib/python313.zip", Buffer.from(library));
    for (const [path, text] of Object.entries(SHIM)) interpreter.put(`${SHIM_FOLDER}/${path}`, Buffer.from(text));
    emscripten.FS.chdir("/tmp");
    interpreter.limitFiles();
    return interpreter;
  }

  /** Takes files by their paths, in base64. */
  install(packages: Record<string, string>): this {
    for (const [path, content] of Object.entries(packages))
      this.put(`${PACKAGES_FOLDER}/${path}`, Buffer.from(content, "base64"));
    return this;
  }

  /** Starts Python from nothing, which takes seconds, and gives its memory once it is ready for a run. */
  boot(): Snapshot {
    let output = "";
    this.system.host = { ...NO_HOST, print: (text) => (output += text) };
    this.exports.Py_InitializeEx(0);
    if (!this.execute("import _code, _engine; _engine.prepare()"))
      throw new Error(`Python did not start: ${output.slice(-1000)}`);
    this.system.isSpoilt = false;
    return takeSnapshot(this.system.bytes, {
      dataEnd: this.exports.emscripten_stack_get_end(),
      heapStart: this.exports.emscripten_stack_get_base(),
      heapEnd: this.exports.sbrk(0),
    });
  }

  /** Runs a statement on the snapshot's memory. If it throws anything but `CannotRun`, the interpreter is spoilt. */
  run(statement: string, snapshot: Snapshot, host: Host): boolean {
    for (const { address, bytes } of snapshot) this.system.bytes.set(bytes, address);
    this.system.host = host;
    this.isRunning = true;
    const stack = this.exports.emscripten_stack_get_current();
    try {
      const succeeded = this.execute(statement);
      this.isRunning = false;
      return succeeded;
    } catch (error) {
      // The C functions that it cut short have left their frames on the stack.
      this.exports._emscripten_stack_restore(stack);
      this.isRunning = !(error instanceof CannotRun);
      throw error;
    }
  }

  /** Whether a run has left something that putting the memory back does not undo. */
  get isSpoilt(): boolean {
    const hasGrown = this.system.bytes.length > 8 * INITIAL_BYTES;
    return this.isRunning || this.system.isSpoilt || hasGrown || this.countOpenFiles() !== this.openFiles;
  }

  writeFile(path: string, content: Uint8Array): void {
    this.system.isSpoilt = true;
    this.spend(content.length);
    this.put(path, Uint8Array.from(content));
  }

  private execute(statement: string): boolean {
    return this.exports.PyRun_SimpleString(this.emscripten.stringToNewUTF8(statement)) === 0;
  }

  private put(path: string, content: Uint8Array): void {
    this.emscripten.FS.mkdirTree(posix.dirname(path));
    this.emscripten.FS.writeFile(path, content, { canOwn: true });
  }

  private countOpenFiles(): number {
    return this.emscripten.FS.streams.filter(Boolean).length;
  }

  /** Files are kept outside the interpreter's memory, so they need a limit of their own. */
  private limitFiles(): void {
    const { MEMFS } = this.emscripten.FS.filesystems;
    for (const name of ["expandFileStorage", "resizeFileStorage"] as const) {
      const grow = MEMFS[name];
      MEMFS[name] = (node, size) => {
        const before = node.contents?.length ?? 0;
        if (size - before > RUN_LIMITS.fileBytes) this.spend(size);
        grow(node, size);
        this.spend(Math.max(0, (node.contents?.length ?? 0) - before));
      };
    }
  }

  private spend(bytes: number): void {
    this.fileBytes += bytes;
    if (this.fileBytes > RUN_LIMITS.fileBytes)
      throw new CannotRun(
        `The run passed the limit of ${mebibytes(RUN_LIMITS.fileBytes)} for the files that it writes.`,
      );
  }
}
