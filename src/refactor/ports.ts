// Renames an input or output of a playbook or custom function, in one playbook: the one that has it, or a caller.
import { Canvas } from "../analysis/taken-over.ts";
import { compileLikeSaved } from "../compile/editor-state.ts";
import { splitAtFunctions } from "../languages/python/outline.ts";
import { type PythonFacts, readPython } from "../languages/python/read.ts";
import { rewritten } from "../languages/python/rewrite.ts";
import { stringValue } from "../languages/python/strings.ts";
import type { Node } from "../languages/python/tree.ts";
import { InputError } from "../platform/errors.ts";
import { isObject, type JsonObject, objectsIn, valueAt } from "../platform/json.ts";
import { blocksOf, calleeOf, functionName, identifier } from "../playbook/blocks.ts";
import { parseDatapath, withPath } from "../playbook/datapath.ts";
import { phantomCallsIn } from "../playbook/phantom/calls.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { cellsOf } from "./classic-settings.ts";
import { withText } from "./mentioned-names.ts";
import { renameKey } from "./named-settings.ts";
import { CALLS, type PortCall, portCallsIn } from "./port-calls.ts";
import { assertUnshared, keyName, keysOf, scopeOf, withKey } from "./port-keys.ts";
import { mapDatapaths } from "./rename.ts";
import type { CodePiece, TextChange } from "./text-change.ts";
import { clashIn, withVariables } from "./variables.ts";

export interface Port {
  of: "playbooks" | "functions";
  side: "input" | "output";
  old: string;
  now: string;
}

/** A function's output is a path, such as `*.item`, and is named by its first key. */
export function withOutputKey(path: string, { old, now }: Port): string {
  return path.replace(/^((?:(?:\*|\d+)\.)*)([^.]+)/, (whole, rows, key) => (key === old ? rows + now : whole));
}

export class PortChange implements TextChange {
  /** The names under which the calls publish their results. */
  readonly calls = new Set<string>();
  /** By generated function, the variables that are named after the port. */
  private readonly variables = new Map<string, Map<string, string>>();

  constructor(
    private readonly port: Port,
    private readonly isOwner: boolean,
    /** Whether a call means the port's owner. */
    private readonly means: (reference: string) => boolean,
    private readonly python: string | undefined,
  ) {
    for (const { call, reaches } of portCallsIn([python ?? ""], port.of, means).flat()) {
      const name = stringValue(call.arguments.get("name"));
      if (reaches === "always" && name) this.calls.add(identifier(name));
    }
  }

  graph(playbook: Playbook): void {
    const { side, old, now } = this.port;
    const { dialect, keyOrder } = compileLikeSaved(playbook, this.python).state;
    const before = new Canvas(playbook, { dialect, keyOrder }).sections;
    const order = new Map(keyOrder);
    for (const block of blocksOf(playbook).filter((one) => this.isCall(one))) {
      this.calls.add(functionName(block));
      if (side === "output") continue;
      this.renameArgument(block);
      order.set(block.id, order.get(block.id)?.map((key) => this.asKey(key)) ?? []);
    }
    for (const own of (this.isOwner && playbook.coa[`${side}_spec`]) || []) if (own.name === old) own.name = now;
    mapDatapaths(playbook, (text) => this.inDatapath(text));

    const after = new Canvas(playbook, { dialect, keyOrder: order }).sections;
    for (const [at, { name, text }] of before.entries()) {
      const [was = [], is = []] = [text, after[at]?.text ?? ""].map(
        (code) => readPython(code, text !== after[at]?.text).names,
      );
      const pairs = was.length === is.length ? was.map((one, at) => [one.name, is[at]?.name as string] as const) : [];
      this.variables.set(name, new Map(pairs.filter(([a, b]) => a !== b)));
    }
  }

  classic(document: JsonObject): void {
    const { of, side, old, now } = this.port;
    for (const cell of cellsOf(document)) {
      this.inEveryText(cell);
      if (of !== "functions" || typeof cell.customFunction !== "string" || !this.means(cell.customFunction)) continue;
      for (const own of objectsIn(valueAt(cell, `selectedCustomFunction.${side}s`))) {
        if (side === "input" && own.name === old) own.name = now;
        if (typeof own.data_path === "string") own.data_path = withOutputKey(own.data_path, this.port);
      }
      if (side === "output") continue;
      if (isObject(cell.cfInputs)) renameKey(cell.cfInputs, old, now);
      for (const key of Object.keys(cell))
        if (key.replace(/-\d+$/, "-") === `${old}-`) renameKey(cell, key, now + key.slice(old.length));
    }
  }

  code(pieces: CodePiece[]): string[] {
    const calls = portCallsIn(
      pieces.map(({ text }) => text),
      this.port.of,
      this.means,
    );
    return pieces.map(({ text, block }, at) => {
      const code = readPython(text);
      const datapaths = code.strings.flatMap(({ node }) => {
        const value = stringValue(node) ?? "";
        return this.inDatapath(value) === value ? [] : withText(node, this.inDatapath(value));
      });
      const keys = this.keysIn(code, block, calls[at] ?? []).flatMap((node) => {
        const key = keyName(node) ?? "";
        return this.asKey(key) === key ? [] : withKey(node, this.asKey(key));
      });
      const followed = rewritten(text, [...datapaths, ...keys]);
      if (block) return this.withVariables(functionName(block), followed);
      const functions = splitAtFunctions(followed, (name) => this.variables.has(name));
      return functions.map((own) => this.withVariables(own.name, own.text)).join("");
    });
  }

  private isCall(block: Block): boolean {
    const callee = calleeOf(block);
    return block.type === CALLS[this.port.of].block && callee !== undefined && this.means(callee);
  }

  /** The editor spells the inputs and outputs of a playbook as Python names. */
  private asKey(key: string): string {
    const { of, old, now } = this.port;
    if (of === "functions") return key === old ? now : key;
    return key === identifier(old) ? identifier(now) : key === old ? now : key;
  }

  private renameArgument({ type, data }: Block): void {
    const { old, now } = this.port;
    if (type === "playbook") {
      if (!Object.hasOwn(data.inputs ?? {}, old)) renameKey(data.inputs, identifier(old), identifier(now));
      else renameKey(data.inputs, old, now);
    }
    if (type !== "utility") return;
    const callee = data.customFunction?.name ?? "";
    renameKey(data.values?.[callee], old, now);
    for (const field of data.utilities?.[callee]?.fields?.filter(({ name }) => name === old) ?? []) {
      field.name = now;
      if ("label" in field && field.label === old) field.label = now;
    }
  }

  private inDatapath(text: string): string {
    const { of, side } = this.port;
    const datapath = parseDatapath(text);
    if (!datapath) return text;
    const { kind, block, path } = datapath;
    if (block === undefined ? !this.isOwner : !this.calls.has(identifier(block))) return text;
    if (of === "playbooks" && kind === `playbook_${side}`)
      return withPath(
        datapath,
        path.replace(/^[^.]+/, (key) => this.asKey(key)),
      );
    if (of === "playbooks" || kind !== "custom_function_result") return text;
    const head = side === "input" ? "parameter." : "data.";
    return path.startsWith(head) ? withPath(datapath, head + withOutputKey(path.slice(head.length), this.port)) : text;
  }

  private inEveryText(holder: object): void {
    for (const [key, value] of Object.entries(holder)) {
      if (typeof value === "string") Object.assign(holder, { [key]: this.inDatapath(value) });
      else if (typeof value === "object" && value !== null) this.inEveryText(value);
    }
  }

  /** A block's custom code works on the variable that the generated code around it passes on. */
  private keysIn(code: PythonFacts, block: Block | undefined, calls: PortCall[]): Node[] {
    const [root] = code.nodes;
    const own = code.definitions.find(({ name }) => name.text === (block ? functionName(block) : "on_finish"));
    const scope = own?.node ?? (block && root);
    const isOld = (key: string) => this.asKey(key) !== key;
    const passed = (isMeant: boolean) =>
      calls.flatMap(({ given, reaches }) => (given && (reaches === "always") === isMeant ? given : []));
    const isInput = this.port.side === "input";
    const isDrawn = isInput ? block && this.isCall(block) : this.isOwner && (!block || block.type === "end");
    const saved = phantomCallsIn(code).filter(({ api }) => isDrawn && api === "save_playbook_output_data");
    const givens = isInput ? passed(true) : saved.flatMap((call) => [...call.arguments.values()]);
    const starts = new Map<Node, (Node | string)[]>();
    if (isDrawn && scope) starts.set(scope, [isInput ? CALLS[this.port.of].argument : "output"]);
    for (const given of givens) starts.set(scopeOf(given), [...(starts.get(scopeOf(given)) ?? []), given]);

    const found = [...starts].map(([within, all]) => keysOf(all, within, code));
    const ours = found.flatMap(({ written, read }) => [...written, ...read]);
    const theirs = new Set(passed(false).flatMap((given) => keysOf([given], scopeOf(given), code).written));
    if (ours.some((key) => theirs.has(key) && isOld(keyName(key) ?? "")))
      throw new InputError(
        `its code passes the same "${this.port.old}" to another callee too. Give each call a variable of its own.`,
      );
    for (const keys of found) assertUnshared(keys, isOld, code);
    return ours;
  }

  private withVariables(name: string, code: string): string {
    const names = this.variables.get(name);
    if (!names?.size) return code;
    const clash = clashIn(code, names);
    if (clash)
      throw new InputError(`the code of ${name} has a \`${clash}\` of its own, a name that the editor would need.`);
    return withVariables(code, names);
  }
}
