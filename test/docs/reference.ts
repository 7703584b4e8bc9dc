// Writes the command and tool references from the code.
import type { Command } from "commander";
import { JOBS, PLUMBING } from "../../src/cli/outline.ts";
import { modeOf, writesFiles } from "../../src/gate/access.ts";
import type { Operation } from "../../src/gate/operation.ts";
import { examplesOf, program, treeOf, wordsOf } from "../support/commands.ts";

const NOTICE = "<!-- Generated from the code by `npx vitest run test/docs --update`. Do not edit. -->";
const SHARED_OPTIONS = ["--instance", "--config", "--verbose", "--yes", "--json"];

const code = (text: string) => `\`${text}\``;
/** Outside code spans, Markdown would take these for tags and emphasis. */
const prose = (text: string) => text.replace(/`[^`]*`|[<*]/g, (found) => (found.length > 1 ? found : `\\${found}`));
/** A description of several lines holds an example, whose indentation matters. */
const described = (text: string) => (text.includes("\n") ? ["```text", text, "```"].join("\n") : prose(text));
const page = (...parts: (string | false | undefined)[]) => `${[NOTICE, ...parts].filter(Boolean).join("\n\n")}\n`;

function table(head: string[], rows: string[][]): string | undefined {
  const [titles, ...body] = [head, ...rows].map((row) =>
    row.map((cell) => prose(cell).replaceAll("|", "\\|").replace(/\s+/g, " ")),
  );
  const widths = titles.map((title, at) => Math.max(title.length, ...body.map((row) => row[at].length)));
  const line = (row: string[]) => `| ${row.map((cell, at) => cell.padEnd(widths[at])).join(" | ")} |`;
  return body.length > 0 ? [titles, widths.map((width) => "-".repeat(width)), ...body].map(line).join("\n") : undefined;
}

function commandSection(command: Command) {
  const help = command.createHelp();
  const options = command.options.filter(({ hidden }) => !hidden);
  const shared = options.map(({ long }) => `${long}`).filter((flag) => SHARED_OPTIONS.includes(flag));
  const examples = examplesOf(command);
  const isGroup = command.commands.length > 0 && options.length === 0;
  const rows = [
    ...command.registeredArguments.map((argument) => [code(argument.name()), help.argumentDescription(argument)]),
    ...options
      .filter(({ long }) => !shared.includes(`${long}`))
      .map((option) => [code(option.flags), help.optionDescription(option)]),
  ];
  const heading = [`${command.parent === program ? "#" : "##"} ${wordsOf(command)}`, described(command.description())];
  if (isGroup) return heading;
  return [
    ...heading,
    ["```sh not-run", ...examples, "```"].join("\n"),
    `Usage: ${code(help.commandUsage(command))}${shared.length > 0 ? `. It also takes ${shared.map(code).join(", ")}.` : ""}`,
    table(["Argument or option", "Meaning"], rows),
  ];
}

const named = (name: string) => program.commands.find((command) => command.name() === name) as Command;
const SECTIONS = [
  ...JOBS.map(({ title, commands }) => ({ title, commands: Object.keys(commands).map(named) })),
  { title: "Run by git", commands: PLUMBING.map(named) },
];

export function commandPages(): Record<string, string> {
  const sample = treeOf(program).find((command) => wordsOf(command) === "soarctl push") as Command;
  const index = page(
    "# Commands",
    "`soarctl COMMAND --help` prints the same text.",
    table(
      ["Job", "Commands"],
      SECTIONS.map(({ title, commands }) => [
        title,
        commands.map((command) => `[${code(command.name())}](commands/${command.name()}.md)`).join(", "),
      ]),
    ),
    "## Options that many commands share",
    table(
      ["Option", "Meaning"],
      sample.options
        .filter(({ long }) => SHARED_OPTIONS.includes(`${long}`))
        .map(({ flags, description }) => [code(flags), description]),
    ),
  );
  const pages = program.commands.map((command) => [
    `commands/${command.name()}.md`,
    page(...treeOf(command).flatMap(commandSection)),
  ]);
  return { "commands.md": index, ...Object.fromEntries(pages) };
}

function typeOf(schema: any): string {
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (schema.type === "array") return schema.items ? `list of ${typeOf(schema.items)}` : "list";
  const options = schema.anyOf ?? schema.oneOf;
  return options ? [...new Set(options.map(typeOf))].join(" or ") : [schema.type ?? "any"].flat().join(" or ");
}

function toolSection({ name, description, inputSchema }: any, operation: Operation) {
  const facts = [
    `Mode: ${code(modeOf(operation))}.`,
    writesFiles(operation) && "It needs `--workspace`.",
    operation.command && `Command: ${code(`soarctl ${operation.command.words}`)}.`,
  ];
  const rows = Object.entries<any>(inputSchema.properties)
    .filter(([field]) => field !== "as_json")
    .map(([field, schema]) => {
      const fallback = schema.default === undefined ? "" : code(JSON.stringify(schema.default));
      return [
        code(field),
        typeOf(schema),
        inputSchema.required?.includes(field) ? "required" : fallback,
        schema.description ?? "",
      ];
    });
  return [
    `## ${name}`,
    described(description),
    facts.filter(Boolean).join(" "),
    table(["Argument", "Type", "Default", "Meaning"], rows),
  ];
}

/** `tools` is what `tools/list` gives with everything switched on. */
export function toolPages(tools: any[], operations: Operation[]): Record<string, string> {
  const operationOf = (tool: any) => operations.find(({ name }) => name === tool.name) as Operation;
  const toolsets = [...new Set(tools.map((tool) => operationOf(tool).toolset))].sort();
  const toolsIn = (toolset: string) => tools.filter((tool) => operationOf(tool).toolset === toolset);
  const index = page(
    "# MCP tools",
    "[The MCP guide](../assistants/mcp.md) says how modes and toolsets choose among these. A tool that answers in text also takes `as_json`.",
    toolsets
      .map(
        (toolset) =>
          `- [${toolset}](tools/${toolset}.md): ${toolsIn(toolset)
            .map(({ name }) => code(name))
            .join(", ")}`,
      )
      .join("\n"),
    "## Resources",
    table(
      ["URI", "Content"],
      operations.flatMap(({ resource, description }) => (resource ? [[code(resource.uri), description]] : [])),
    ),
    "## Prompts",
    table(
      ["Name", "Purpose"],
      operations.filter(({ prompt }) => prompt).map(({ name, description }) => [code(name), description]),
    ),
  );
  const pages = toolsets.map((toolset) => [
    `tools/${toolset}.md`,
    page(`# Toolset: ${toolset}`, ...toolsIn(toolset).flatMap((tool) => toolSection(tool, operationOf(tool)))),
  ]);
  return { "tools.md": index, ...Object.fromEntries(pages) };
}
