// SOAR commands against the sandbox, with no network delay: npm run bench -- soar
import { spawn } from "node:child_process";
import { once } from "node:events";
import { BARE_NODE, race, sampleFolder, scratch, soarctl } from "./timing.ts";

const ROUNDS = 11;

async function withSandbox<Result>(playbooks: number, measure: () => Result): Promise<Result> {
  const folder = sampleFolder(["fixtures/playbooks/Phishing_Triage"], playbooks);
  const [program, ...args] = soarctl("sandbox", folder, "--port", "0", "--json");
  const sandbox = spawn(program, args, { stdio: ["ignore", "pipe", "ignore"] });
  try {
    const [variables] = await once(sandbox.stdout, "data");
    Object.assign(process.env, JSON.parse(String(variables)), { SOARCTL_HOME: scratch });
    return measure();
  } finally {
    sandbox.kill();
  }
}

const COMMANDS = ["container get 1", "playbook list --page-size 500", "playbook source playbook_7 block_url"];

for (const playbooks of [100, 1000]) {
  const commands = COMMANDS.map((words) => soarctl("soar", ...words.split(" ")));
  const [bare = 0, ...times] = await withSandbox(playbooks, () => race([BARE_NODE, ...commands], ROUNDS));
  for (const [at, time] of times.entries())
    console.log(
      `${playbooks} playbooks, soar ${COMMANDS[at]}: ${time.toFixed(0)} ms, ${(time / bare).toFixed(1)} times node -e 0`,
    );
}
