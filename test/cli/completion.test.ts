import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { completionsOf } from "../../src/cli/completions.ts";
import { Scratch } from "../support/cli.ts";
import { program } from "../support/commands.ts";
import { hasProgram, shellEnvironment } from "../support/shell.ts";

test.each([
  ["g", ["graph", "git-setup", "guard"]],
  ["soar run ex", ["explain"]],
  ["diff a.json --ex", ["--exit-code"]],
  ["graph --format m", ["mermaid"]],
  ["mcp --mode ", ["readonly", "standard", "full"]],
  ["mcp --mode full co", ["config"]],
  ["mcp config cu", ["cursor"]],
  ["diff --out ", []],
  ["check ", []],
  ["check -- --st", []],
])("`soarctl %s` completes to %j", (line, words) => {
  expect(completionsOf(program, line.split(" ")).map(({ word }) => word)).toEqual(words);
});

/** Types $LINE and a tab into a real line editor, and prints the line that results. */
const pressTab = (shell: string, setUp: string) => `
zmodload zsh/zpty
zpty editor ${shell}
zpty -w editor '${setUp}; echo set""up'
zpty -r editor seen '*setup*'
zpty -w editor "$LINE"$'\\t\\C-a''echo be""gin '$'\\C-e'' e""nd'
zpty -r editor seen '*begin*end*'
zpty -d editor
print -r -- \${seen##*begin}`;

const SHELLS: Record<string, string[]> = {
  bash: ["zsh", "-fc", pressTab("bash --norc", 'unset HISTFILE; eval "$(soarctl completion bash)"')],
  zsh: [
    "zsh",
    "-fc",
    pressTab("zsh -f", 'bindkey -e; autoload compinit; compinit -u; eval "$(soarctl completion zsh)"'),
  ],
  fish: ["fish", "--no-config", "-c", 'soarctl completion fish | source; complete --do-complete "$LINE"'],
  pwsh: [
    "pwsh",
    "-NoProfile",
    "-Command",
    "soarctl completion powershell | Out-String | Invoke-Expression; (TabExpansion2 $env:LINE $env:LINE.Length).CompletionMatches.CompletionText",
  ],
};

describe.each(Object.entries(SHELLS))("in %s", (shell, [driver, ...args]) => {
  test.runIf(hasProgram(shell) && hasProgram(driver)).each([
    ["soarctl soar run ex", "explain"],
    ["soarctl policy ", "explain"],
    ["soarctl diff --ex", "--exit-code"],
    ["soarctl check Phi", "Phishing.json"],
  ])("`%s` and a tab give %s", (line, word) => {
    const home = new Scratch();
    home.write("Phishing.json", "");
    const env = {
      ...shellEnvironment(home),
      LINE: line,
      TERM: "vt100",
      POWERSHELL_TELEMETRY_OPTOUT: "1",
      POWERSHELL_UPDATECHECK: "Off",
    };
    expect(execFileSync(driver, args, { cwd: home.root, env, encoding: "utf8", timeout: 30_000 })).toContain(word);
  });
});
