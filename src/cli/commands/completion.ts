import { Argument, type Command, Option } from "commander";
import { completionsOf } from "../completions.ts";
import { examplesHelp } from "../operation-command.ts";
import { print } from "../output.ts";

type ProgramFor = (firstWord?: string) => Promise<Command>;

/** Each asks soarctl about the line up to the cursor, so a saved script never goes stale. */
const SCRIPTS = {
  bash: `_soarctl() {
  local word rest
  COMPREPLY=()
  while read -r word rest; do COMPREPLY+=("$word"); done < <(soarctl completion bash --line="\${COMP_LINE:0:COMP_POINT}")
}
complete -o default -F _soarctl soarctl`,

  zsh: `_soarctl() {
  local -a found=(\${(f)"$(soarctl completion zsh --line="\${words[1,CURRENT-1]} $PREFIX")"})
  if (( $#found )); then found=("\${(@)found/$'\\t'/:}"); _describe soarctl found; else _files; fi
}
compdef _soarctl soarctl`,

  fish: `function __soarctl
  set -l line (commandline --current-process --cut-at-cursor)
  soarctl completion fish --line="$line" | string match --entire '' ; or __fish_complete_path (commandline --current-token)
end
complete --command soarctl --no-files --arguments '(__soarctl)'`,

  powershell: `Register-ArgumentCompleter -Native -CommandName soarctl -ScriptBlock {
  param($typed, $command, $cursor)
  $length = $cursor - $command.Extent.StartOffset
  $line = $command.Extent.Text.PadRight($length).Substring(0, $length) -replace '"'
  soarctl completion powershell "--line=$line" | ForEach-Object {
    $parts = $_ -split "\`t"
    [System.Management.Automation.CompletionResult]::new($parts[0], $parts[0], 'ParameterValue', $parts[-1])
  }
}`,
};

export default function addCompletion(program: Command, programFor: ProgramFor): void {
  program
    .command("completion")
    .description("Print the script that gives a shell tab completion. Add your shell's example to its start-up file.")
    .addArgument(new Argument("<shell>", "The shell.").choices(Object.keys(SCRIPTS)))
    .addOption(new Option("--line <text>", "Print what can come next, as the scripts ask.").hideHelp())
    .addHelpText(
      "after",
      [
        examplesHelp(["completion fish | source", "completion powershell | Out-String | Invoke-Expression"]),
        '  eval "$(soarctl completion bash)"',
        '  eval "$(soarctl completion zsh)"  # after compinit',
      ].join("\n"),
    )
    .action(async (shell: keyof typeof SCRIPTS, { line }: { line?: string }) =>
      print(line === undefined ? SCRIPTS[shell] : await complete(line, programFor)),
    );
}

async function complete(line: string, programFor: ProgramFor): Promise<string> {
  const words = line.trimStart().split(/\s+/).slice(1);
  const completions = completionsOf(await programFor(words.length > 1 ? words[0] : undefined), words);
  return completions.map(({ word, help }) => (help ? `${word}\t${help}` : word)).join("\n");
}
