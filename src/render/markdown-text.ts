// Text in Markdown that stays text.

export function prose(text: string): string {
  const markup = /[\\`*[\]<>&|~$#@!]|(?<!\w)_|_(?!\w)|__|:(?=\S)|(?<=www)\./g;
  return text.replace(/\s+/g, " ").replace(markup, (found) => [...found].map((character) => `\\${character}`).join(""));
}

export function code(text: string): string {
  const [line, ticks] = [text.replace(/[\r\n]/g, " "), backticksBeyond(text, 1)];
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : ticks + line + ticks;
}

export function fenced(language: string, lines: string[]): string[] {
  const fence = backticksBeyond(lines.join("\n"), 3);
  return [fence + language, ...lines, fence];
}

function backticksBeyond(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}
