// Drives pages in a real Chromium, which is found on the PATH. Without one, these tests are skipped.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { chromium, type Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";

export const LAPTOP = { width: 1366, height: 768 };
export const PHONE = { width: 390, height: 844 };

const executablePath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);
if (!executablePath) process.stderr.write("No chromium is on the PATH, so the tests of pages are skipped.\n");

interface Options {
  size?: typeof LAPTOP;
  dark?: boolean;
  script?: boolean;
  hash?: string;
}

/** The test fails if a page logs an error, breaks its policy or asks for anything but a file. */
export function browserTest(name: string, body: (open: (file: string, options?: Options) => Promise<Page>) => unknown) {
  test.skipIf(!executablePath)(name, async () => {
    const faults: string[] = [];
    const browser = await chromium.launch({ executablePath });
    onTestFinished(() => browser.close());
    await body(async (file, { size = LAPTOP, dark = false, script = true, hash = "" } = {}) => {
      const colorScheme = dark ? "dark" : "light";
      const options = { viewport: size, hasTouch: size === PHONE, colorScheme, javaScriptEnabled: script } as const;
      const page = await browser.newPage(options);
      page.setDefaultTimeout(15_000);
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      page.on("request", (request) => request.url().startsWith("file:") || faults.push(`asks for ${request.url()}`));
      await page.goto(pathToFileURL(file).href + hash);
      return page;
    });
    expect(faults).toEqual([]);
  });
}

/** axe-core finds nothing serious, and nothing sticks out at the side. */
export async function expectAccessible(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(
    "axe.run({ resultTypes: ['violations'], preload: false })",
  );
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`)).toEqual([]);
  expect(await page.evaluate("document.documentElement.scrollWidth - innerWidth")).toBeLessThanOrEqual(0);
}
