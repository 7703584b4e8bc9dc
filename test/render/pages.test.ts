// The review page and the pages of runs, in a real browser.
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { add, edited, firewall, moveAll, named } from "../diff/versions.ts";
import { browserTest, expectAccessible, PHONE } from "../support/browser.ts";
import { fixture, Scratch } from "../support/cli.ts";
import { format } from "../support/graphs.ts";
import { startSandbox } from "../support/sandbox.ts";

const MARKUP = '<img src=x onerror=alert(1)></pre></script>"';
const LONG_CODE = Array.from({ length: 90 }, (_, at) => `    value_${at} = "${"word ".repeat(30)}"\n`).join("");

const block = (page: Page, name: string) => page.locator("[data-block]:visible").filter({ hasText: name }).first();
const headings = (page: Page) => page.locator(".panel:visible h3").allInnerTexts();
const chosen = (page: Page) => page.locator(".panel.chosen:visible");
const marked = (page: Page, mark: string) =>
  page.locator(`[data-mark="${mark}"]:visible > title`).evaluateAll((all) => all.map((one) => one.textContent));

/** Whether the whole block is inside its frame, and the window. */
async function isInView(page: Page, name: string) {
  const inner = (await block(page, name).boundingBox()) as any;
  const outer = (await page.locator(".frame:visible").first().boundingBox()) as any;
  const isInside = (at: string, size: string) =>
    inner[at] >= outer[at] - 1 && inner[at] + inner[size] <= outer[at] + outer[size] + 1;
  return isInside("x", "width") && isInside("y", "height") && inner.y >= 0;
}

/** A branch with a change of each status, in which the weightiest comes last by name. */
function reviewPage() {
  const scratch = new Scratch();
  const withCode = (userCode: string, secret: string) =>
    edited((graph) => {
      named(graph, "tally").userCode = userCode;
      named(graph, "lookup").data.parameters.password = "Xq7-never-changed";
      named(graph, "block_ip").data.parameters.comment = secret;
    });
  scratch.add("old/A_moved", firewall());
  scratch.add("new/A_moved", edited(moveAll));
  scratch.add(
    "new/B_added",
    edited((graph) => add(graph, format("report", MARKUP, [], { advanced: { customName: MARKUP } }), "tally")),
  );
  scratch.write("new/custom_functions/defang.json", '{"inputs": [], "outputs": [], "custom_function_id": "1"}');
  scratch.write("new/custom_functions/defang.py", "def defang(url=None, **kwargs):\n    return {'url': url}\n");
  for (const side of ["old", "new"]) {
    scratch.write(`${side}/C_classic.json`, fixture("classic/Close_Duplicates.json"));
    scratch.write(`${side}/C_classic.py`, fixture("classic/Close_Duplicates.py"));
  }
  scratch.replace("new/C_classic.py", /(def on_start.*\n)/, "$1    first = 1\n");
  scratch.add("old/Z_changed", withCode(`${LONG_CODE}    limit = 10\n`, "seen by us"));
  scratch.add("new/Z_changed", withCode(`${LONG_CODE}    limit = 25\n`, "seen  by them"));
  expect(scratch.run(["diff", "old", "new", "--out", "review.html"]).code).toBe(0);
  expect(scratch.read("review.html")).not.toContain("Xq7");
  return scratch.path("review.html");
}

browserTest("a branch is reviewed by mouse on a laptop, and printed whole", async (open) => {
  const page = await open(reviewPage());
  const statuses = () => page.locator(".list tr:visible .badge").allInnerTexts();
  expect(await statuses()).toEqual(["behaviour", "classic", "added", "added", "layout"]);
  expect(await page.locator(".chapter[open] h2").allInnerTexts()).toEqual(["new/Z_changed.json"]);
  expect(await headings(page)).toEqual(["block ip", "tally"]);
  expect(await page.locator(".panel mark:visible").allInnerTexts()).toEqual(["us", " ", "them", "10", "25"]);
  await expectAccessible(page);

  // The wheel scrolls the page, with Ctrl it zooms, and a drag moves the picture and chooses nothing.
  await page.getByRole("link", { name: "Z_changed" }).click();
  const place = async () => (await block(page, "block ip").boundingBox()) as any;
  await block(page, "block ip").hover();
  const { width } = await place();
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await expect.poll(async () => (await place()).width).toBeGreaterThan(width);
  const { x, y } = await place();
  await page.mouse.move(x + 20, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + 20, y + 60, { steps: 2 });
  await page.mouse.up();
  expect([Math.round((await place()).y - y), await chosen(page).count()]).toEqual([40, 0]);
  const scrolled = await page.evaluate<number>("scrollY");
  await page.mouse.wheel(0, -50);
  await expect.poll(() => page.evaluate("scrollY")).toBeLessThan(scrolled);

  // From far down one block's code, the next block's details start at their top.
  await page.getByRole("link", { name: "tally" }).click();
  expect(await chosen(page).innerText()).toContain("value_89");
  await page.getByRole("button", { name: "Fit" }).first().click();
  expect(await headings(page)).toEqual(["tally"]);
  await page.evaluate("scrollBy(0, 1300)");
  await block(page, "lookup").click();
  expect((await chosen(page).boundingBox())?.y).toSatisfy((top: number) => top >= 0 && top < 400);
  expect(await chosen(page).innerText()).toMatch(/password\s+«redacted».*def lookup\(/s);

  await page.getByLabel("Status").selectOption({ label: "added (2)" });
  await page.getByRole("searchbox").fill("REPORT b_added");
  expect(await page.locator("h2:visible").allInnerTexts()).toEqual(["new/B_added.json"]);
  await page.getByRole("link", { name: "B_added" }).click();
  await page.getByRole("link", { name: MARKUP }).click();
  expect(await chosen(page).innerText()).toContain("def report(");
  expect(await page.locator("img").count()).toBe(0);

  await page.getByLabel("Status").selectOption("");
  await page.getByRole("searchbox").fill("");
  await page.emulateMedia({ media: "print" });
  const printed = await page.locator("main").innerText();
  for (const words of ["limit = 25", "them", "def defang(", "first = 1", "moved"]) expect(printed).toContain(words);
});

function samplePage() {
  const scratch = new Scratch(".");
  scratch.run(["diff", "playbooks/Phishing_Triage.json", "edited/Phishing_Triage.json", "--out", "sample.html"]);
  return scratch.path("sample.html");
}

browserTest("the keyboard reaches every block and change, and each step is in view and legible", async (open) => {
  const page = await open(samplePage(), { dark: true });
  const focused = () => page.evaluate("document.activeElement.querySelector('title')?.textContent ?? ''");
  for (let tabs = 0; tabs < 30 && !/^close case/.test(await focused()); tabs += 1) await page.keyboard.press("Tab");
  expect(await isInView(page, "close case")).toBe(true);
  const listed = await headings(page);
  await page.keyboard.press("Enter");
  expect(await headings(page)).toEqual(["close case"]);
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  expect([await headings(page), await focused()]).toEqual([listed, expect.stringMatching(/^close case/)]);

  expect(listed).toHaveLength(5);
  await page.getByRole("link", { name: listed[0] }).focus();
  for (const name of listed) {
    await page.keyboard.press("n");
    expect([await headings(page), await isInView(page, name)]).toEqual([[name], true]);
    expect((await block(page, name).boundingBox())?.width).toBeGreaterThan(175);
  }
  await page.keyboard.press("Escape");
  expect(await page.locator(":focus").innerText()).toBe(listed.at(-1));
  await page.getByRole("button", { name: "Dark" }).press("Enter");
  expect(await page.evaluate("getComputedStyle(document.body).backgroundColor")).toBe("rgb(255, 255, 255)");
});

browserTest("on a phone the picture is above the details, and without scripts all is there", async (open) => {
  const file = samplePage();
  const page = await open(file, { size: PHONE });
  const [picture, details] = (await Promise.all(
    [".picture", ".details"].map((part) => page.locator(part).boundingBox()),
  )) as any[];
  expect([picture.width > 360, details.y > picture.y + picture.height]).toEqual([true, true]);
  await block(page, "look up domain").tap();
  expect(await chosen(page).innerText()).toContain("def look_up_domain(");
  expect((await chosen(page).boundingBox())?.y).toBeLessThan(PHONE.height * 0.7);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Close (Escape)" }).tap();
  expect(await headings(page)).toHaveLength(5);

  const plain = await open(file, { script: false });
  expect(await plain.locator("button:visible").count()).toBe(0);
  expect([await isInView(plain, "tell reporter"), await headings(plain)]).toEqual([true, await headings(page)]);
});

browserTest("a run shows its path, its failing block and each block's data, without secrets", async (open) => {
  const scratch = new Scratch("playbooks");
  const mocks = {
    look_up_domain: { data: [{ registrar: MARKUP, api_key: "Xq7-from-a-mock" }] },
    score_links: { outputs: { verdict: ["malicious"] } },
    ask_analyst: { answers: ["Yes"] },
    block_url: { status: "failed", message: "locked for Xq7-from-a-mock" },
  };
  const artifacts = [{ cef: { requestURL: "http://bad.example/", destinationDnsDomain: "bad.example" } }];
  const words = ["run", "Phishing_Triage.json", "--scenario", JSON.stringify({ artifacts, mocks }), "--out"];
  expect(scratch.run([...words, "run.png"])).toMatchObject({ code: 2, stderr: expect.stringContaining(".html") });
  expect(scratch.json([...words, "run.html"])).toMatchObject({ code: 1, result: { file: "run.html" } });
  expect(scratch.read("run.html")).not.toContain("Xq7");

  const page = await open(scratch.path("run.html"), { size: PHONE, dark: true });
  expect(await marked(page, "failed")).toEqual([expect.stringMatching(/^block url/)]);
  expect(await isInView(page, "block url")).toBe(true);
  expect((await marked(page, "not-taken")).sort()).toEqual([
    expect.stringMatching(/^close case to End/),
    expect.stringMatching(/^close case: /),
    expect.stringMatching(/^is malicious to close case/),
  ]);
  await page.getByRole("link", { name: "look up domain" }).press("Enter");
  expect(await chosen(page).innerText()).toContain(`"registrar": ${JSON.stringify(MARKUP)}`);
  await expectAccessible(page);
});

browserTest("tests show what none covers, and the run of one that fails", async (open) => {
  const scratch = new Scratch("playbooks");
  scratch.replace("Phishing_Triage.test.yaml", "severity: medium, status: new", "severity: low");
  const words = ["test", "Phishing_Triage.json", "--name", "blocks nothing", "--out", "tests.html"];
  expect(scratch.run(words)).toMatchObject({ code: 1, stdout: expect.stringContaining("tests.html: written") });
  const page = await open(scratch.path("tests.html"));
  expect(await page.locator(".intro").first().innerText()).toMatch(/expected\s+"?low"?\s+got\s+"?medium/);
  expect((await marked(page, "uncovered")).join("\n")).toMatch(/^is malicious to close case, harmless/m);
  await page.locator("#playbook-1-coverage").getByRole("button", { name: "Next gap" }).click();
  expect(await chosen(page).innerText()).toContain("No test takes the branch harmless.");
  await expectAccessible(page);
});

browserTest("a run on an instance points at the line that raised", async (open) => {
  const sandbox = await startSandbox();
  const { result } = await sandbox.json(["soar", "run", "explain", "3", "--out", "run.html"]);
  const [{ block: name, line, message }] = result.problems;
  expect(sandbox.scratch.read("run.html")).toMatch(/It read.*data\.\*\.score.*unknown/s);
  const page = await open(sandbox.scratch.path("run.html"));
  await page.locator(".intro").getByRole("link", { name }).click();
  expect(await chosen(page).innerText()).toContain(message);
  expect(await chosen(page).locator(".row.bad").getAttribute("data-margin")).toBe(`▶${line}`);
  expect(await marked(page, "failed")).toHaveLength(1);
  await expectAccessible(page);
});
