// How long a folder's site takes to build, and whether a link in it is dead: npm run bench -- site FOLDER
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { corpusFolder, printTable } from "./corpus-files.ts";
import { deadLinksIn } from "./dead-links.ts";
import { baseline, type CommandLine, scratch, soarctl, withPeakMemory } from "./timing.ts";

const ROUNDS = 3;
const folder = corpusFolder();

/** The shell reports the processor time of the whole process, which a busy machine changes least. */
function secondsOf(command: CommandLine): { wall: number; cpu: number } {
  const { stderr, status } = spawnSync("bash", ["-c", 'TIMEFORMAT="%R %U %S"; time "$@" >/dev/null', "-", ...command], {
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`${command.join(" ")} failed: ${stderr}`);
  const [wall, user, system] = stderr.trim().split(/\s+/).slice(-3).map(Number);
  return { wall, cpu: user + system };
}

const rows = ["html", "markdown"].map((format) => {
  const rounds = Array.from({ length: ROUNDS }, (_, round) => {
    const { command, megabytes } = withPeakMemory(
      soarctl("docs", folder, "--format", format, "--out", join(scratch, format + round)),
    );
    const [ours, theirs] = [command, baseline(folder)].map(secondsOf);
    return { wall: ours.wall / theirs.wall, cpu: ours.cpu / theirs.cpu, memory: megabytes() };
  });
  const median = (key: keyof (typeof rounds)[number]) =>
    rounds.map((round) => round[key]).sort((a, b) => a - b)[ROUNDS >> 1];
  const { links, dead } = deadLinksIn(join(scratch, `${format}0`));
  for (const link of dead) console.error(`Dead: ${link}`);
  if (dead.length > 0) process.exitCode = 1;
  return [format, median("wall").toFixed(1), median("cpu").toFixed(1), median("memory"), links, dead.length];
});
printTable(["Format", "Time, in baselines", "Processor time, in baselines", "Peak MB", "Links", "Dead"], rows);
