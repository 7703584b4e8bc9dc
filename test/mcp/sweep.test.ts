// Whatever a server says names only what that server offers, or says that the step is for a shell or the operator.
import { describe, expect, test } from "vitest";
import { servedTools } from "../../src/mcp/served-tools.ts";
import { Wording } from "../../src/mcp/wording.ts";
import { loadOperations } from "../../src/operations/index.ts";
import aliases from "../../src/operations/soar/aliases.ts";
import { hint, rewording } from "../../src/platform/hint.ts";
import { rig } from "../guard/rig.ts";
import { fixture } from "../support/cli.ts";
import { type Literal, literalsIn, literalsMatching } from "../support/messages.ts";
import { startTeam } from "../support/team.ts";

const operations = await loadOperations();
const byName = new Map(operations.map((operation) => [operation.name, operation]));
const OUR_TOOLS = [...servedTools(operations).keys()].filter((name) => name.includes("_"));
const TOOL_NAMES = new RegExp(
  `(?<![\\w.:/])(${[...OUR_TOOLS, ...aliases.map(({ name }) => name)].join("|")})(?![\\w(])|soar://[\\w/-]+`,
  "g",
);
const SUBCOMMANDS = operations.flatMap(({ command }) => (command?.words.includes(" ") ? command.words : []));
/** An option, one whose name is inserted, or a command. */
const SHELL_WORDS = new RegExp(
  `(?<![\\w(-])--[a-z][a-z-]+|--(…|\\$\\{[^}]*\\}) [a-z]|\`soarctl [a-z]|\\bsoarctl (s1|approval)\\b|\`(${SUBCOMMANDS.join("|")})\\b`,
);
const SAYS_WHOSE = /at a shell|operator/i;

describe("in the source", () => {
  /** What only a command, a server's start or a written file says. */
  const NEVER_OVER_MCP = [
    /^(cli|sandbox|viewer|guard\/init|project\/init)\//,
    /^project\/git\/(setup|hook-files|merge-driver|resolve-conflicts)\.ts/,
    /^operations\/(init|governance\/(audit|halt|policy|token)|soar\/contract-check)\.ts/,
    /^(gate\/token-tools|guard\/(authentication|governance|preflight)|mcp\/http)\.ts/,
    // SentinelOne's tools answer in JSON, and only their commands take short filters.
    /^(sentinelone\/short-filters|operations\/sentinelone\/(data-lake|inventory|pages|views))\.ts/,
    /^(project\/run-view|testing\/generate\/test-text)\.ts/,
  ];
  /** Single messages of that kind, by how they start. */
  const NEVER_SAID = ["Nothing was done: there is no terminal", "No active token has", "cef list"];
  /** The server rewords these as it serves them, and the sweeps below read them all. */
  const SERVED = { within: ["describe", "description", "steps", "reworded"], files: /^author\/(blocks|reference)\// };

  function needsHint({ file, parts, isHint, isConstant, within, isListItem }: Literal): boolean {
    const text = parts.join("…");
    if (isHint) return isConstant;
    const isProgramArgument =
      /^--\S+=|^--\S+$/.test(text) && (isListItem || text.includes("=") || /ask|has/.test(within[0] ?? ""));
    const isExample = within.includes("examples") || within.includes("example");
    const isServed = within.some((name) => SERVED.within.includes(name)) || (isConstant && SERVED.files.test(file));
    const isElsewhere = NEVER_OVER_MCP.some((files) => files.test(file)) || NEVER_SAID.some((s) => text.startsWith(s));
    return !(SAYS_WHOSE.test(text) || isProgramArgument || isExample || isServed || isElsewhere);
  }
  const described = ({ file, parts }: Literal) => `${file}: ${parts.join("…")}`;
  const named = literalsMatching(SHELL_WORDS).filter(({ file }) => file !== "mcp/wording.ts");

  test("a message that names a command or an option is tagged with hint, inside a function", () => {
    expect(named.filter(needsHint).map(described)).toEqual([]);
    const slips = 'const a = hint`add --force`; const b = () => ["use `soarctl pack`", hint`add --force`];';
    expect(literalsIn(slips, "project/new.ts").map(needsHint)).toEqual([true, true, false]);
  });

  test("so is a message that names a tool", () => {
    // Without punctuation it is a list of SOAR's field names.
    const sentences = literalsMatching(/ (soar|playbook|block)_[a-z_]+\b/).filter(
      ({ parts }) => /[.,;:]/.test(parts.join("")) && parts.join("…").match(TOOL_NAMES),
    );
    const isForShell = ({ parts }: Literal) => parts[0]?.startsWith("SOARCTL_TOKEN must");
    const unserved = sentences.filter((one) => one.file !== "mcp/introduction.ts" && !isForShell(one));
    expect(unserved.filter(needsHint).map(described)).toEqual([]);
  });

  test("each hint names commands and options that exist, and none is left unexplained where no tool is served", () => {
    const hints = named.filter(({ isHint }) => isHint).map(({ parts }) => parts.join("X"));
    expect(hints.length).toBeGreaterThan(80);
    const fields = operations.flatMap(({ input }) => Object.keys(input.shape));
    const known = [...fields, "config", "instance", "json"].map((field) => field.replaceAll("_", "-"));
    const flags = hints.flatMap((text) => [...text.matchAll(/--(?:no-)?([a-z-]+)/g)].map((match) => match[1]));
    expect(flags.filter((flag) => !known.includes(flag))).toEqual([]);
    const starts = [...operations.flatMap(({ command }) => command?.words ?? []), "sandbox"];
    const lines = hints.flatMap((text) => [...text.matchAll(/`soarctl ([^`]+)/g)].map((match) => `${match[1]} `));
    expect(lines.filter((line) => !starts.some((words) => line.startsWith(`${words} `)))).toEqual([]);

    const none = new Wording({ operations, tools: [], texts: [], hiddenFields: () => new Map() });
    const unmarked = (text: string) => text.replace(/(`[^`]+`|--[a-z-]+( \S+)?) \(for (a person|the server)/g, "");
    expect(hints.map((text) => unmarked(none.reword(text))).filter((text) => SHELL_WORDS.test(text))).toEqual([]);
  });
});

test("a hint is worded from the declarations, and what is inserted stays as it is", () => {
  const tools = servedTools(operations);
  const hiddenFields = ({ shellFields = [] }) => new Map(shellFields.map((field) => [field, ""]));
  const wording = new Wording({ operations, tools: [...tools.values()], texts: [], hiddenFields });
  const within = (tool: string, say: () => string) =>
    rewording.run((text) => wording.reword(text, tools.get(tool)), say);
  const theirs = "rm --force `soarctl pack` $& soar_nothing \uf8ff0\uf8ff";
  const say = () => hint`${theirs}: use --force, --no-live or --no-test, or \`soarctl pull ${"A b"} --out ${"x"}\`.`;
  expect(say()).toBe(`${theirs}: use --force, --no-live or --no-test, or \`soarctl pull A b --out x\`.`);
  expect(within("soar_push", say)).toBe(
    `${theirs}: use \`force: true\`, \`live: false\` or --no-test (for a person at a shell), or \`soar_pull\` with \`names: [A b], out: x\`.`,
  );
  expect(within("playbook_diff", () => hint`Use --format html, or --out there; \`--fix\` and \`x = y\` too.`)).toBe(
    "Use `format: html`, or `out` there; `playbook_check` with `fix: true` and `x = y` too.",
  );
});

type Session = { client: any; call(name: string, input?: object): Promise<{ text: string }> };

/** Calls whose answers give a next step. A server gets those of the tools that it has. */
const CALLS: [string, object][] = [
  ["playbook_check", { paths: ["edited", "half"] }],
  ["playbook_check", { explain: "no-such-rule-at-all" }],
  ["playbook_check", { explain: "unknown-asset" }],
  ["playbook_drift", { paths: ["edited", "half"] }],
  ["playbook_compile", { paths: ["edited"] }],
  ["playbook_diff", {}],
  ["playbook_merge", {}],
  ["playbook_test", { generate: true, name: "a" }],
  ["block_types", { names: ["code", "action", "spec", "edits", "datapaths"] }],
  ["soar_decode_vpe_block", { payload: "{}" }],
  ["soar_pull", { names: ["Nothing_Like_It"] }],
  ["soar_diagnose", {}],
  ["diagnose_soar_mcp_environment", {}],
  ["soar_list_containers", { page_size: 1 }],
  ["list_cases", { limit: 1 }],
  ["search_cases", { query: "scan", limit: 1 }],
  ["list_apps", { limit: 1 }],
  ["audit_visual_playbook", { playbook_id: 4 }],
  ["soar_run_playbook", { playbook_ref: "Host_Isolation", container_id: 2 }],
  ["run_playbook", { playbook_name: "Host_Isolation", case_id: 2 }],
  ["soar_approve_action", { approval_id: "none" }],
  ["run_oneshot_search", { query: "index=main | delete" }],
  ["run_oneshot_search", { query: "index=main | outputlookup hits.csv" }],
];

/** Each thing named that this server does not offer, with where it was named. */
async function sweep({ client, call }: Session): Promise<string[]> {
  const offers = client.getServerCapabilities();
  const { tools } = await client.listTools();
  const { prompts = [] } = offers.prompts ? await client.listPrompts() : {};
  const { resources = [] } = offers.resources ? await client.listResources() : {};
  expect(tools.length).toBeGreaterThan(0);
  const argumentsOf = new Map<string, string[]>(
    tools.map(({ name, inputSchema }) => [name, Object.keys(inputSchema.properties ?? {})]),
  );
  const texts: [where: string, text: string][] = [["instructions", client.getInstructions() ?? ""]];
  for (const { name, ...rest } of [...tools, ...prompts, ...resources])
    JSON.stringify(rest, (key, value) => {
      if (key === "description" && typeof value === "string") texts.push([name, value]);
      return value;
    });
  for (const { name, arguments: fields } of prompts) {
    const { messages } = await client.getPrompt({ name, arguments: { [fields[0].name]: "1" } });
    texts.push([name, messages[0].content.text]);
  }
  for (const { uri } of resources) texts.push([uri, (await client.readResource({ uri })).contents[0].text]);
  for (const [name, input] of CALLS) if (argumentsOf.has(name)) texts.push([name, (await call(name, input)).text]);

  return texts.flatMap(([where, text]) => {
    const lacking = (tool: string, fields: string[]) => fields.filter((f) => !argumentsOf.get(tool)?.includes(f));
    const ours = byName.get(aliases.find(({ name }) => name === where)?.operation ?? where);
    const ownFields = argumentsOf.has(where) ? Object.keys(ours?.input.shape ?? {}) : [];
    const unoffered = [
      // The diagnosis names SOAR's collections, and one of them is spelt like a tool.
      ...(text.match(TOOL_NAMES) ?? [])
        .filter((name) => name !== "playbook_run" || ours?.name !== "soar_diagnose")
        .filter((name) => !argumentsOf.has(name) && !resources.some(({ uri }) => uri === name)),
      ...text.split(/\n|(?<=\.) /).filter((sentence) => SHELL_WORDS.test(sentence) && !SAYS_WHOSE.test(sentence)),
      ...[...text.matchAll(/`(\w+)` with `([^`]+)`/g)].flatMap(([, tool, given]) =>
        argumentsOf.has(tool) ? lacking(tool, given.match(/\w+(?=: )/g) ?? []) : [],
      ),
      ...lacking(where, [
        ...ownFields.filter((field) =>
          new RegExp(field.includes("_") ? `\\b${field}\\b` : `\`${field}[:\`]`).test(text),
        ),
        ...(text.includes("next page") ? ["page"] : []),
      ]),
    ];
    return unoffered.map((what) => `${where}: ${what}`);
  });
}

/** With one playbook whose Python was edited, and one that has none. */
async function startWithFaults() {
  const team = await startTeam();
  for (const to of ["edited", "half"])
    team.scratch.write(`${to}/Phishing_Triage.json`, fixture("playbooks/Phishing_Triage.json"));
  const edited = fixture("playbooks/Phishing_Triage.py").replace("phantom.act(", "phantom.act2(");
  team.scratch.write("edited/Phishing_Triage.py", edited);
  return team;
}

test.each([
  "",
  "--mode standard",
  "--mode full --toolsets all --workspace .",
  "--mode full --toolsets default --disable block_types,soar_explain_run,reference_datapaths",
  "--toolsets author,soar-cases,soar-runs",
  "--toolsets sentinelone",
  "--toolsets sentinelone,soar-cases --disable purple_ai",
  "--names soar_mcp_server",
])("mcp %s", async (flags) => {
  const { mcp } = await startWithFaults();
  expect(await sweep(await mcp(flags.split(" ").filter(Boolean)))).toEqual([]);
});

test.each([[[]], [["--names", "soar_mcp_server"]]])("over HTTP %j, with all tools and with few", async (flags) => {
  const team = await startWithFaults();
  const few = "playbook_check,soar_list_containers,soar_get_container,soar_run_playbook,soar_list_playbooks";
  const tokens = [await team.token("ana"), await team.token("ben", "--tools", few)];
  const server = await team.http(["--mode", "full", "--workspace", ".", ...flags]);
  for (const token of tokens) expect(await sweep(await server.connect(token))).toEqual([]);
});

test("the guard", async () => {
  expect(await sweep(await (await rig("engineer")).connect())).toEqual([]);
});

test("a finding names tools to an assistant and commands to a person, and one baseline serves both", async () => {
  const { mcp, run } = await startWithFaults();
  const { call } = await mcp(["--workspace", "."]);
  const paths = ["edited", "half"];
  expect((await call("playbook_check", { paths })).text).toContain("`playbook_compile` with `force: true`");
  expect((await run(["check", ...paths])).stdout).toContain("`soarctl compile --force`");
  await run(["check", ...paths, "--update-baseline"]);
  expect((await call("playbook_check", { paths })).text).not.toContain("playbook_compile");
});
