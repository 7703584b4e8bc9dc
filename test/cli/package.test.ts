// What ships is what is tested: the packed tarball, installed away from the checkout with no network.
import { execSync, spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import lock from "../../package-lock.json" with { type: "json" };
import { ROOT, Scratch } from "../support/cli.ts";
import { code, playbook } from "../support/graphs.ts";

test("the tarball holds only what it needs, checks Python and serves its resources", async () => {
  const [project, sources] = [new Scratch(), new Scratch()];
  const npm = (words: string) =>
    execSync(`npm ${words} --offline --ignore-scripts --no-audit --cache cache`, {
      cwd: project.root,
      encoding: "utf8",
      stdio: "pipe",
    });
  // Some versions of npm run `prepare` regardless, which would rebuild dist under the other tests. So pack a copy.
  for (const name of [...manifest.files, "README.md", "LICENSE"])
    cpSync(join(ROOT, name), sources.path(name), { recursive: true });
  sources.write("package.json", JSON.stringify({ ...manifest, scripts: {} }));
  const packed = JSON.parse(npm(`pack --json "${sources.root}"`));
  const expected =
    /^(README\.md|LICENSE|package\.json|bin\/.*|schemas\/.*\.json|dist\/.*\.(js|js\.bin|js\.map|json|txt))$/;
  expect(packed[0].files.map(({ path }: any) => path).filter((path: string) => !expected.test(path))).toEqual([]);

  project.write("package.json", "{}");
  // npm keeps those that the tarball asks for, and removes the rest.
  for (const [folder, { dev }] of Object.entries<any>(lock.packages))
    if (folder && !dev) cpSync(join(ROOT, folder), project.path(folder), { recursive: true });
  npm("rebuild");
  npm(`install ./${packed[0].filename}`);
  project.add("Broken", playbook([code("work", [], [], "    phantom.debug(no_such_name)\n")]));
  const check = spawnSync(`"${project.path("node_modules/.bin/soarctl")}" check Broken.json`, {
    cwd: project.root,
    shell: true,
    encoding: "utf8",
  });
  expect(check.stdout).toContain("[undefined-name]");

  const installed = (...args: string[]) =>
    spawnSync(process.execPath, [project.path("node_modules/soarctl/bin/soarctl.js"), ...args], {
      cwd: project.root,
      encoding: "utf8",
      env: { SOARCTL_HOME: project.path("home"), SOARCTL_DEBUG: "1" },
    });
  expect(installed("pack", "Broken.json")).toMatchObject({ status: 0 });
  expect(installed("show", "Missing.json").stderr).toMatch(/at .*src.sources.\w+\.ts:\d+:\d+/);

  const client = new Client({ name: "test", version: "1" });
  const args = [project.path("node_modules/soarctl/bin/soarctl.js"), "mcp"];
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args,
      cwd: project.root,
      env: { SOARCTL_HOME: project.path("home") },
    }),
  );
  onTestFinished(() => client.close());
  const resources = (await client.listResources()).resources.filter(({ uri }) => !uri.includes("instance"));
  expect(resources.length).toBeGreaterThanOrEqual(3);
  for (const { uri } of resources)
    expect((await client.readResource({ uri })).contents[0]).toMatchObject({ text: expect.stringMatching(/.{20}/) });
}, 120_000);

test("every package in the bundle, and all that it may have bundled itself, has its licence in the notices", () => {
  const read = (file: string) => readFileSync(join(ROOT, "dist", file), "utf8");
  const sources = readdirSync(join(ROOT, "dist")).flatMap((file) =>
    file.endsWith(".map") ? JSON.parse(read(file)).sources : [],
  );
  const bundled = new Set<string>(
    sources.flatMap((path) => /.*node_modules\/((@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []),
  );
  for (const name of bundled)
    for (const inner of Object.keys(lock.packages[`node_modules/${name}`].dependencies ?? {})) bundled.add(inner);
  expect([...bundled]).toContain("commander");
  expect(Object.keys(manifest.dependencies).filter((name) => bundled.has(name))).toEqual([]);
  const notices = read("THIRD_PARTY_LICENCES.txt").split(/^-{80}\n/m);
  for (const name of bundled)
    expect(
      notices.find((notice) => notice.startsWith(`${name} `)),
      name,
    ).toMatch(/permission/i);
});
