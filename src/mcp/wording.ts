// Our own texts, in the terms of one caller: commands become its tools, and options their arguments.
import type * as z from "zod";
import type { Operation } from "../gate/operation.ts";
import { VALUE } from "../platform/hint.ts";
import type { ServedTool } from "./served-tools.ts";

/** What one caller may use. */
export interface Terms {
  /** All that the process has. */
  operations: Operation[];
  tools: ServedTool[];
  /** Prompts and resources. */
  texts: Operation[];
  hiddenFields(operation: Operation): Map<string, string>;
}

const SERVER_OPTIONS = ["--config", "--instance", "--workspace"];

/** A span in backticks, or an option with the word that may be its value. */
const SHELL_WORDS = /`([^`\n]+)`|(?<![\w(-])(--[a-z][a-z-]*)(?: ([^\s,;]*[^\s,;.:]))?/g;
const NAMES = /soar:\/\/[\w/-]+|(?<![\w./:-])[a-z]+(?:_[a-z\d]+)*(?![\w(])/g;
const SENTENCES = /\S.*?(?:[.?] +|$)/gm;
const LOOKS_LIKE_A_VALUE = new RegExp(`^[A-Z${VALUE}]`);

export class Wording {
  /** Each tool and resource of ours, with its name here, if it is served. */
  private readonly names = new Map<string, string | undefined>();
  /** The longest first, so that `test record` is not taken for `test`. */
  private readonly commands: [words: string, Operation][];

  constructor(private readonly terms: Terms) {
    const { operations, texts } = terms;
    for (const operation of operations) {
      const { name, resource, prompt, shellOnly } = operation;
      if (resource) this.names.set(resource.uri, texts.includes(operation) ? resource.uri : undefined);
      else if (!prompt && !shellOnly) this.names.set(name, this.toolOf(operation)?.name);
    }
    this.commands = operations
      .flatMap((operation): typeof this.commands => (operation.command ? [[operation.command.words, operation]] : []))
      .sort(([a], [b]) => b.length - a.length);
  }

  /**
   * A sentence that names a tool or resource which is not served is left out. A command or option that no tool has is marked
   * as not for the assistant. An option that stands alone is `current`'s.
   */
  reword(text: string, current?: ServedTool): string {
    return this.withServedNames(text).replace(SHELL_WORDS, (whole, span?: string, flag?: string, next?: string) => {
      if (span !== undefined) return this.span(span, current) ?? whole;
      const schema = current && this.schemaOf(current.operation, flag as string);
      const isValue = next !== undefined && isValueFor(schema, next);
      const option = this.option(flag as string, isValue ? next : undefined, current);
      return next === undefined || isValue ? option : `${option} ${next}`;
    });
  }

  private withServedNames(text: string): string {
    const isMissing = (name: string) => this.names.has(name) && this.names.get(name) === undefined;
    if (!text.match(NAMES)?.some((name) => this.names.has(name))) return text;
    const kept = text.replace(SENTENCES, (sentence) => (sentence.match(NAMES)?.some(isMissing) ? "" : sentence));
    return kept.replace(/ +$/gm, "").replace(NAMES, (name) => this.names.get(name) ?? name);
  }

  /** Undefined if it is no shell's, such as a piece of Python. A lone word needs `soarctl` before it to be a command. */
  private span(span: string, current?: ServedTool): string | undefined {
    const [first = "", second] = span.split(" ");
    if (/^--[a-z]/.test(first)) return this.option(first, second, current);
    const line = span.replace(/^soarctl /, "");
    const [words = "", operation] = this.commands.find(([words]) => `${line} `.startsWith(`${words} `)) ?? [];
    if (line === span && !/ --[a-z]/.test(span) && !words.includes(" ")) return undefined;
    const tool = operation && this.toolOf(operation);
    return (tool && this.call(tool, line.slice(words.length).match(/('[^']*'|\S)+/g) ?? [])) ?? atAShell(`\`${span}\``);
  }

  /** Undefined if the tool cannot do all of it. */
  private call(tool: ServedTool, words: string[]): string | undefined {
    const positionals = [...(tool.operation.command?.positionals ?? [])];
    const given: (string | undefined)[] = [];
    for (let word = words.shift(); word !== undefined; word = words.shift()) {
      if (!word.startsWith("--")) given.push(this.argument(tool, positionals.shift() ?? "", word));
      else if (SERVER_OPTIONS.includes(word)) words.shift();
      else {
        const value = isFlag(this.schemaOf(tool.operation, word)) ? undefined : words.shift();
        given.push(this.argument(tool, word, value));
      }
    }
    if (given.includes(undefined)) return undefined;
    return given.length > 0 ? `\`${tool.name}\` with \`${given.join(", ")}\`` : `\`${tool.name}\``;
  }

  /** An option that the current tool lacks may still be the mark of one other, as `--fix` is. */
  private option(flag: string, value?: string, current?: ServedTool): string {
    const written = value === undefined ? flag : `${flag} ${value}`;
    if (SERVER_OPTIONS.includes(flag)) return `${written} (for the server's operator)`;
    if (flag === "--json") return current?.alias ? "`output_format: json`" : "`as_json: true`";
    if (current && this.schemaOf(current.operation, flag)) {
      const argument = this.argument(current, flag, value);
      return argument ? `\`${argument}\`` : atAShell(written);
    }
    const [owner, another] = this.terms.operations.filter((operation) => this.schemaOf(operation, flag));
    const tool = owner && !another && this.toolOf(owner);
    return (tool && this.call(tool, value === undefined ? [flag] : [flag, value])) || atAShell(written);
  }

  /** `word` is an option or a field. Undefined if this caller cannot give it. */
  private argument({ operation, alias }: ServedTool, word: string, value?: string): string | undefined {
    const field = fieldOf(operation, word);
    const schema = this.schemaOf(operation, word);
    const name = alias ? Object.keys(alias.arguments).find((name) => alias.arguments[name] === field) : field;
    if (!schema || !name || this.terms.hiddenFields(operation).has(field)) return undefined;
    if (isFlag(schema)) return `${name}: ${word.replace(/^--/, "").replaceAll("-", "_") === field}`;
    if (value === undefined) return name;
    const isList = !schema.safeParse(value).success && schema.safeParse([value]).success;
    return `${name}: ${isList ? `[${value}]` : value}`;
  }

  private schemaOf(operation: Operation, word: string): z.ZodType | undefined {
    const field = fieldOf(operation, word);
    return Object.hasOwn(operation.input.shape, field) ? operation.input.shape[field] : undefined;
  }

  private toolOf(operation: Operation): ServedTool | undefined {
    return this.terms.tools.find((tool) => tool.operation === operation);
  }
}

function atAShell(words: string): string {
  return `${words} (for a person at a shell)`;
}

/** `--no-live` turns off `live`. */
function fieldOf({ input }: Operation, word: string): string {
  const field = word.replace(/^--/, "").replaceAll("-", "_");
  return Object.hasOwn(input.shape, field) ? field : field.replace(/^no_/, "");
}

function isFlag(schema: z.ZodType | undefined): boolean {
  return schema?.safeParse(true).success === true && !schema.safeParse("").success;
}

/** In a sentence, the word after an option is its value if it is a placeholder, or one of a few choices. */
function isValueFor(schema: z.ZodType | undefined, word: string): boolean {
  if (isFlag(schema)) return false;
  return LOOKS_LIKE_A_VALUE.test(word) || (schema?.safeParse(word).success === true && !schema.safeParse("?").success);
}
