// Commands whose input is not a playbook, and a sample of live ones against the sandbox with no network delay.
import { printTable } from "../corpus-files.ts";
import { startSandbox } from "../timing.ts";
import { costText, type Job, throughCli, throughMcp } from "./faces.ts";

const SEARCH = "index=main error | stats count by host";
const BLOCK = { type: "format", name: "summary", template: "Event {0}", parameters: ["container:id"] };

const JOBS: [label: string, Job][] = [
  ["block build", { args: ["block", "build", JSON.stringify(BLOCK)], tool: "block_build", input: { blocks: BLOCK } }],
  [
    "guard check",
    {
      args: ["guard", "check", "--index", "main", "--", SEARCH],
      tool: "guard_check",
      input: { search: SEARCH, index: ["main"] },
    },
  ],
  [
    "soar container get",
    { args: ["soar", "container", "get", "1"], tool: "soar_get_container", input: { container_id: 1 } },
  ],
  ["soar playbook list", { args: ["soar", "playbook", "list"], tool: "soar_list_playbooks", input: {} }],
  ["soar run explain", { args: ["soar", "run", "explain", "1"], tool: "soar_explain_run", input: { run_id: 1 } }],
  ["s1 alert list", { args: ["s1", "alert", "list"], tool: "list_alerts", input: {} }],
];

export async function printSingleCalls(): Promise<void> {
  const stop = await startSandbox();
  const rows: string[][] = [];
  for (const [label, job] of JOBS)
    rows.push([`\`${label}\``, costText(throughCli(job)), costText(await throughMcp(job))]);
  stop();
  printTable(["Command", "CLI", "MCP"], rows);
}
