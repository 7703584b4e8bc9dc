// `inventory` against a text search, and `rename` there and back, on copies of real repositories.
// npm run bench -- repository FOLDER_OF_REPOSITORIES [THINGS_OF_EACH_KIND]
import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { hunksBetween } from "../src/platform/hunks.ts";
import { Workspace } from "../src/platform/workspace.ts";
import { soarJson } from "../src/playbook/json.ts";
import { type Inventory, takeInventory } from "../src/project/inventory/inventory.ts";
import { rename } from "../src/project/rename/rename.ts";
import type { Request } from "../src/project/rename/renaming.ts";
import { ARCHIVE } from "../src/sources/pair.ts";
import { printTable } from "./corpus-files.ts";
import { scratch, soarctl } from "./timing.ts";

const [repositories, each = "3"] = process.argv.slice(2);
if (!repositories) throw new Error("Name a folder that holds clones of playbook repositories.");

const SEARCHES = {
  assets: /assets\s*=\s*\[([^\]]*)\]/g,
  playbooks: /phantom\.playbook\((?:playbook=)?("[^"{]*"|'[^'{]*')\s*[,)]/g,
  functions: /phantom\.custom_function\((?:custom_function=)?("[^"{]*"|'[^'{]*')\s*[,)]/g,
};

const contextIn = (root: string) => ({
  workspace: Workspace.unconfined(root),
  readStdin: async () => Buffer.alloc(0),
  remark() {},
  conceal: () => 0,
});

function textsIn(root: string): Map<string, string> {
  const paths = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((path) => /\.(json|py)$/.test(path));
  return new Map(paths.map((path) => [path, readFileSync(join(root, path), "utf8")]));
}

/** Each use that the search finds outside a comment line, and whether the inventory has it. */
function searched(texts: Map<string, string>, inventory: Inventory): [use: string, isListed: boolean][] {
  return [...texts].flatMap(([path, text]) =>
    Object.entries(path.endsWith(".py") ? SEARCHES : {}).flatMap(([kind, search]) =>
      [...text.replace(/^\s*#.*/gm, "").matchAll(search)]
        .flatMap(([, literals = ""]) => [...literals.matchAll(/(["'])(.+?)\1/g)].map(([, , name = ""]) => name))
        .map((name): [string, boolean] => [
          `${path}: ${name}`,
          inventory[kind as keyof typeof SEARCHES].some(
            (item) =>
              [name, basename(name)].includes(item.name) &&
              item.used_by.some((user) => user.replace(/json$/, "py") === path),
          ),
        ]),
    ),
  );
}

/** The most used thing of each kind, and others spread evenly over the rest. */
function requestsFor(inventory: Inventory, texts: Map<string, string>): Request[] {
  const spread = <Item>(items: Item[]) => items.filter((_, at) => at % Math.ceil(items.length / Number(each)) === 0);
  const byUse = (kind: "asset" | "playbook" | "function" | "list" | "label") =>
    inventory[`${kind}s`]
      .filter(({ path }) => (path && texts.has(path)) || (kind !== "playbook" && kind !== "function"))
      .filter(({ path, used_by }) => path || used_by.some((user) => texts.has(user)))
      // A name with a blank at its end can be renamed, but cannot be given back.
      .filter(({ name }) => name === name.trim())
      .sort((a, b) => b.used_by.length - a.used_by.length);
  const ports = (["playbook", "function"] as const).flatMap((owner) =>
    (["input", "output"] as const).flatMap((kind) =>
      spread(
        byUse(owner).flatMap(({ path = "" }) => {
          const document = path.endsWith(".json") ? JSON.parse(texts.get(path) ?? "{}") : {};
          const [port] = document.coa?.[`${kind}_spec`] ?? document[`${kind}s`] ?? [];
          const old = port?.name ?? port?.data_path?.split(".").find((key: string) => key !== "*");
          return old ? { kind, old, of: path } : [];
        }),
      ),
    ),
  );
  const things = (["asset", "list", "label", "playbook", "function"] as const).flatMap((kind) =>
    spread(byUse(kind)).map(({ name, path }) => ({ kind, old: path ?? name })),
  );
  return [...ports, ...things].map((request, at) => ({ ...request, new: `renamed_${at}`, paths: [] }));
}

/** Each playbook's drift, and its findings by rule and block. `names` gives the earlier name of a file. */
function verdictsIn(root: string, names = new Map<string, string>()): string[] {
  return ["drift", "check"].flatMap((word) => {
    const [node, ...args] = soarctl(word, "--json");
    const { stdout } = spawnSync(node, args, { cwd: root, encoding: "utf8", maxBuffer: 2 ** 30 });
    const entries: { path: string; status: string; findings?: { rule: string; block: string }[] }[] =
      JSON.parse(stdout).playbooks;
    // An archive is not changed, and `check` hides its findings only while they are those of a file beside it.
    return entries
      .filter(({ path }) => !ARCHIVE.test(path))
      .flatMap(({ path, status, findings }) =>
        (findings?.map(({ rule, block }) => `${rule} ${block}`) ?? [`${word} ${status}`]).map(
          (verdict) => `${names.get(path) ?? path}: ${verdict}`,
        ),
      );
  });
}

function isInSoarsSpelling(path: string, text: string): boolean {
  return path.endsWith(".py") || soarJson(JSON.parse(text), text) === text;
}

const rows: [string, ...number[]][] = [];
for (const name of readdirSync(repositories)) {
  const root = join(scratch, name);
  cpSync(join(repositories, name), root, { recursive: true });
  const faults: string[] = [];
  const report = (what: string, found: string[]) => {
    for (const one of found) faults.push(`${what}: ${one}`);
    return found.length;
  };
  const texts = textsIn(root);
  const inventory = await takeInventory([], contextIn(root));
  const uses = searched(texts, inventory);
  const before = verdictsIn(root);

  const [undoing, refusals, earlierNames] = [[] as Request[], [] as string[], new Map<string, string>()];
  for (const request of requestsFor(inventory, texts)) {
    const { playbooks, files } = await rename(request, [], contextIn(root));
    const [{ path = request.new, from = undefined } = {}] = files.filter((file) => file.from);
    if (from) earlierNames.set(path, from);
    const reason = playbooks.find((entry) => entry.reason)?.reason ?? (files.length === 0 && "nothing changed");
    if (reason) refusals.push(`${request.kind} ${request.old} ${request.of ?? ""}: ${reason}`);
    else undoing.unshift({ ...request, old: path, new: from ? basename(from) : request.old, merge: true });
  }
  const fresh = verdictsIn(root, earlierNames).filter(
    (one) => !before.includes(one) || !before.splice(before.indexOf(one), 1),
  );
  for (const request of undoing) {
    const reason = (await rename(request, [], contextIn(root))).playbooks.find((entry) => entry.reason)?.reason;
    if (reason) refusals.push(`back to ${request.new}: ${reason}`);
  }
  const after = textsIn(root);
  const differing = [...texts].filter(([path, text]) => after.get(path) !== text && isInSoarsSpelling(path, text));

  rows.push([
    name,
    uses.length,
    report(
      "not listed",
      uses.flatMap(([use, isListed]) => (isListed ? [] : use)),
    ),
    undoing.length,
    report("refused", refusals),
    report("new", fresh),
    report(
      "not restored",
      differing.map(
        ([path, text]) =>
          `${path}\n${hunksBetween(text, after.get(path) ?? "", 0)[0]
            ?.lines.slice(0, 4)
            .join("\n")}`,
      ),
    ),
  ]);
  console.error(rows.at(-1)?.join(" "), ...faults.map((fault) => `\n  ${fault}`));
  rmSync(root, { recursive: true });
}
const totals = [1, 2, 3, 4, 5, 6].map((column) => rows.reduce((sum, row) => sum + Number(row[column]), 0));
printTable(
  [
    "Repository",
    "Uses found by search",
    "Not listed",
    "Renames",
    "Refused",
    "New drift or findings",
    "Files not restored",
  ],
  [...rows, ["All", ...totals]],
);
