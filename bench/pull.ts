// Pulling 500 playbooks from a slow instance, and pushing them back: npm run bench -- pull CORPUS
import { execFile } from "node:child_process";
import { appendFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { git } from "../src/platform/git.ts";
import { corpusFolder, printTable, stemsIn } from "./corpus-files.ts";
import { sampleFolder, scratch, soarctl, startSandbox } from "./timing.ts";

const [PLAYBOOKS, DELAY_MS, TARGET, COMMITS] = [500, 50, 5, 5];

const seed = sampleFolder(stemsIn(join(corpusFolder(), "sealed")), PLAYBOOKS);
const stop = await startSandbox(seed, "--delay", String(DELAY_MS));

async function timed<Result>(work: () => Result | Promise<Result>): Promise<[Result, seconds: number]> {
  const start = performance.now();
  return [await work(), (performance.now() - start) / 1000];
}

/** Whole-process, with the count of each status. */
function run(...args: string[]) {
  return timed(async () => {
    const { stdout } = await promisify(execFile)(process.execPath, soarctl(...args, "--json").slice(1));
    const statuses: string[] = JSON.parse(stdout).playbooks.map(({ status }: { status: string }) => status);
    return [...new Set(statuses)]
      .map((one) => `${statuses.filter((status) => status === one).length} ${one}`)
      .join(", ");
  });
}

function get(path: string): Promise<Response> {
  return fetch(`${process.env.SPLUNK_SOAR_URL}/rest/${path}`, {
    headers: { "ph-auth-token": String(process.env.SPLUNK_SOAR_API) },
  });
}

async function revisions(): Promise<{ id: number }[]> {
  return ((await (await get("playbook?page_size=0")).json()) as { data: { id: number }[] }).data;
}

// The least that a serial client must do: it neither unpacks nor writes.
const [listed, serial] = await timed(async () => {
  const rows = await revisions();
  for (const { id } of rows) await (await get(`playbook/${id}/export`)).arrayBuffer();
  return rows.length;
});
const folder = join(scratch, "pulled");
const [pulled, pull] = await run("pull", "--out", folder);
const [pushed, push] = await run("push", folder);
const added = (await revisions()).length - listed;

// The most that a pipeline can ask of git: every playbook has changed in each of several commits since it was shipped.
git(folder, ["init"]);
for (let commit = 0; commit <= COMMITS; commit += 1) {
  for (const name of commit === 0 ? [] : readdirSync(folder).filter((name) => name.endsWith(".py")))
    appendFileSync(join(folder, name), `\n# ${commit}\n`);
  git(folder, ["add", "--all"]);
  git(folder, ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "--message", "Change all"]);
}
rmSync(join(folder, ".soarctl"), { recursive: true });
const [compared, status] = await run("status", folder);

printTable(
  ["Work", "Result", "Seconds", "Faster than serial", "Target"],
  [
    ["Serial requests", `${listed} exports`, serial.toFixed(2), "", ""],
    [
      "`pull`",
      pulled,
      pull.toFixed(2),
      (serial / pull).toFixed(1),
      `${TARGET}${serial / pull < TARGET ? " (missed)" : ""}`,
    ],
    ["`push` after it", `${pushed}, ${added} new revisions`, push.toFixed(2), (serial / push).toFixed(1), ""],
    ["`status` from git alone", compared, status.toFixed(2), (serial / status).toFixed(1), ""],
  ],
);
stop();
