// The targets of `soarctl run` and `soarctl test`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { writeYaml } from "../../src/author/yaml.ts";
import { corpusFolder, printTable, stemsIn } from "../corpus-files.ts";
import { BARE_NODE, baseline, type CommandLine, race, sampleFolder, scratch, soarctl } from "../timing.ts";

const MOCKS = { score_links: { outputs: { verdict: ["malicious"] } }, ask_analyst: { answers: ["Yes"] } };
const ONE_LINK = JSON.stringify({
  artifacts: [{ cef: { requestURL: "http://bad.example/", destinationDnsDomain: "bad.example" } }],
  mocks: MOCKS,
});

/** Each test has its own link, and takes the longest path through the playbook. */
function scenariosOfOne(size: number): CommandLine {
  const folder = join(scratch, `scenarios-${size}`);
  cpSync("fixtures/playbooks", folder, { recursive: true });
  const test = (at: number) => `  - name: link ${at}
    given:
      artifacts: [{ cef: { requestURL: "http://${at}.example/", destinationDnsDomain: ${at}.example } }]
    expect:
      status: success
      actions: { block_url: { parameters: [{ url: "http://${at}.example/" }] } }
`;
  const head = writeYaml({ version: 1, playbook: "Phishing_Triage.json", given: { mocks: MOCKS } });
  const file = join(folder, "many.test.yaml");
  writeFileSync(file, `${head}tests:\n${Array.from({ length: size }, (_, at) => test(at)).join("")}`);
  return soarctl("test", file);
}

function oneScenarioForEach(size: number): string {
  const folder = sampleFolder(stemsIn(join(corpusFolder(), "sealed")), size, `tested-${size}`);
  const cef = { sourceAddress: "198.51.100.9", requestURL: "http://bad.example/", fileHash: "ab".repeat(16) };
  const tests = [{ name: "starts", given: { artifacts: [{ cef }] }, expect: { ran: ["on_start"] } }];
  for (const stem of stemsIn(folder))
    writeFileSync(`${stem}.test.yaml`, writeYaml({ version: 1, playbook: `${basename(stem)}.json`, tests }));
  return folder;
}

/** Of the command and its confined process together, as Linux reports them. */
async function peakMegabytes([program, ...args]: CommandLine): Promise<number> {
  const command = spawn(program, args, { stdio: "ignore" });
  const read = (path: string) => {
    try {
      return readFileSync(`/proc/${path}`, "utf8");
    } catch {
      return "";
    }
  };
  let peak = 0;
  const timer = setInterval(() => {
    const ids = [command.pid, ...(read(`${command.pid}/task/${command.pid}/children`).match(/\d+/g) ?? [])];
    const kilobytes = ids.map((id) => Number(/VmHWM:\s*(\d+)/.exec(read(`${id}/status`))?.[1] ?? 0));
    peak = Math.max(
      peak,
      kilobytes.reduce((sum, one) => sum + one),
    );
  }, 20);
  await once(command, "exit");
  clearInterval(timer);
  return Math.round(peak / 1000);
}

export async function printTests(): Promise<void> {
  const [hundred, thousand] = [oneScenarioForEach(100), oneScenarioForEach(1000)];
  const commands = [
    ...[1, 100, 1000].map(scenariosOfOne),
    soarctl("test", hundred),
    soarctl("test", thousand),
    baseline(thousand),
  ];
  // The first run of all makes Python's snapshot.
  race(commands.slice(0, 1), 1);
  const [run, bare] = race(
    [soarctl("run", "fixtures/playbooks/Phishing_Triage.json", "--scenario", ONE_LINK), BARE_NODE],
    11,
  );
  // Some real playbooks need a package that is not here, which is an error.
  const [one, few, many, fewPlaybooks, manyPlaybooks, python] = race(commands, 3, [0, 1, 2]);
  const row = (work: string, against: string, target: number, ours = 0, theirs = 0) => [
    work,
    against,
    `${ours.toFixed(0)} / ${theirs.toFixed(0)}`,
    (ours / theirs).toFixed(2),
    `${target}${ours / theirs > target ? " (missed)" : ""}`,
  ];
  printTable(
    ["Work", "Against", "Times (ms)", "Ratio", "Target"],
    [
      row("`run`, after the first time", "`node -e 0`", 12, run, bare),
      row("`test`, 1,000 scenarios of one playbook", "one scenario", 5, many, one),
      row("The same", "100 scenarios", 12, many, few),
      row("`test`, one scenario for each of 1,000 playbooks", "the baseline", 5, manyPlaybooks, python),
      row("The same", "100 playbooks", 12, manyPlaybooks, fewPlaybooks),
    ],
  );
  const megabytes = await peakMegabytes(soarctl("test", thousand));
  console.log(`Peak memory of \`test\` on 1,000 playbooks, both processes: ${megabytes} MB (target 600).\n`);
}
