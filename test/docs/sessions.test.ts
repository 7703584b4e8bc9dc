import { expect, test } from "vitest";
import { PAGES, read, shellBlocks } from "./pages.ts";
import { runSession } from "./session.ts";

const blocksOf = (page: string) => shellBlocks(read(page)).filter(({ runs }) => runs);
const WITH_COMMANDS = PAGES.filter((page) => blocksOf(page).length > 0);

test.skipIf(process.platform === "win32").each(WITH_COMMANDS)("%s runs as shown", async (page) => {
  const blocks = blocksOf(page);
  const { code, output } = await runSession(blocks);
  expect(code, output.slice(-1500)).toBe(0);
  for (const line of blocks.flatMap((block) => block.output ?? [])) expect(output).toContain(line);
});
