// Every call, from the CLI and from MCP alike, passes here. What is not allowed is refused.
import type * as z from "zod";
import { ExitCode, InputError, RefusedError } from "../platform/errors.ts";
import { printableData, type Style } from "../platform/terminal.ts";
import { didYouMean } from "../platform/text.ts";
import { type Context, changesOutside, type Operation } from "./operation.ts";
import { Scope } from "./scope.ts";

export interface Permissions {
  writeFiles: boolean;
  /** The caller is a person at their own shell. */
  shell?: boolean;
}

export interface Outcome {
  result: unknown;
  exitCode: ExitCode;
  /** The result as a person reads it. No control character of the data gets through. */
  text(style: Style): string;
}

const NEEDS_WORKSPACE = "writes files, which this server may not do. Start it with --workspace DIR to allow that.";

export class Gate {
  constructor(private readonly permissions: Permissions) {}

  /** Why an operation does not exist for this caller. Listing and calling both ask this, so they cannot disagree. */
  refusalOf(operation: Operation): string | undefined {
    if (operation.shellOnly && !this.permissions.shell) return `${operation.name} is only for a person at a shell.`;
    if (changesOutside(operation) && !this.permissions.shell) return `${operation.name} is not in this mode.`;
    switch (operation.effect) {
      case "compute":
      case "read-files":
      case "read":
      case "write":
      case "act":
        return undefined;
      case "write-files":
        return this.permissions.writeFiles ? undefined : `${operation.name} ${NEEDS_WORKSPACE}`;
      default:
        return `${operation.name} declares no effect that the gate knows.`;
    }
  }

  hiddenFields(operation: Operation): string[] {
    return this.permissions.writeFiles ? [] : (operation.writingFields ?? []);
  }

  isReadOnly(operation: Operation): boolean {
    return (
      operation.effect === "read-files" &&
      this.hiddenFields(operation).length === (operation.writingFields?.length ?? 0)
    );
  }

  /** `nameField` spells a field as this caller does, for messages. */
  async call(
    operation: Operation,
    given: Record<string, unknown>,
    surface: Pick<Context, "workspace" | "readStdin" | "remark">,
    nameField = (field: string) => field,
  ): Promise<Outcome> {
    const refusal = this.refusalOf(operation);
    if (refusal) throw new RefusedError(refusal);
    const hidden = this.hiddenFields(operation).find((field) => given[field] !== undefined && given[field] !== false);
    if (hidden) throw new RefusedError(`${nameField(hidden)} ${NEEDS_WORKSPACE}`);

    const input = validate(operation.input, given, nameField);
    let outside: ReturnType<Context["outside"]> | undefined;
    const context: Context = {
      ...surface,
      shell: this.permissions.shell === true,
      progress() {},
      trace() {},
      signal: new AbortController().signal,
      outside: () => {
        outside ??= import("../platform/config.ts").then(async ({ loadConfig }) => ({
          config: await loadConfig(),
          scope: new Scope(),
        }));
        return outside;
      },
    };
    const result = await operation.run(input, context, (await operation.resolve?.(input, context)) ?? {});
    return {
      result,
      exitCode: operation.exitCode?.(result, input) ?? ExitCode.ok,
      text: (style) => operation.text(printableData(result), style, printableData(input)),
    };
  }
}

function validate(schema: z.ZodObject, given: Record<string, unknown>, nameField: (field: string) => string) {
  const fields = Object.keys(schema.shape);
  const unknown = Object.keys(given).find((field) => !fields.includes(field));
  if (unknown !== undefined) {
    throw new InputError(
      `There is no argument "${unknown}".${didYouMean(unknown, fields) || ` It takes: ${fields.join(", ") || "none"}.`}`,
    );
  }
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  const problems = error.issues.map(({ path: [field, ...rest], message }) =>
    field === undefined ? message : `${[nameField(String(field)), ...rest].join(".")}: ${message}`,
  );
  throw new InputError(problems.join("; "));
}
