// The three shapes of a SOAR tool: read one thing, list things, change something.
import * as z from "zod";
import type { Facts } from "../../gate/facts.ts";
import type { Context, Operation } from "../../gate/operation.ts";
import { type ExitCode, OutsideError } from "../../platform/errors.ts";
import { HttpError } from "../../platform/http.ts";
import type { Style } from "../../platform/terminal.ts";
import { connectSoar, type Fields, type Page, pageOf, type SoarClient } from "../../soar/client.ts";
import { paging } from "../soar-fields.ts";
import { type Listing, listingText, recordText, rowLines } from "../soar-text.ts";

type Input<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

interface Tool<Shape extends z.ZodRawShape>
  extends Pick<Operation, "name" | "description" | "byDefault" | "untrusted" | "idempotent"> {
  /** The noun and the verb, then an example's arguments: `container get 1`. */
  example: string;
  input: Shape;
  positionals?: (keyof Shape & string)[];
}

interface Reader<Shape extends z.ZodRawShape, Result> extends Tool<Shape> {
  read(soar: SoarClient, input: Input<Shape>, context: Context): Promise<Result>;
  /** By default, one field a line. */
  text?(result: Result, style: Style): string;
  exitCode?(result: Result): ExitCode;
}

interface Lister<Shape extends z.ZodRawShape> extends Tool<Shape> {
  /** Field names for a table, or a function for rows that do not fit one. */
  show: string | ((rows: Fields[], style: Style) => string[]);
  /** By default, the configured one. */
  pageSize?: number;
  /** One page from SOAR, or every row, to be paged here. */
  list(soar: SoarClient, input: Input<Shape>, size: number, page: number, context: Context): Promise<Found | Fields[]>;
}

export type Found = Page<Fields> & Pick<Listing, "partial" | "note">;

export type Done = Fields & { message: string };

/** What the gate judges, and the change that it then allows. */
export interface Plan extends Facts {
  preview: string[];
  apply(): Promise<Done>;
}

interface Changer<Shape extends z.ZodRawShape>
  extends Tool<Shape>,
    Pick<Operation, "mode" | "destructive" | "concealedFields"> {
  effect: "write" | "act";
  /** Changes nothing. */
  plan(soar: SoarClient, input: Input<Shape>, context: Context): Promise<Plan>;
  /** By default, the message. */
  text?(result: Done, style: Style): string;
  exitCode?(result: Done): ExitCode;
}

/** Tools before they are given a toolset. */
export type Declared = Omit<Operation, "toolset">;

export function toolset(name: string, tools: Declared[]): Operation[] {
  return tools.map((tool) => ({ ...tool, toolset: name }));
}

function common<Shape extends z.ZodRawShape>({ example, positionals, input }: Tool<Shape>) {
  const [noun, verb, ...rest] = example.split(" ");
  const examples: [string] = [rest.join(" ")];
  return { input: z.object(input), command: { words: `soar ${noun} ${verb}`, positionals, examples } };
}

export function reader<Shape extends z.ZodRawShape, Result extends object>(tool: Reader<Shape, Result>): Declared {
  return {
    text: (result: Fields, style: Style) => recordText(result, style),
    ...tool,
    ...common(tool),
    effect: "read",
    run: async (input, context) => tool.read(await connectSoar(context), input as Input<Shape>, context),
  } as Declared;
}

export function lister<Shape extends z.ZodRawShape>({ show, pageSize, list, ...tool }: Lister<Shape>): Declared {
  return reader<z.ZodRawShape, Listing>({
    ...tool,
    input: { ...tool.input, ...paging },
    async read(soar, input, context) {
      const { default_page_size, max_page_size } = soar.settings;
      const { page, page_size = pageSize ?? default_page_size } = input as Input<typeof paging>;
      const size = Math.max(1, Math.min(page_size, max_page_size));
      const found = await list(soar, input as Input<Shape>, size, page, context);
      const { count, rows, ...caveats } = Array.isArray(found) ? pageOf(found, size, page) : found;
      return { count, ...((page + 1) * size < count && { next_page: page + 1 }), data: rows, ...caveats };
    },
    text: (listing, style) =>
      listingText(
        listing,
        typeof show === "string" ? rowLines(listing.data, show, style) : show(listing.data, style),
        style,
      ),
  });
}

export function changer<Shape extends z.ZodRawShape>(tool: Changer<Shape>): Declared {
  return {
    text: ({ message }: Done) => message,
    ...tool,
    ...common(tool),
    async resolve(input, context) {
      const soar = await connectSoar(context);
      return { ...(await tool.plan(soar, input as Input<Shape>, context)), soar };
    },
    run: (_input, _context, { apply, soar }: Plan & { soar: SoarClient }) =>
      apply().catch((error) => {
        if (!(error instanceof HttpError && soar.hasWritten)) throw error;
        throw new OutsideError(
          `SOAR accepted the change, so do not repeat it, but it could not be confirmed. ${error.message}`,
        );
      }),
  };
}
